// Makes up a history from a seed and writes it with git. Files and directories have ids that never
// change, so the oracle knows which is which without guessing from their content.
//
//   node tests/agreement/history.js SEED DIR     builds that seed's repository, to look at
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} File
 * @property {number} born the number of the commit that made it
 * @property {string} directory an id
 * @property {string} name
 * @property {string[]} includes ids of files, or `<external>`
 * @property {string} body lines that no unrelated file has
 * @property {"anchor" | "forwarder" | "plain"} role an anchor stays in its directory, so that no
 *   directory is ever empty and the move of one file is never that of its directory
 * @property {boolean} spellsBriefly whether it includes by base name where that is unique
 */
/** @typedef {{directory: string, name: string, movedFile?: string}} Vacancy a name once in use */
/**
 * @typedef {{files: Map<string, File>, directories: Map<string, string>, vacancies: Vacancy[]}} Tree
 */
/**
 * @typedef {object} Commit
 * @property {number} number parents have lower ones
 * @property {Commit[]} parents
 * @property {Set<Commit>} ancestors with itself
 * @property {Tree} tree
 * @property {string} subject
 * @property {string} id once it is written
 */
/** @typedef {{commits: Commit[], tip: Commit, tags: Map<string, Commit>, events: Set<string>}} History */

const STEPS = 70;
const EXTERNALS = ["<map>", "<set>", "<vector>", "<zlib.h>", "<curl/curl.h>", "<png.h>"];

/** What the default seeds must have between them. */
export const EVENTS = [
  ...["include", "drop", "restore", "cycle", "create", "delete", "move", "moveDirectory"],
  ...["split", "rewrite", "forward", "reuse", "merge", "nested merge", "octopus", "criss-cross"],
  ...["merge that edits", "both sides"],
];

/** @param {number} seed */
export function randomSource(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return {
    chance: (/** @type {number} */ share) => next() < share,
    /** @type {<T>(list: T[]) => T} undefined for an empty list */
    pick: (list) => list[Math.floor(next() * list.length)],
    below: (/** @type {number} */ limit) => Math.floor(next() * limit),
    word: () => Math.floor(next() * 2 ** 32).toString(36),
  };
}

/** @type {(tree: Tree, file: Vacancy) => string} */
export const pathOf = (tree, file) => `${tree.directories.get(file.directory)}/${file.name}`;

/** @type {(left: Commit, right: Commit) => Commit[]} several after a criss-cross */
export function mergeBases(left, right) {
  const common = [...left.ancestors].filter((commit) => right.ancestors.has(commit));
  return common.filter((one) => !common.some((other) => other !== one && other.ancestors.has(one)));
}

/** @type {(commit: Commit) => Commit[]} newest first */
export const firstParentLine = (commit) =>
  commit.parents.length > 0 ? [commit, ...firstParentLine(commit.parents[0])] : [commit];

/** @param {Tree} tree */
function dropDanglingIncludes(tree) {
  for (const file of tree.files.values())
    file.includes = file.includes.filter((id) => id.startsWith("<") || tree.files.has(id));
}

/**
 * The edits that a commit can make. Each changes the tree and says what it did, or returns nothing
 * if the tree gives it no occasion.
 * @param {ReturnType<typeof randomSource>} random
 * @param {Commit[]} commits
 */
function editor({ chance, pick, word }, commits) {
  let serial = 0;
  const lines = (/** @type {number} */ count) =>
    Array.from({ length: count }, () => `int v${word()}_${word()}_${word()}_${word()};\n`).join("");
  /** @type {(tree: Tree, test?: (file: File) => boolean) => string[]} */
  const idsOf = (tree, test = () => true) =>
    [...tree.files].filter(([, file]) => test(file)).map(([id]) => id);
  const isHeader = (/** @type {File} */ file) => file.name.endsWith(".h");
  const canGrow = (/** @type {File} */ file) =>
    file.role !== "forwarder" && file.includes.length < 5;
  /** @type {(tree: Tree, id: string) => string} */
  const nameOf = (tree, id) => (tree.files.has(id) ? pathOf(tree, tree.files.get(id)) : id);
  /** @type {(tree: Tree, place: Vacancy) => boolean} */
  const isFree = (tree, place) =>
    idsOf(tree, (file) => pathOf(tree, file) === pathOf(tree, place)).length === 0;
  const anyDirectory = (/** @type {Tree} */ tree) => pick([...tree.directories.keys()]);
  const anyTarget = (/** @type {Tree} */ tree) =>
    pick(chance(0.3) ? EXTERNALS : idsOf(tree, isHeader));

  /** @type {(tree: Tree, fields?: Partial<File>) => string} */
  function addFile(tree, fields) {
    const id = `f${++serial}`;
    tree.files.set(id, {
      born: commits.length,
      directory: anyDirectory(tree),
      name: `${id}.${chance(0.8) ? "h" : "c"}`,
      includes: [],
      body: lines(12),
      role: "plain",
      spellsBriefly: chance(0.5),
      ...fields,
    });
    return id;
  }

  /** @type {(tree: Tree, from: string, to: string) => string | undefined} */
  function link(tree, from, to) {
    const file = tree.files.get(from);
    if (!file || !canGrow(file) || from === to || file.includes.includes(to)) return;
    if (!tree.files.has(to) && !EXTERNALS.includes(to)) return;
    file.includes.splice(pick([0, file.includes.length]), 0, to);
    return `Include ${nameOf(tree, to)} in ${nameOf(tree, from)}`;
  }

  /** @type {(tree: Tree, from: string, to: string) => string | undefined} */
  function unlink(tree, from, to) {
    const file = tree.files.get(from);
    if (!file?.includes.includes(to)) return;
    file.includes = file.includes.filter((id) => id !== to);
    return `Drop ${nameOf(tree, to)} from ${nameOf(tree, from)}`;
  }

  /** @type {(tree: Tree, id: string) => string} */
  function connect(tree, id) {
    link(tree, id, anyTarget(tree));
    if (isHeader(tree.files.get(id))) link(tree, pick(idsOf(tree)), id);
    return nameOf(tree, id);
  }

  /** @type {(tree: Tree) => string[][]} */
  const edgesOf = (tree) =>
    [...tree.files].flatMap(([from, file]) => file.includes.map((to) => [from, to]));

  /** @type {Record<string, (tree: Tree) => string | undefined>} */
  const edits = {
    include: (tree) => link(tree, pick(idsOf(tree)), anyTarget(tree)),
    drop: (tree) => unlink(tree, ...(pick(edgesOf(tree)) ?? [])),
    restore: (tree) =>
      edgesOf(pick(commits).tree).reduce((did, [a, b]) => did ?? link(tree, a, b), undefined),
    create: (tree) => `Create ${connect(tree, addFile(tree))}`,
    cycle(tree) {
      const start = pick(idsOf(tree, isHeader));
      const step = (/** @type {string} */ id) =>
        pick(tree.files.get(id).includes.filter((to) => tree.files.has(to))) ?? id;
      return link(tree, chance(0.3) ? step(start) : step(step(start)), start);
    },
    delete(tree) {
      const id = pick(idsOf(tree, (file) => file.role !== "anchor"));
      if (!id) return;
      const { directory, name } = tree.files.get(id);
      tree.vacancies.push({ directory, name });
      tree.files.delete(id);
      dropDanglingIncludes(tree);
      return `Delete ${pathOf(tree, { directory, name })}`;
    },
    move(tree) {
      const id = pick(idsOf(tree, (file) => file.role === "plain"));
      if (!id) return;
      const file = tree.files.get(id);
      const old = { directory: file.directory, name: file.name, movedFile: id };
      const name = chance(0.6) ? file.name : `m${++serial}${file.name.slice(-2)}`;
      const place = { directory: anyDirectory(tree), name };
      if (!isFree(tree, place)) return;
      tree.vacancies.push(old);
      Object.assign(file, place);
      if (chance(0.3)) link(tree, id, anyTarget(tree));
      return `Move ${pathOf(tree, old)} to ${pathOf(tree, place)}`;
    },
    moveDirectory(tree) {
      const id = anyDirectory(tree);
      const old = tree.directories.get(id);
      tree.directories.set(id, `${pick(["", "src/"])}${id}${++serial}`);
      return `Move ${old}/ to ${tree.directories.get(id)}/`;
    },
    // Most of the content leaves, so two revisions far apart look as if the file had moved.
    split(tree) {
      const id = pick(idsOf(tree, (file) => isHeader(file) && file.role === "plain"));
      if (!id) return;
      const file = tree.files.get(id);
      const taken = file.body.split(/^/m).slice(0, 9).join("");
      const includes = file.includes.splice(1);
      const part = addFile(tree, { name: `p${++serial}.h`, body: taken + lines(3), includes });
      file.body = file.body.slice(taken.length) + lines(9);
      link(tree, id, part);
      return `Split ${nameOf(tree, part)} off ${nameOf(tree, id)}`;
    },
    rewrite(tree) {
      const id = pick(tree.vacancies)?.movedFile;
      if (!tree.files.has(id)) return;
      tree.files.get(id).body = lines(12);
      return `Rewrite ${nameOf(tree, id)}`;
    },
    forward(tree) {
      const place = pick(
        tree.vacancies.filter((one) => tree.files.has(one.movedFile) && isHeader(one)),
      );
      if (!place || !isFree(tree, place)) return;
      const { directory, name, movedFile } = place;
      const fields = { directory, name, includes: [movedFile], body: lines(3), role: "forwarder" };
      const id = addFile(tree, fields);
      const user = pick(idsOf(tree, (file) => canGrow(file) && file.includes.includes(movedFile)));
      if (chance(0.5) && unlink(tree, user, movedFile)) link(tree, user, id);
      return `Forward ${nameOf(tree, id)} to ${nameOf(tree, movedFile)}`;
    },
    // The namesake gets includes that the former file had, so that names alone would mislead.
    reuse(tree) {
      const place = pick(tree.vacancies);
      if (!place || !isFree(tree, place)) return;
      const id = addFile(tree, { directory: place.directory, name: place.name });
      for (const { tree: past } of commits.slice().reverse()) {
        const [former] = idsOf(past, (file) => pathOf(tree, file) === pathOf(tree, place));
        if (!former) continue;
        for (const [from, to] of edgesOf(past)) {
          if (from === former) link(tree, id, to);
          if (to === former && chance(0.5)) link(tree, from, id);
        }
        break;
      }
      return `Use the name ${connect(tree, id)} again`;
    },
  };

  function firstTree() {
    const names = ["app", "core", "net", "util", "view"];
    const tree = {
      files: new Map(),
      directories: new Map(names.map((id) => [id, id])),
      vacancies: [],
    };
    for (const directory of names) {
      const name = directory === "app" ? "main.c" : `${directory}.h`;
      addFile(tree, { directory, name, role: "anchor" });
      addFile(tree, { directory });
    }
    for (const id of idsOf(tree)) connect(tree, id);
    return tree;
  }

  return { edits, firstTree, link, unlink, edgesOf, anyTarget };
}

/**
 * A three-way merge by id, in which our side wins a conflict and a deletion beats an edit.
 * @type {(ours: Tree, ourCommits: Commit[], other: Commit) => Tree}
 */
function mergeTrees(ours, ourCommits, other) {
  const base = mergeBases(ourCommits[0], other)[0].tree;
  const theirs = structuredClone(other.tree);
  const tree = structuredClone(ours);
  /** @type {(sides: Commit[], file: File) => boolean} */
  const knew = (sides, file) =>
    sides.some((side) => [...side.ancestors].some((commit) => commit.number === file.born));

  for (const [id, path] of theirs.directories)
    if (tree.directories.get(id) === base.directories.get(id)) tree.directories.set(id, path);
  for (const [id, file] of tree.files)
    if (!theirs.files.has(id) && knew([other], file)) tree.files.delete(id);
  for (const [id, their] of theirs.files) {
    const our = tree.files.get(id);
    const old = base.files.get(id) ?? { includes: [] };
    if (!our && !knew(ourCommits, their)) tree.files.set(id, their);
    if (!our) continue;
    if (our.directory === old.directory && our.name === old.name)
      Object.assign(our, { directory: their.directory, name: their.name });
    if (our.body === old.body) our.body = their.body;
    our.includes = [...new Set([...our.includes, ...their.includes])].filter(
      (to) =>
        !old.includes.includes(to) || (our.includes.includes(to) && their.includes.includes(to)),
    );
  }
  const vacancies = [...tree.vacancies, ...theirs.vacancies];
  tree.vacancies = [...new Map(vacancies.map((one) => [JSON.stringify(one), one])).values()];
  dropDanglingIncludes(tree);
  return tree;
}

/** @type {(seed: number) => History} */
export function inventHistory(seed) {
  const random = randomSource(seed);
  const { chance, pick } = random;
  /** @type {Commit[]} */
  const commits = [];
  const events = new Set();
  const tags = new Map();
  const { edits, firstTree, link, unlink, edgesOf, anyTarget } = editor(random, commits);
  const frequent = ["include", "include", "include", "drop", "drop", "drop", "move", "move"];

  /** @type {(parents: Commit[], tree: Tree, subject: string, event?: string) => Commit} */
  function commit(parents, tree, subject, event) {
    const ancestors = new Set(parents.flatMap((parent) => [...parent.ancestors]));
    const made = { number: commits.length, parents, ancestors, tree, subject, id: "" };
    ancestors.add(made);
    commits.push(made);
    if (event) events.add(event);
    return made;
  }

  /** @type {(parent: Commit) => Commit} */
  function edit(parent) {
    const kind = pick([...Object.keys(edits), ...frequent]);
    const tree = structuredClone(parent.tree);
    const subject = edits[kind](tree);
    return subject ? commit([parent], tree, subject, kind) : edit(parent);
  }

  /** @type {(parents: Commit[]) => Commit} the first parent, if they cannot be merged */
  function merge(parents) {
    const [first, ...others] = parents;
    if (others.some((one) => parents.filter((parent) => parent.ancestors.has(one)).length > 1))
      return first;
    const tree = others.reduce(
      (ours, other, index) => mergeTrees(ours, parents.slice(0, index + 1), other),
      first.tree,
    );
    const paths = new Set([...tree.files.values()].map((file) => pathOf(tree, file)));
    if (paths.size < tree.files.size) return first;
    const own = chance(0.3) && edits[pick(["include", "drop", "restore"])](tree);
    if (own) events.add("merge that edits");
    if (others.length > 1) events.add("octopus");
    if (mergeBases(first, others[0]).length > 1) events.add("criss-cross");
    if (others[0].parents.length > 1) events.add("nested merge");
    const names = others.map((other) => `c${other.number}`).join(" and ");
    return commit(parents, tree, `Merge ${names}${own ? `; ${own}` : ""}`, "merge");
  }

  /** The main branch is the first. */
  const heads = [commit([], firstTree(), "Start")];

  /** @type {(sides: number[]) => void} */
  function editBothSides(sides) {
    const { tree } = heads[sides[0]];
    const [change, from, to] = chance(0.6)
      ? [link, pick([...tree.files.keys()]), anyTarget(tree)]
      : [unlink, ...(pick(edgesOf(tree)) ?? [])];
    const trees = sides.map((side) => structuredClone(heads[side].tree));
    const subjects = trees.map((one) => change(one, from, to));
    if (!subjects.every(Boolean)) return;
    sides.forEach(
      (side, i) => (heads[side] = commit([heads[side]], trees[i], subjects[i], "both sides")),
    );
  }

  for (let step = 0; step < STEPS; step++) {
    const one = pick([...heads.keys()]);
    const other = pick([...heads.keys()].filter((index) => index !== one));
    if (step % 18 === 0 && ![...tags.values()].includes(heads[0]))
      tags.set(`v${step / 18 + 1}.0`, heads[0]);
    if (other === undefined || (heads.length < 4 && chance(0.12))) {
      heads.push(edit(heads[one]));
    } else if (chance(0.68)) {
      heads[one] = edit(heads[one]);
    } else if (chance(0.2)) {
      editBothSides([one, other]);
    } else if (chance(0.15)) {
      const [left, right] = [heads[one], heads[other]];
      [heads[one], heads[other]] = [merge([left, right]), merge([right, left])];
    } else if (heads.length > 2 && chance(0.12)) {
      heads[0] = merge(heads.slice(0, 3));
    } else {
      const into = chance(0.4) && other > 0 ? 0 : one;
      heads[into] = merge([heads[into], heads[other]]);
      if (other > 0 && heads[into].ancestors.has(heads[other]) && chance(0.7))
        heads.splice(other, 1);
    }
  }
  const tip = edit(heads.reduce((main, head) => merge([main, head])));
  return { commits: commits.filter((one) => tip.ancestors.has(one)), tip, tags, events };
}

/** @type {(tree: Tree) => Map<string, string>} the text of each path */
export function contentsOf(tree) {
  const files = [...tree.files.values()];
  /** @type {(file: File, id: string) => string} */
  function spell(file, id) {
    const target = tree.files.get(id);
    if (!target) return id;
    const isUnique = files.filter((other) => other.name === target.name).length === 1;
    return `"${file.spellsBriefly && isUnique ? target.name : pathOf(tree, target)}"`;
  }
  const textOf = (/** @type {File} */ file) =>
    file.includes.map((id) => `#include ${spell(file, id)}\n`).join("") + file.body;
  return new Map(files.map((file) => [pathOf(tree, file), textOf(file)]));
}

/** @type {(text: string) => string} */
const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

/**
 * One commit for git fast-import.
 * @type {(branch: string, hour: number, message: string, links: string, contents: Map<string, string>) => string}
 */
export const commitRecord = (branch, hour, message, links, contents) =>
  `commit refs/heads/${branch}\nmark :${hour + 1}\n` +
  `committer Ada <ada@example.org> ${1704103200 + hour * 3600} +0000\n${data(message)}${links}` +
  `deleteall\n${[...contents].map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`).join("")}\n`;

/** @type {(folder: string, stream: string) => string} */
export const fastImport = (folder, stream) =>
  execFileSync("git", ["-C", folder, "fast-import", "--quiet"], {
    input: stream,
    encoding: "utf8",
  });

/**
 * Makes a bare repository, and gives each commit its id.
 * @type {(history: History, folder: string) => void}
 */
export function writeHistory({ commits, tags }, folder) {
  const mark = (/** @type {Commit} */ commit) => `:${commit.number + 1}`;
  const records = commits.map(({ number, subject, parents, tree }) => {
    const links = parents.map((parent, i) => `${i > 0 ? "merge" : "from"} ${mark(parent)}\n`);
    return commitRecord("main", number, `c${number} ${subject}`, links.join(""), contentsOf(tree));
  });
  for (const [name, commit] of tags)
    records.push(`reset refs/tags/${name}\nfrom ${mark(commit)}\n\n`);
  for (const commit of commits) records.push(`get-mark ${mark(commit)}\n`);
  execFileSync("git", ["init", "-q", "--bare", "--template=", "-b", "main", folder]);
  const ids = fastImport(folder, records.join("")).split("\n");
  commits.forEach((commit, index) => (commit.id = ids[index]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [seed, folder] = process.argv.slice(2);
  if (!/^\d+$/.test(seed) || !folder) throw new Error("usage: node history.js SEED DIR");
  writeHistory(inventHistory(Number(seed)), folder);
}
