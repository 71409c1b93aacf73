// Asks each command about a history, and enters what it says in the ledger.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { commitRecord, contentsOf, fastImport, firstParentLine } from "./history.js";
import {
  edgesListed,
  edgesOnlyIn,
  graphOf,
  has,
  origin,
  reach,
  reachedSince,
  removals,
} from "./oracle.js";

/** @typedef {import("./history.js").Commit} Commit */
/** @typedef {import("./ledger.js").Edge} Edge */
/** @typedef {import("./oracle.js").Kind} Kind */
/** @typedef {{added: Edge[], removed: Edge[], renamed: Edge[]}} Delta */
/**
 * @typedef {object} Trial
 * @property {import("./ledger.js").Ledger} ledger
 * @property {Commit} tip
 * @property {Commit[][]} spans pairs of a commit and a descendant; the first is from the root to the tip
 * @property {string} repository
 * @property {string} scratch a folder
 * @property {(...args: string[]) => string} run graphblame
 * @property {(...args: string[]) => any} json
 * @property {(...args: string[]) => any} api
 */

const KIND_OPTIONS = { files: [], dirs: ["--kind", "dirs"] };
const KINDS = /** @type {Kind[]} */ (Object.keys(KIND_OPTIONS));

// No move takes a file into or out of these rules, so a violation is as old as its include.
const RULES = `[rule "externals"]\nforbid = <*>\n[rule "headers"]\nfrom = *.c\nforbid = *.h
[rule "cycles"]\nacyclic = true\n`;

/** @type {(commit: Commit) => string} */
const short = (commit) => commit.id.slice(0, 8);

/** @type {(trial: Trial, old: Commit | undefined, at: Commit, kind: Kind, delta: Delta) => void} */
function enterDelta({ ledger }, old, at, kind, delta) {
  ledger.exactly("added", old, at, kind, delta.added, edgesListed(at, old, kind));
  if (!old) return;
  ledger.exactly("removed", old, at, kind, delta.removed, edgesListed(old, at, kind));
  ledger.renamed(old, at, kind, delta.renamed);
}

/**
 * An edge of a log that names no commit is credited to its entry's.
 * @type {(trial: Trial, kind: Kind, firstParent: boolean, entries: any[], commits?: Commit[]) => void}
 */
function enterLog(trial, kind, firstParent, entries, commits) {
  const { ledger, tip } = trial;
  for (const at of commits ?? (firstParent ? firstParentLine(tip) : ledger.history.commits)) {
    const entry = entries.find((one) => one.commit === at.id) ?? {};
    const [old] = at.parents;
    const [added, removed] = [entry.added, entry.removed].map((edges = []) =>
      edges.map((/** @type {Edge} */ edge) => ({ ...edge, commit: edge.commit ?? at.id })),
    );
    if (firstParent || at.parents.length < 2) {
      enterDelta(trial, old, at, kind, { added, removed, renamed: entry.renamed ?? [] });
    } else {
      const listed = removed.map((/** @type {Edge} */ edge) => ledger.identify(old, kind, edge));
      const isOwn = (/** @type {string} */ edge) =>
        listed.includes(edge)
          ? removals(at, kind, edge, old).some((one) => !one || one === at)
          : removals(at, kind, edge, old).every((one) => one === at);
      const isNew = (/** @type {string} */ edge) => origin(at, kind, edge) === at;
      ledger.exactly("added", old, at, kind, added, edgesListed(at, old, kind).filter(isNew));
      ledger.exactly("removed", old, at, kind, removed, edgesListed(old, at, kind).filter(isOwn));
    }
    for (const { change, nodes, commit } of entry.cycles ?? []) {
      const loop = nodes.map((from, i) => ({ from, to: nodes[(i + 1) % nodes.length] }));
      if (change === "added") ledger.closed(at, kind, loop, commit);
      // Among all parents, a merge is not shown for what its branch removed.
      else if (firstParent || at.parents.length < 2) ledger.broken(old, at, kind, loop, commit);
    }
  }
}

/** @type {(trial: Trial, jump: {commit: string, change: string, include: Edge}) => void} */
function enterJump({ ledger }, { commit, change, include }) {
  const at = ledger.commit(commit);
  const [old] = at.parents;
  const edge = { ...include, commit: include.commit ?? commit };
  if (change === "added") ledger.added(old, at, "files", edge);
  if (change !== "removed") return;
  // A jump may give either end under its name after the step.
  const namesOf = (/** @type {string} */ id) =>
    [old, at].map((one) => graphOf(one, "files").names.get(id));
  const meant = edgesOnlyIn(old, [at], "files").find((id) =>
    id.split(" ").every((end, i) => namesOf(end).includes([edge.from, edge.to][i])),
  );
  ledger.removed(old, at, "files", { ...edge, ...(meant && ledger.name(old, "files", meant)) });
}

/** @type {(trial: Trial, old: Commit | undefined, at: Commit, violation: any) => void} */
function enterViolation({ ledger }, old, at, violation) {
  if (violation.rule !== "cycles") return ledger.added(old, at, "files", violation);
  ledger.closed(at, "files", violation.route, violation.commit);
  for (const hop of violation.route) if (hop.commit || !old) ledger.present(at, "files", hop);
}

/** @type {(trial: Trial, notes: any) => void} */
function enterNotes({ ledger }, notes) {
  const [old, at] = [ledger.commit(notes.old), ledger.commit(notes.new)];
  if (!old) return;
  // Users also lose an include that moved away with its file, if another file took that path.
  const hasLeftItsPath = (/** @type {Edge} */ edge) => {
    const [was, is] = [old, at].map((one) => graphOf(one, "files").ids.get(edge.from));
    return is && is !== was && has(at, "files", ledger.identify(old, "files", edge));
  };
  for (const { cause } of notes.lost)
    if (!hasLeftItsPath(cause)) ledger.removed(old, at, "files", cause);
  for (const edge of notes.added.externals) ledger.added(old, at, "files", edge);
  for (const edge of notes.removed.externals) ledger.removed(old, at, "files", edge);
  for (const edge of notes.added.directories) ledger.added(old, at, "dirs", edge);
  for (const edge of notes.removed.directories) ledger.removed(old, at, "dirs", edge);
  // The text credits a cycle to the commit of its first edge.
  for (const loop of notes.added.cycles) ledger.closed(at, "files", loop, loop[0].commit);
  for (const loop of notes.removed.cycles) ledger.broken(old, at, "files", loop, loop[0].commit);
}

/** @type {(trial: Trial) => string[]} */
function rulesOption({ scratch }) {
  writeFileSync(`${scratch}/rules`, RULES);
  return ["--config", `${scratch}/rules`];
}

/** @type {(html: string) => {id: string, lines: (Edge & {verb: string})[]}[]} oldest first */
function readSeries(html) {
  const textOf = (/** @type {string} */ markup) =>
    markup
      .replace(/<[^>]*>/g, "")
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&rarr;", "→");
  const sections = [...html.matchAll(/<section id="\d+-[^]*?<\/section>/g)].map(([section]) => {
    const [id] = textOf(section.replace(/<h2[^]*?<\/h2>/, "")).match(/\b[0-9a-f]{7,}\b/);
    const [changes] = section.split("includes behind that");
    const lines = [...changes.matchAll(/<li>.*?<\/li>/g)].flatMap(([item]) => {
      const [, verb, from, to, rest] =
        textOf(item).match(/^(added|removed) (\S+) → (\S+)(.*)/) ?? [];
      return verb ? [{ verb, from, to, commit: rest.match(/\b[0-9a-f]{7,}\b/)?.[0] ?? id }] : [];
    });
    return { id, lines };
  });
  return sections.reverse();
}

/** @type {(folder: string, commit: Commit) => Map<string, string>} Doxygen's graphs of a commit */
function runDoxygen(folder, commit) {
  for (const [path, text] of contentsOf(commit.tree)) {
    mkdirSync(dirname(`${folder}/src/${path}`), { recursive: true });
    writeFileSync(`${folder}/src/${path}`, text);
  }
  const settings = `INPUT = .\nRECURSIVE = YES\nSTRIP_FROM_PATH = .\nINCLUDE_PATH = .
    OUTPUT_DIRECTORY = ..\nEXTRACT_ALL = YES\nGENERATE_LATEX = NO\nSEARCHENGINE = NO\nHAVE_DOT = YES
    DOT_IMAGE_FORMAT = svg\nINCLUDED_BY_GRAPH = NO\nDOT_MULTI_TARGETS = YES\n`;
  execFileSync("doxygen", ["-"], { cwd: `${folder}/src`, input: settings, stdio: "pipe" });
  const names = readdirSync(`${folder}/html`).filter((name) => /\.(svg|map|html)$/.test(name));
  return new Map(names.map((name) => [name, readFileSync(`${folder}/html/${name}`, "utf8")]));
}

/** @type {Record<string, (trial: Trial) => void>} */
export const COMMANDS = {
  graph({ ledger, spans, json }) {
    for (const at of new Set(spans.map(([, end]) => end))) {
      for (const kind of KINDS) {
        const { edges } = json("graph", "--blame", "--full", ...KIND_OPTIONS[kind], short(at));
        ledger.exactly("added", undefined, at, kind, edges, edgesOnlyIn(at, [], kind));
      }
    }
  },

  series({ ledger, tip, spans: [[root]], scratch, run }) {
    const [main] = [...tip.tree.files].find(([, file]) => file.name === "main.c");
    const subject = ["--", graphOf(tip, "files").names.get(main)];
    const variants = [subject, ["--tags", ...subject], ["--kind", "dirs", "--full"]];
    variants.forEach((options, index) => {
      const kind = options.includes("dirs") ? "dirs" : "files";
      const folder = `${scratch}/series${index}`;
      run("graph", `${short(root)}..main`, "-o", folder, "--max-nodes", "5", ...options);
      const frames = readSeries(readFileSync(`${folder}/index.html`, "utf8"));
      const releases = [root, ...ledger.history.tags.values(), tip];
      const stops = firstParentLine(tip)
        .reverse()
        .filter((commit) => !options.includes("--tags") || releases.includes(commit));
      stops.slice(1).forEach((at, step) => {
        const old = stops[step];
        const lines = frames.find(({ id }) => at.id.startsWith(id))?.lines ?? [];
        for (const [verb, side, other] of [
          ["added", at, old],
          ["removed", old, at],
        ]) {
          const edges = lines.filter((line) => line.verb === verb);
          const listed = edges.map((edge) => ledger.identify(side, kind, edge));
          // Changes further from the subject may be summed up, but not its own.
          const expected = edgesListed(side, other, kind).filter(
            (id) => kind === "dirs" || id.startsWith(`${main} `) || listed.includes(id),
          );
          ledger.exactly(verb, old, at, kind, edges, expected);
        }
      });
    });
  },

  diff(trial) {
    for (const [old, at] of trial.spans)
      for (const kind of KINDS)
        enterDelta(
          trial,
          old,
          at,
          kind,
          trial.json("diff", ...KIND_OPTIONS[kind], short(old), short(at)),
        );
  },

  log(trial) {
    for (const kind of KINDS) {
      enterLog(trial, kind, false, trial.json("log", ...KIND_OPTIONS[kind]).changes);
      enterLog(
        trial,
        kind,
        true,
        trial.json("log", "--first-parent", ...KIND_OPTIONS[kind]).changes,
      );
    }
  },

  why({ ledger, tip, json, run }) {
    const { names } = graphOf(tip, "files");
    const pairs = [...tip.tree.files.keys()].flatMap((from) =>
      [...reach(tip, from)].slice(1).map((to) => [from, to]),
    );
    for (const [from, to] of pairs.filter((_, i) => i % Math.ceil(pairs.length / 5) === 0)) {
      const ends = [names.get(from), names.get(to)];
      const answer = json("why", ...ends);
      const since = reachedSince(tip, from, to);
      const title = `since when ${ends.join(" reaches ")}`;
      for (const edge of [...answer.routes.flat(), ...answer.cut])
        ledger.present(tip, "files", edge);
      ledger.credit(title, title, [since], answer.since);
      if (since.parents.length < 2) continue;
      // Beside a merge stands the origin of an include that it brought to a route.
      const workers = edgesOnlyIn(since, [since.parents[0]], "files")
        .filter(
          (edge) =>
            reach(since, from).has(edge.split(" ")[0]) && reach(since, edge.split(" ")[1]).has(to),
        )
        .map((edge) => origin(since, "files", edge));
      const named =
        run("why", ...ends)
          .split(/^Route/m)[0]
          .match(/\b[0-9a-f]{8}\b/g) ?? [];
      const work = `whose work in the merge ${short(since)} made ${ends.join(" reach ")}`;
      ledger.credit(work, work, workers, named.find((id) => id !== short(since)) ?? named[0]);
    }
  },

  drift(trial) {
    const { ledger, spans, json } = trial;
    for (const [old, at] of spans.slice(0, 3)) {
      const drift = json("drift", `${short(old)}..${short(at)}`);
      for (const jump of drift.jumps) enterJump(trial, jump);
      for (const step of drift.steps)
        if (step.include) enterJump(trial, { ...step, change: step.weight > 0 ? "added" : "removed" });
      for (const edge of drift.edges) ledger.present(at, "files", edge);
      for (const { loop, commit } of drift.cycles) {
        ledger.closed(at, "files", loop, commit);
        for (const edge of loop) ledger.present(at, "files", edge);
      }
    }
  },

  notes(trial) {
    for (const [old, at] of trial.spans)
      enterNotes(trial, trial.json("notes", "--all", short(old), short(at)));
    for (const release of trial.json("notes", "--all", "--tags").releases)
      enterNotes(trial, release);
  },

  check(trial) {
    const rules = rulesOption(trial);
    for (const [old, at] of [[undefined, trial.tip], ...trial.spans]) {
      const range = old ? `${short(old)}...${short(at)}` : short(at);
      for (const violation of trial.json("check", ...rules, range).violations)
        enterViolation(trial, old, at, violation);
    }
  },

  review({ ledger, spans, repository, scratch, json }) {
    const [old, at] = spans[1];
    const records = [old, at].map((commit, i) =>
      commitRecord(
        "pages",
        1000 + i,
        `deploy: ${commit.id}`,
        "",
        runDoxygen(`${scratch}/site${i}`, commit),
      ),
    );
    fastImport(repository, records.join(""));
    for (const change of json("review", "--all", "pages").changes) {
      const isDirectory = change.relation === "directory";
      // Doxygen also draws edges to src/, which holds only directories.
      const isPlain = ![change.from, change.to].includes("src");
      if (isDirectory && isPlain && change.commit && change.change !== "count")
        ledger[change.change](old, at, "dirs", change);
      for (const cause of change.causes ?? []) {
        const [side, other] = cause.change === "added" ? [at, old] : [old, at];
        const id = ledger.identify(side, "files", cause);
        // An include that stayed also changes a directory edge, when one of its files moves.
        if (!isDirectory || edgesListed(side, other, "files").includes(id))
          ledger[cause.change](old, at, "files", cause);
      }
    }
  },

  report(trial) {
    const { ledger, tip, scratch, run } = trial;
    run("report", ...rulesOption(trial), "-o", `${scratch}/report`);
    const part = (/** @type {string} */ name) =>
      JSON.parse(
        readFileSync(`${scratch}/report/data/${name}.js`, "utf8").match(
          /^receive\("[^"]*", ([^]*)\);/,
        )[1],
      );
    const [names, commits, overview] = ["names", "commits", "overview"].map(part);
    const idOf = (/** @type {number} */ index) => commits[index]?.[0];
    /** @type {(row: number[]) => Edge} */
    const edgeOf = ([from, to, , commit]) => ({
      from: names[from],
      to: names[to],
      commit: idOf(commit),
    });
    /** @type {(value: any) => Delta} */
    const deltaOf = ({ added, removed, renamed }) => ({
      added: added.map(edgeOf),
      removed: removed.map(edgeOf),
      renamed: renamed.map(edgeOf),
    });

    ledger.exactly(
      "added",
      undefined,
      tip,
      "files",
      part("files").edges.map(edgeOf),
      edgesOnlyIn(tip, [], "files"),
    );
    for (const { edge } of overview.costly) ledger.present(tip, "files", edgeOf(edge));
    for (const { loop } of overview.cycles)
      ledger.closed(tip, "files", loop.map(edgeOf), edgeOf(loop[0]).commit);
    for (const { commit, weight, include } of overview.steps.filter((step) => step.include)) {
      const change = weight > 0 ? "added" : "removed";
      enterJump(trial, { commit: idOf(commit), change, include: edgeOf(include) });
    }
    for (const { rule, edge, route } of overview.violations)
      enterViolation(trial, undefined, tip, { rule, ...edgeOf(edge), route: route.map(edgeOf) });

    const history = part("history").map((one) => ({
      ...one,
      ...deltaOf(one),
      commit: idOf(one.commit),
    }));
    const merges = firstParentLine(tip).filter((commit) => commit.parents.length > 1);
    enterLog(
      trial,
      "files",
      false,
      history.filter((one) => !one.merged),
    );
    enterLog(
      trial,
      "files",
      true,
      history.filter((one) => one.merged),
      merges,
    );

    const stops = part("directories").stops.map((stop) => ledger.commit(idOf(stop.commit)));
    for (let index = 1; index < stops.length; index++) {
      const { added, removed } = deltaOf(part(`snapshot-${index}`));
      for (const edge of added) ledger.added(stops[index - 1], stops[index], "files", edge);
      for (const edge of removed) ledger.removed(stops[index - 1], stops[index], "files", edge);
    }
  },

  api(trial) {
    for (const [old, at] of trial.spans)
      enterDelta(trial, old, at, "files", trial.api("diff", short(old), short(at))[0]);
    enterLog(trial, "files", false, trial.api("log", "main", "all"));
    enterLog(trial, "files", true, trial.api("log", "main", "first-parent"));
  },
};
