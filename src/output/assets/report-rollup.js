// The dependencies among the parts of one directory at one release, against the release before.
"use strict";
/* exported isWithin, rollUp, firstStops, linksMovedTo, STATES_BY_NEWS, includesBehind */

/** @typedef {{pair: BareEdge, origin: CommitRef}} Crossing an include between two directories */
/** @typedef {{from: string, to: string, now: Crossing[], before: Crossing[]}} Link */

/**
 * @param {string} directory
 * @param {string} focus
 */
function isWithin(directory, focus) {
  return focus === "." || directory === focus || directory.startsWith(`${focus}/`);
}

/**
 * The box that stands for a directory: its path up to the first component that is not the focus's.
 * The pictures are laid out by the same rule.
 * @param {string} directory
 * @param {string} focus
 */
function boxOf(directory, focus) {
  const [parts, focusParts] = [directory.split("/"), focus.split("/")];
  const differs = parts.findIndex((part, index) => part !== focusParts[index]);
  return differs === -1 ? directory : parts.slice(0, differs + 1).join("/");
}

/**
 * @param {string} focus
 * @param {Snapshot} now
 * @param {Snapshot} before
 */
function rollUp(focus, now, before) {
  /** @type {Map<Name, string>} */
  const boxes = new Map();
  const boxOfFile = (/** @type {Name} */ file) => {
    if (!boxes.has(file)) boxes.set(file, boxOf(directoryOf(report.names[file]), focus));
    return /** @type {string} */ (boxes.get(file));
  };
  /** @type {Map<string, Link>} */
  const links = new Map();
  for (const [side, snapshot] of /** @type {const} */ ([
    ["now", now],
    ["before", before],
  ])) {
    for (const [index, pair] of snapshot.includes.entries()) {
      const [from, to] = [pair[0], pair[1]].map(boxOfFile);
      if (from === to || !(isWithin(from, focus) || isWithin(to, focus))) continue;
      const link = links.get(`${from}\n${to}`) ?? { from, to, now: [], before: [] };
      links.set(`${from}\n${to}`, link);
      link[side].push({ pair, origin: snapshot.origins[index] });
    }
  }
  const boxesOf = (/** @type {Snapshot} */ { directories }) =>
    new Set(directories.map((name) => boxOf(report.names[name], focus)));
  return {
    links: [...links.values()],
    linkOf: (/** @type {string} */ from, /** @type {string} */ to) => links.get(`${from}\n${to}`),
    boxesNow: boxesOf(now),
    boxesBefore: boxesOf(before),
  };
}

/**
 * @param {string} focus
 * @param {Appearance[]} appearances
 * @returns {(link: {from: string, to: string}) => number} the first stop that has a link, or NONE
 */
function firstStops(focus, appearances) {
  /** @type {Map<string, number>} */
  const firsts = new Map();
  for (const [from, to, stop] of appearances) {
    const key = [from, to].map((name) => boxOf(report.names[name], focus)).join("\n");
    firsts.set(key, Math.min(firsts.get(key) ?? stop, stop));
  }
  return ({ from, to }) => firsts.get(`${from}\n${to}`) ?? NONE;
}

/**
 * The links of the release before whose includes moved files have carried into `link`.
 * @param {{from: string, to: string}} link
 * @param {string} focus
 * @param {Snapshot} now
 * @param {Snapshot} before
 */
function linksMovedTo(link, focus, now, before) {
  const newNames = new Map(now.renamed);
  const { links, linkOf } = rollUp(focus, now, before);
  const present = new Set(linkOf(link.from, link.to)?.now.map(({ pair }) => `${pair[0]} ${pair[1]}`));
  const hasMovedHere = (/** @type {Crossing} */ { pair: [from, to] }) =>
    present.has(`${newNames.get(from) ?? from} ${newNames.get(to) ?? to}`);
  return links.filter((old) => old.before.some(hasMovedHere)).map(({ from, to }) => ({ from, to }));
}

/** @type {readonly Behind["state"][]} */
const STATES_BY_NEWS = ["added", "removed", "moved here", "moved away", ""];

/**
 * @typedef {Crossing & {state: "added" | "removed" | "moved here" | "moved away" | "",
 *   removal: CommitRef}} Behind
 */

/**
 * The includes of a link, the changed ones first. One that only follows a file that moved is not
 * called added or removed.
 * @param {Link} link
 * @param {Snapshot} snapshot of the link's release
 * @returns {Behind[]}
 */
function includesBehind(link, snapshot) {
  const key = (/** @type {BareEdge | Edge} */ [from, to]) => `${from} ${to}`;
  const newNames = new Map(snapshot.renamed);
  const newKey = (/** @type {BareEdge} */ [from, to]) =>
    key([newNames.get(from) ?? from, newNames.get(to) ?? to]);
  const [added, removed] = [snapshot.added, snapshot.removed].map(
    (edges) => new Map(edges.map((edge) => [key(edge), edge[3]])),
  );
  const now = new Set(link.now.map(({ pair }) => key(pair)));
  const before = new Set(link.before.map(({ pair }) => newKey(pair)));
  /** @type {Behind[]} */
  const all = [];
  for (const { pair, origin } of link.now) {
    const state = before.has(key(pair)) ? "" : added.has(key(pair)) ? "added" : "moved here";
    all.push({ pair, origin, state, removal: NONE });
  }
  for (const { pair, origin } of link.before.filter((old) => !now.has(newKey(old.pair)))) {
    const state = removed.has(key(pair)) ? "removed" : "moved away";
    all.push({ pair, origin, state, removal: removed.get(key(pair)) ?? NONE });
  }
  return all.sort((a, b) => STATES_BY_NEWS.indexOf(a.state) - STATES_BY_NEWS.indexOf(b.state));
}
