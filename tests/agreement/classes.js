// Makes up histories of classes with merges, renames and moves, and compares graphblame's credit
// with a plain search. Classes have ids that never change, so that search need not guess.
//
//   node tests/agreement/classes.js GRAPHBLAME DIR SEED...
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";

const STEPS = 60;
const FILES = 5;
const [program, folder, ...seeds] = process.argv.slice(2);
const events = new Set();

function generator(seed) {
  let state = seed * 7919 + 1;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

// A tree maps an id to {name, scope, file, edges}, where an edge is "base 3" or "member 3".
const nameOf = (tree, id) => `${tree.get(id).scope}::${tree.get(id).name}`;

function edgesOf(tree) {
  return [...tree].flatMap(([id, item]) =>
    item.edges.filter((edge) => tree.has(+edge.split(" ")[1])).map((edge) => `${id} ${edge}`),
  );
}

function spell(tree, edge) {
  const [from, relation, to] = edge.split(" ");
  return `${nameOf(tree, +from)} ${relation} ${nameOf(tree, +to)} ${tree.get(+from).file}`;
}

function definition(tree, id) {
  const { scope, name } = tree.get(id);
  const targets = (relation) =>
    edgesOf(tree)
      .filter((edge) => edge.startsWith(`${id} ${relation} `))
      .map((edge) => +edge.split(" ")[2]);
  const bases = targets("base").map((to) => `public ${nameOf(tree, to)}`);
  return [
    `namespace ${scope} {`,
    `class ${name}${bases.length > 0 ? ` : ${bases.join(", ")}` : ""} {`,
    ...targets("member").map((to) => `  ${nameOf(tree, to)} *part${to};`),
    ...Array.from({ length: 12 }, (_, i) => `  int field_${i}_of_class_${id};`),
    "};\n}\n",
  ].join("\n");
}

function edit(old, random, number) {
  const tree = new Map(old);
  const ids = [...tree.keys()];
  const [id, other] = [ids[random(ids.length)], ids[random(ids.length)]];
  const item = tree.get(id);
  const toggle = (edge) => ({
    edges: item.edges.includes(edge) ? item.edges.filter((e) => e !== edge) : [...item.edges, edge],
  });
  const edits = [
    ["base", () => (other < id ? toggle(`base ${other}`) : {})],
    ["base", () => (other < id ? toggle(`base ${other}`) : {})],
    ["member", () => (other !== id ? toggle(`member ${other}`) : {})],
    ["member", () => (other !== id ? toggle(`member ${other}`) : {})],
    ["drop", () => ({ edges: item.edges.slice(1) })],
    ["rename", () => ({ name: `Class${id}v${number}` })],
    ["rescope", () => ({ scope: `space${random(3)}` })],
    ["move", () => ({ file: `lib${random(2)}/file${random(FILES)}.h` })],
    ["create"],
    ["delete"],
  ];
  const [event, change] = edits[random(edits.length)];
  events.add(event);
  if (change) tree.set(id, { ...item, ...change() });
  else if (event === "delete" && ids.length > 5) tree.delete(id);
  else tree.set(100 + number, { ...item, name: `Born${number}`, edges: [`base ${id}`] });
  return tree;
}

function mergeTrees(base, ours, theirs) {
  const tree = new Map();
  for (const id of new Set([...ours.keys(), ...theirs.keys()])) {
    const [was, a, b] = [base.get(id), ours.get(id), theirs.get(id)];
    if (!was) tree.set(id, a ?? b);
    if (!was || !a || !b) continue;
    const take = (key) => (a[key] === was[key] ? b[key] : a[key]);
    const edges = [...new Set([...a.edges, ...b.edges])].filter(
      (edge) => !was.edges.includes(edge) || (a.edges.includes(edge) && b.edges.includes(edge)),
    );
    tree.set(id, { name: take("name"), scope: take("scope"), file: take("file"), edges });
  }
  return tree;
}

function makeHistory(random) {
  const first = (id) => ({ name: `Class${id}`, scope: "space0", file: `lib0/file${id % FILES}.h` });
  const root = new Map([0, 1, 2, 3, 4, 5].map((id) => [id, { ...first(id), edges: [] }]));
  const commits = [{ number: 1, parents: [], tree: root }];
  const lines = [{ tip: commits[0] }];
  const add = (line, parents, tree) =>
    commits.push((line.tip = { number: commits.length + 1, parents, tree }));
  while (commits.length < STEPS || lines.length > 1) {
    const [newest, below] = [lines.at(-1), lines.at(-2)];
    const line = lines[random(lines.length)];
    if (below && (commits.length >= STEPS || random(7) === 0)) {
      lines.pop();
      if (newest.tip === newest.fork) continue;
      events.add(lines.length > 1 ? "nested merge" : "merge");
      const merged = mergeTrees(newest.fork.tree, below.tip.tree, newest.tip.tree);
      add(below, [below.tip, newest.tip], merged);
    } else if (lines.length < 3 && random(5) === 0) {
      lines.push({ tip: newest.tip, fork: newest.tip });
    } else {
      const tree = edit(line.tip.tree, random, commits.length + 1);
      add(line, [line.tip], tree);
    }
  }
  return commits;
}

function writeHistory(commits, directory) {
  const data = (text) => `data ${text.length}\n${text}\n`;
  let input = "";
  for (const { number, parents, tree } of commits) {
    input += `commit refs/heads/main\nmark :${number}\n`;
    input += `committer A <a@example.org> ${1704103200 + number * 60} +0000\n${data(`${number}`)}`;
    input += parents.map((parent, i) => `${i ? "merge" : "from"} :${parent.number}\n`).join("");
    input += "deleteall\n";
    for (const file of new Set([...tree.values()].map((item) => item.file))) {
      const ids = [...tree.keys()].filter((id) => tree.get(id).file === file);
      input += `M 644 inline ${file}\n${data(ids.map((id) => definition(tree, id)).join(""))}`;
    }
    input += `reset refs/tags/c${number}\nfrom :${number}\n`;
  }
  execFileSync("git", ["init", "-q", "--bare", "-b", "main", directory]);
  execFileSync("git", ["-C", directory, "fast-import", "--quiet"], { input });
}

const has = (commit, edge) => edgesOf(commit.tree).includes(edge);

function originOf(commit, edge) {
  const parent = commit.parents.find((candidate) => has(candidate, edge));
  return parent ? originOf(parent, edge) : commit;
}

function check(seed) {
  const commits = makeHistory(generator(seed));
  const directory = `${folder}/${seed}`;
  const tip = commits.at(-1);
  writeHistory(commits, directory);
  const ask = (...words) =>
    JSON.parse(execFileSync(program, ["-C", directory, ...words, "--format", "json"]));
  const told = (json, edges) =>
    edges.map(
      (e) => `${e.from} ${e.relation} ${e.to} ${e.file} ${json.commits[e.commit]?.subject}`,
    );
  const same = (what, actual, expected) =>
    deepStrictEqual({ seed, what, edges: actual.sort() }, { seed, what, edges: expected.sort() });
  const only = (commit, other) => edgesOf(commit.tree).filter((edge) => !has(other, edge));
  const credited = (edge) => `${spell(tip.tree, edge)} ${originOf(tip, edge).number}`;

  const graph = ask("graph", "--kind", "collaboration", "--blame");
  same("graph", told(graph, graph.edges), edgesOf(tip.tree).map(credited));

  const log = ask("log", "--kind", "classes");
  for (const commit of commits.filter(({ parents }) => parents.length === 1)) {
    const { number, parents } = commit;
    const entry = log.changes.find((change) => +log.commits[change.commit].subject === number);
    const lacking = (a, b) => only(a, b).map((edge) => `${spell(a.tree, edge)} ${number}`);
    same(`added by ${number}`, told(log, entry?.added ?? []), lacking(commit, parents[0]));
    same(`removed by ${number}`, told(log, entry?.removed ?? []), lacking(parents[0], commit));
  }

  let old = tip;
  while (old.number > STEPS / 2) old = old.parents[0];
  const diff = ask("diff", "--kind", "classes", `c${old.number}`, "main");
  same("diff, added", told(diff, diff.added), only(tip, old).map(credited));
  const removed = only(old, tip).map((edge) => {
    const line = told(diff, diff.removed).find((l) => l.startsWith(`${spell(old.tree, edge)} `));
    const remover = commits[line?.split(" ").at(-1) - 1];
    return remover && !has(remover, edge) && remover.parents.some((p) => has(p, edge)) ? line : edge;
  });
  same("diff, removed", told(diff, diff.removed), removed);
}

seeds.map(Number).forEach(check);
console.log([...events].sort().join(", "));
