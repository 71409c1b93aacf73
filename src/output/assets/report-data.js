// The report's data. Pages opened from file:// cannot fetch, so each part is a script in data/ that
// hands its value to receive(). Names and commits are numbers that index two shared lists.
// A served part comes with lists of its own, which are added to the shared ones.
"use strict";
/* exported receive, load, loadPicture, loadShared, report, NONE */

/** @typedef {number} Name an index of report.names */
/** @typedef {number} CommitRef an index of report.commits, or NONE */
/**
 * @typedef {[id: string, author: string, day: string, subject: string, boundary: boolean]} Commit
 */
/** @typedef {"include" | "import" | "embed"} Relation */
/** @typedef {[from: Name, to: Name, line: number, commit: CommitRef, conditional: boolean, guessed?: boolean, relation?: Relation]} Edge */
/** @typedef {[from: Name, to: Name, guessed?: boolean, relation?: Relation]} BareEdge */
/** @typedef {[from: Name, to: Name]} Pair */
/** @typedef {"weight" | "mean" | "units" | "edges" | "files" | "cycles"} Measure */
/**
 * @typedef {Record<Measure, number> & {commit: CommitRef, time: number, release?: string,
 *   exact?: boolean}} Point
 */
/**
 * @typedef {object} Step a commit that changed the weight
 * @property {CommitRef} commit
 * @property {number} weight the change
 * @property {number} existing the part of it that fell on units which were there before and after
 * @property {number} [units] new ones if it rose, and deleted ones if it fell
 * @property {Edge} [include] that explains most; in a merge it names the commit of a branch
 * @property {number} [alike] other files that gained or lost an include of the same target
 * @property {Name} [edited] the file whose own code explains more than any include
 * @property {number} explained by those includes, or by that file
 * @property {Name[]} [swapped] unweighed headers that went the other way
 * @property {Name} [unread] a changed file that cannot be read on one side
 */
/** @typedef {{file: Name, changes: number, weight: number}} Rebuild */
/**
 * @typedef {{rule: string, warning: boolean, file: Name, message: string, edge: Edge,
 *   route: Edge[], also: Name[]}} Violation
 */
/**
 * Whether a costly include can go; of a chain, the include that gives most to do.
 * @typedef {{verdict: "remove" | "used" | "left-alone", edge: Edge, detail: string}} Cure
 */

/**
 * @typedef {object} Overview
 * @property {string} project
 * @property {string} range as the user spelled it
 * @property {string | null} dates such as "since 2024-01-01"
 * @property {number} length of the range, in commits
 * @property {string | null} commitUrl with forty zeros for the id
 * @property {string | null} fileUrl at the tip, with `PATH` last for the path
 * @property {boolean} hasSources
 * @property {boolean} hasGraphs
 * @property {Point[]} trend
 * @property {number} baseline the point that the verdict compares the last with
 * @property {boolean} isLastYear whether that point stood a year before the last
 * @property {Step[]} steps the largest rise first, and the largest saving last
 * @property {{edge: Edge, chain: BareEdge[], weight: number, units: number, cure: Cure | null}[]} costly
 * @property {Rebuild[]} rebuilds
 * @property {{file: Name, weight: number}[]} units
 * @property {string} toolchain
 * @property {Name[]} unweighed
 * @property {string | null} doubts what is guessed or ambiguous, and what would settle it
 * @property {{files: Name[], loop: Edge[]}[]} cycles
 * @property {Violation[] | null} violations null if there are no rules
 * @property {string[]} warnings
 * @property {Name[]} unread
 */
/**
 * @typedef {{name: Name, external: boolean, unit: boolean, code: number, weight: number | null,
 *   sources: number}} FileFacts `code` is the file's own part of its weight
 */
/**
 * @typedef {{commit: CommitRef, merged: boolean, added: Edge[], removed: Edge[], renamed: Pair[]}}
 *   Change
 */
/** @typedef {{name: string, commit: CommitRef, isRelease: boolean}} Stop */
/**
 * @typedef {{directories: Name[], includes: BareEdge[], origins: CommitRef[], added: Edge[],
 *   removed: Edge[], renamed: Pair[]}} Snapshot `origins` has the commit that added each include
 */
/** @typedef {[from: Name, to: Name, stop: number]} Appearance the first of a directory edge */
/** @typedef {{svg: string, nodes: {name: Name, partial: boolean}[]}} Picture */
/**
 * @typedef {{commit: CommitRef, totals: Record<string, number>, changes: number, tools: string,
 *   page: string | null, noise_percent: number | null}} Regeneration
 */
/**
 * @typedef {object} Parts
 * @property {string[]} names
 * @property {Commit[]} commits
 * @property {Overview} overview
 * @property {{files: FileFacts[], edges: Edge[], costs: number[], rebuilds: Rebuild[]}} files at
 *   the tip; `costs` has the weight that comes only through each edge
 * @property {Change[]} history newest first
 * @property {{stops: Stop[], releases: number, top: Name, all: Name[],
 *   appearances: Appearance[]}} directories
 * @property {Snapshot} snapshot one for each stop; `includes` are those between directories
 * @property {{kind: string, subject: Name, number: number}[]} pictures
 * @property {Picture | null} picture
 * @property {{regenerations: Regeneration[], total: number, blame: {page: string, files: number,
 *   total: number} | null, noise_percent: number | null, sites?: {commit: CommitRef,
 *   folders: string[]}}} generated when served, the number says how many are wanted at least
 */

const NONE = -1;

/** What every view needs; loadShared() fills it. */
const report = /** @type {Pick<Parts, "names" | "commits" | "overview">} */ ({});
if (SERVED) Object.assign(report, { names: [], commits: [] });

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
function runScript(file) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = `data/${file}.js`;
    script.onload = script.onerror = () => {
      if (received.has(file)) return resolve(received.get(file));
      reject(
        new Error(`data/${file}.js cannot be read. Copy or unpack the report's whole folder.`),
      );
    };
    document.head.append(script);
  });
}

/** The index of each name, and of each commit's id, in the shared lists of a served report. */
const places = { names: new Map(), commits: new Map() };

/**
 * @param {"names" | "commits"} list
 * @param {string} key
 * @param {string | Commit} item
 * @returns {number}
 */
function placeOf(list, key, item) {
  if (!places[list].has(key))
    places[list].set(key, /** @type {unknown[]} */ (report[list]).push(item) - 1);
  return places[list].get(key);
}

/**
 * Gives the value with indexes of the shared lists in place of its marks.
 * @param {ServedPart} part
 */
function adopt({ names, commits, value }) {
  const nameAt = names.map((name) => placeOf("names", name, name));
  const commitAt = commits.map((commit) => placeOf("commits", commit[0], commit));
  /** @type {(item: any) => unknown} */
  const unmark = (item) => {
    if (typeof item !== "object" || item === null) return item;
    if (Array.isArray(item)) return item.map(unmark);
    if ("$n" in item) return nameAt[item.$n];
    if ("$c" in item) return commitAt[item.$c];
    for (const key of Object.keys(item)) item[key] = unmark(item[key]);
    return item;
  };
  return unmark(value);
}

/**
 * @template {keyof Parts} Part
 * @param {Part} part
 * @param {Record<string, string>} choices
 * @returns {Promise<Parts[Part]>}
 */
function request(part, choices) {
  const file = SERVED ? JSON.stringify([part, choices]) : [part, ...Object.values(choices)].join("-");
  if (!requested.has(file)) {
    const value = SERVED ? fetchPart(part, choices).then(adopt) : runScript(file);
    requested.set(file, value);
    value.catch(() => requested.delete(file));
  }
  return /** @type {Promise<Parts[Part]>} */ (requested.get(file));
}

/**
 * @template {keyof Parts} Part
 * @param {Part} part
 * @param {number} [number] of a snapshot or picture
 */
function load(part, number) {
  return request(part, number === undefined ? {} : { number: String(number) });
}

/**
 * @param {"includes" | "included-by" | "directories"} kind
 * @param {string} subject
 * @param {boolean} isWhole with all boxes, which only a server draws
 * @returns {Promise<Picture | null>} null if there is nothing or too much to draw, or the folder
 *   lacks it
 */
async function loadPicture(kind, subject, isWhole) {
  if (SERVED) return request("picture", { kind, subject, ...(isWhole && { whole: "1" }) });
  if (isWhole) return null;
  const listed = (await load("pictures")).find(
    (entry) => entry.kind === kind && report.names[entry.subject] === subject,
  );
  return listed ? load("picture", listed.number) : null;
}

async function loadShared() {
  // When served, the files and the history bring all names and commits that an address may hold.
  if (SERVED)
    [report.overview] = await Promise.all([load("overview"), load("files"), load("history")]);
  else
    [report.names, report.commits, report.overview] = await Promise.all([
      load("names"),
      load("commits"),
      load("overview"),
    ]);
  for (const point of report.overview.trend)
    point.mean = point.units > 0 ? Math.floor(point.weight / point.units) : 0;
}
