// Who is to be credited, by the definitions and nothing cleverer. It never reads the repository:
// an edge is a pair of the generator's ids, "f3 f7" or "app core", so no move changes it.
import { firstParentLine, mergeBases, pathOf } from "./history.js";

/** @typedef {import("./history.js").Commit} Commit */
/** @typedef {"files" | "dirs"} Kind */
/** @typedef {{edges: Set<string>, names: Map<string, string>, ids: Map<string, string>}} Graph */

/** @type {WeakMap<Commit, Record<Kind, Graph>>} */
const graphs = new WeakMap();

/** @type {(names: Map<string, string>, edges: string[][]) => Graph} */
const makeGraph = (names, edges) => ({
  names,
  ids: new Map([...names].map(([id, name]) => [name, id])),
  edges: new Set(edges.filter(([from, to]) => to && from !== to).map((edge) => edge.join(" "))),
});

/** @type {(commit: Commit, kind: Kind) => Graph} */
export function graphOf(commit, kind) {
  if (!graphs.has(commit)) {
    const { files, directories } = commit.tree;
    const edges = [...files].flatMap(([from, file]) => file.includes.map((to) => [from, to]));
    const nameOf = (/** @type {string} */ id) =>
      files.has(id) ? pathOf(commit.tree, files.get(id)) : id;
    const nodes = [...files.keys(), ...edges.flat()];
    graphs.set(commit, {
      files: makeGraph(new Map(nodes.map((id) => [id, nameOf(id)])), edges),
      dirs: makeGraph(
        directories,
        edges.map((edge) => edge.map((id) => files.get(id)?.directory)),
      ),
    });
  }
  return graphs.get(commit)[kind];
}

/** @type {(commit: Commit | undefined, kind: Kind, edge: string) => boolean} */
export const has = (commit, kind, edge) => !!commit && graphOf(commit, kind).edges.has(edge);

/** @type {(commit: Commit, others: (Commit | undefined)[], kind: Kind) => string[]} */
export const edgesOnlyIn = (commit, others, kind) =>
  [...graphOf(commit, kind).edges].filter((edge) => !others.some((one) => has(one, kind, edge)));

/**
 * What a difference lists. It takes two files of one name for one if each is in its commit only.
 * @type {(commit: Commit, other: Commit | undefined, kind: Kind) => string[]}
 */
export function edgesListed(commit, other, kind) {
  if (!other) return edgesOnlyIn(commit, [], kind);
  const [here, there] = [commit, other].map((one) => graphOf(one, kind));
  const compared = (/** @type {string} */ id) => {
    const namesake = there.ids.get(here.names.get(id));
    return there.names.has(id) || here.names.has(namesake) ? id : namesake;
  };
  return [...here.edges].filter(
    (edge) => !there.edges.has(edge.split(" ").map(compared).join(" ")),
  );
}

/**
 * Go to the first parent that has the edge, until none has.
 * @type {(commit: Commit, kind: Kind, edge: string) => Commit}
 */
export function origin(commit, kind, edge) {
  const parent = commit.parents.find((one) => has(one, kind, edge));
  return parent ? origin(parent, kind, edge) : commit;
}

/**
 * The last commit along first parents that lost the edge. If that is a merge, and a later parent
 * lacks the edge while their merge base has it, the answer is in that parent's line.
 *
 * The definition leaves two cases open. Merge bases may differ about the edge: then the answers for
 * each are returned. And a line may not have lost the edge since `base`, which has it: the edge
 * then went where a side branch met that line. The answer is undefined, and must be one of losses().
 * @type {(tip: Commit, kind: Kind, edge: string, base: Commit) => (Commit | undefined)[]}
 */
export function removals(tip, kind, edge, base) {
  const loser = firstParentLine(tip).find(
    (commit) => has(commit.parents[0], kind, edge) && !has(commit, kind, edge),
  );
  if (!loser || base.ancestors.has(loser)) return [undefined];
  const answers = [];
  for (const parent of loser.parents.slice(1)) {
    if (has(parent, kind, edge)) continue;
    const bases = mergeBases(loser.parents[0], parent);
    const holders = bases.filter((one) => has(one, kind, edge));
    answers.push(...holders.flatMap((one) => removals(parent, kind, edge, one)));
    if (holders.length === bases.length) return answers;
  }
  return [...answers, loser];
}

/**
 * The commits of `tip` that lack one of the edges while a parent has it.
 * @type {(tip: Commit, kind: Kind, edges: string[]) => Commit[]}
 */
export const losses = (tip, kind, edges) =>
  [...tip.ancestors].filter((commit) =>
    edges.some(
      (edge) => !has(commit, kind, edge) && commit.parents.some((one) => has(one, kind, edge)),
    ),
  );

/**
 * Sorts commits as they landed in `tip`: depth first, first parent first, each after its parents.
 * @type {(tip: Commit, commits: Commit[]) => Commit[]}
 */
function inLandingOrder(tip, commits) {
  const landed = new Set();
  (function visit(commit) {
    if (landed.has(commit)) return;
    commit.parents.forEach(visit);
    landed.add(commit);
  })(tip);
  return [...landed].filter((commit) => commits.includes(commit));
}

/** @type {(tip: Commit, kind: Kind, loop: string[]) => Commit} the origin that landed last */
export const closer = (tip, kind, loop) =>
  inLandingOrder(
    tip,
    loop.map((edge) => origin(tip, kind, edge)),
  ).at(-1);

/**
 * The removal that landed first, for each way to settle the open cases.
 * @type {(tip: Commit, kind: Kind, loop: string[], base: Commit) => (Commit | undefined)[]}
 */
export const breakers = (tip, kind, loop, base) =>
  loop
    .filter((edge) => !has(tip, kind, edge))
    .map((edge) => removals(tip, kind, edge, base))
    .reduce((firsts, next) =>
      firsts.flatMap((a) => next.map((b) => a && b && inLandingOrder(tip, [a, b])[0])),
    );

/** @type {(commit: Commit, from: string) => Set<string>} the files that `from` reaches, and itself */
export function reach(commit, from) {
  const reached = new Set([from]);
  for (const id of reached) commit.tree.files.get(id)?.includes.forEach((to) => reached.add(to));
  return reached;
}

/**
 * The oldest commit along first parents from which `from` has reached `to` without a break.
 * @type {(commit: Commit, from: string, to: string) => Commit}
 */
export function reachedSince(commit, from, to) {
  const [parent] = commit.parents;
  return parent && reach(parent, from).has(to) ? reachedSince(parent, from, to) : commit;
}
