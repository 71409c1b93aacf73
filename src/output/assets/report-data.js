// The report's data. Pages opened from file:// cannot fetch, so each part is a script in data/ that
// hands its value to receive(). Names and commits are numbers that index two shared lists.
"use strict";
/* exported receive, load, loadShared, report, NONE */

/** @typedef {number} Name an index of report.names */
/** @typedef {number} CommitRef an index of report.commits, or NONE */
/**
 * @typedef {[id: string, author: string, day: string, subject: string, boundary: boolean]} Commit
 */
/** @typedef {"include" | "import" | "embed"} Relation */
/** @typedef {[from: Name, to: Name, line: number, commit: CommitRef, conditional: boolean, guessed?: boolean, relation?: Relation]} Edge */
/** @typedef {[from: Name, to: Name, guessed?: boolean, relation?: Relation]} BareEdge */
/** @typedef {[from: Name, to: Name]} Pair */
/** @typedef {"files" | "edges" | "cycles" | "bytes"} Measure */
/**
 * @typedef {Record<Measure, number> & {commit: CommitRef, time: number, release?: string,
 *   exact?: boolean}} Point
 */
/** @typedef {{file: Name, before: number, after: number, sources: number}} Reach */
/**
 * @typedef {Reach & {commit: CommitRef, include: Edge, change: "added" | "removed" | "kept"}} Jump
 */
/**
 * @typedef {{rule: string, warning: boolean, file: Name, message: string, edge: Edge,
 *   route: Edge[], also: Name[]}} Violation
 */
/**
 * @typedef {object} Overview
 * @property {string} project
 * @property {string} range as the user spelled it
 * @property {number} steps
 * @property {string | null} commitUrl with forty zeros for the id
 * @property {string | null} fileUrl at the tip, with `PATH` last for the path
 * @property {boolean} hasSources
 * @property {boolean} hasGraphs
 * @property {Point[]} trend
 * @property {Jump[]} jumps costliest first
 * @property {Reach[]} headers
 * @property {{edge: Edge, bytes: number, sources: number}[]} costly
 * @property {string | null} doubts what is guessed or ambiguous, and what would settle it
 * @property {{files: Name[], loop: Edge[]}[]} cycles
 * @property {Violation[] | null} violations null if there are no rules
 * @property {string[]} warnings
 * @property {Name[]} unread
 */
/**
 * @typedef {{name: Name, external: boolean, size: number, reach: number, bytes: number,
 *   sources: number}} FileFacts
 */
/**
 * @typedef {{commit: CommitRef, merged: boolean, added: Edge[], removed: Edge[], renamed: Pair[]}}
 *   Change
 */
/** @typedef {{name: string, commit: CommitRef, isRelease: boolean}} Stop */
/**
 * @typedef {{directories: Name[], includes: BareEdge[], added: Edge[], removed: Edge[],
 *   renamed: Pair[]}} Snapshot
 */
/** @typedef {{svg: string, nodes: {name: Name, partial: boolean}[]}} Picture */
/**
 * @typedef {{commit: CommitRef, totals: Record<string, number>, changes: number, tools: string,
 *   page: string | null}} Regeneration
 */
/**
 * @typedef {object} Parts
 * @property {string[]} names
 * @property {Commit[]} commits
 * @property {Overview} overview
 * @property {{files: FileFacts[], edges: Edge[], costs: number[]}} files at the tip
 * @property {Change[]} history newest first
 * @property {{stops: Stop[], releases: number, top: Name}} directories
 * @property {Snapshot} snapshot one for each stop; `includes` are those between directories
 * @property {{kind: string, subject: Name, number: number}[]} pictures
 * @property {Picture} picture
 * @property {{regenerations: Regeneration[], total: number, blame: {page: string, files: number,
 *   total: number} | null}} generated
 */

const NONE = -1;

/** What every view needs; loadShared() fills it. */
const report = /** @type {Pick<Parts, "names" | "commits" | "overview">} */ ({});

/** @type {Map<string, Promise<unknown>>} */
const requested = new Map();
/** @type {Map<string, unknown>} */
const received = new Map();

/**
 * @param {string} file
 * @param {unknown} value
 */
function receive(file, value) {
  received.set(file, value);
}

/** @param {string} file */
function request(file) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `data/${file}.js`;
    script.onload = script.onerror = () => {
      if (received.has(file)) return resolve(received.get(file));
      requested.delete(file);
      reject(
        new Error(`data/${file}.js cannot be read. Copy or unpack the report's whole folder.`),
      );
    };
    document.head.append(script);
  });
}

/**
 * @template {keyof Parts} Part
 * @param {Part} part
 * @param {number} [number] of a snapshot or picture
 * @returns {Promise<Parts[Part]>}
 */
function load(part, number) {
  const file = number === undefined ? part : `${part}-${number}`;
  if (!requested.has(file)) requested.set(file, request(file));
  return /** @type {Promise<Parts[Part]>} */ (requested.get(file));
}

async function loadShared() {
  [report.names, report.commits, report.overview] = await Promise.all([
    load("names"),
    load("commits"),
    load("overview"),
  ]);
}
