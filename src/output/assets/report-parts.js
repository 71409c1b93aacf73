// How files, commits, includes and totals look, in every view.
"use strict";
/* exported MEASURES, baseName, directoryOf, pathLabel, fileLink, shortFileLink, fileColumn, dayOf,
   findCommit, commitRoute, commitLink, authorLabel, commitLine, commitCell, commitKey, includeLine,
   edgeBadges, changeLine, totalCards, titled */

/**
 * @type {Record<Measure, {labels: [one: string, many: string], title: string,
 *   format: (amount: number, isRound?: boolean) => string}>}
 */
const MEASURES = {
  weight: { labels: ["weight", "weight"], title: "Weight of the project", format: formatBytes },
  mean: { labels: ["weight per unit", "weight per unit"], title: "Mean weight of a unit", format: formatBytes },
  units: { labels: ["unit", "units"], title: "Units (source files)", format: formatCount },
  files: { labels: ["file", "files"], title: "Files", format: formatCount },
  edges: { labels: ["include", "includes"], title: "Includes", format: formatCount },
  cycles: { labels: ["include cycle", "include cycles"], title: "Include cycles", format: formatCount },
};

/** @param {string} subject of a view of the whole project */
function titled(subject) {
  const { project, dates } = report.overview;
  return `${subject} of ${project}${dates ? `, ${dates}` : ""}`;
}

/** @param {string} path */
function baseName(path) {
  return /^<.*>$/.test(path) ? path : path.slice(path.lastIndexOf("/") + 1);
}

/**
 * @param {string} path
 * @returns {string} "." at the root
 */
function directoryOf(path) {
  return path.slice(0, -baseName(path).length).slice(0, -1) || ".";
}

/** @param {string} path */
function pathLabel(path) {
  const name = baseName(path);
  const folders = path.slice(0, -name.length).split(/(?<=\/)/);
  return [
    element(
      "span",
      { class: "faint" },
      folders.flatMap((part) => [part, element("wbr", {})]),
    ),
    name,
  ];
}

/** @param {Name} name */
function fileLink(name) {
  const path = report.names[name];
  return element("a", { class: "path", href: route("file", { path }) }, pathLabel(path));
}

/**
 * Without its directory, which the tooltip has.
 * @param {Name} name
 */
function shortFileLink(name) {
  const path = report.names[name];
  return element("a", { class: "path", href: route("file", { path }), title: path }, baseName(path));
}

/**
 * @template Item
 * @param {string} title
 * @param {(item: Item) => Name} fileOf
 * @param {(item: Item) => Content} [remark]
 * @returns {Column<Item>}
 */
function fileColumn(title, fileOf, remark = () => "") {
  return {
    title,
    key: (item) => report.names[fileOf(item)],
    cell: (item) => element("span", {}, fileLink(fileOf(item)), remark(item)),
  };
}

/** @param {CommitRef} commit */
function dayOf(commit) {
  return report.commits[commit][2];
}

/**
 * @param {string} start of an id
 * @returns {CommitRef} NONE unless just one commit has it
 */
function findCommit(start) {
  const wanted = start.toLowerCase();
  const found = report.commits.flatMap(([id], commit) => (id.startsWith(wanted) ? commit : []));
  return wanted && found.length === 1 ? found[0] : NONE;
}

/**
 * What a column of commits sorts by.
 * @param {CommitRef} commit
 * @param {"day" | "author"} first
 */
function commitKey(commit, first) {
  if (commit === NONE) return null;
  const [, author, day] = report.commits[commit];
  return first === "day" ? day : `${author}\n${day}`;
}

/** @param {CommitRef} commit */
function authorLabel(commit) {
  return element("bdi", {}, report.commits[commit][1]);
}

/** @param {CommitRef} commit */
function commitRoute(commit) {
  return route("commit", { id: report.commits[commit][0].slice(0, 12) });
}

/** @param {CommitRef} commit */
function commitLink(commit) {
  const [id, , , subject] = report.commits[commit];
  return element(
    "a",
    { href: commitRoute(commit), title: subject },
    element("code", { class: "commit" }, id.slice(0, 8)),
  );
}

/**
 * The id, day and author.
 * @param {CommitRef} commit
 * @param {boolean} [hasAuthor] false where the author has a column
 */
function commitLine(commit, hasAuthor = true) {
  if (commit === NONE) return element("span", { class: "faint" }, "unknown commit");
  const [, , day, , boundary] = report.commits[commit];
  return element(
    "span",
    { class: "subject" },
    [commitLink(commit), " ", element("span", { class: "nowrap" }, day)],
    hasAuthor && [" ", authorLabel(commit)],
    boundary && [" ", badge("or older", "notice")],
  );
}

/**
 * The same above the subject.
 * @param {CommitRef} commit
 * @param {boolean} [hasAuthor]
 */
function commitCell(commit, hasAuthor = true) {
  return [
    commitLine(commit, hasAuthor),
    commit !== NONE && element("span", { class: "detail" }, report.commits[commit][3]),
  ];
}

/** @param {Edge} edge */
function lineRemark([, , line, , conditional]) {
  const remarks = [line > 0 && `line ${line}`, conditional && "conditional"].filter(Boolean);
  return (
    remarks.length > 0 &&
    element("span", { class: "faint nowrap" }, `\u00a0(${remarks.join(", ")})`)
  );
}

/**
 * @param {boolean} [guessed]
 * @param {Relation} [relation] left out where the sentence has it
 */
function edgeBadges(guessed = false, relation = "include") {
  return (
    (guessed || relation !== "include") &&
    element(
      "span",
      {},
      relation !== "include" && [" ", badge(relation)],
      guessed && [" ", badge("guessed", "notice")],
    )
  );
}

/** @param {Edge} edge */
function includeLine(edge) {
  return element(
    "span",
    {},
    fileLink(edge[0]),
    " \u2192 ",
    fileLink(edge[1]),
    edgeBadges(edge[5], edge[6]),
    " ",
    lineRemark(edge),
  );
}

/**
 * @param {boolean} added
 * @param {Content} content
 */
function changeLine(added, content) {
  const tone = added ? "added" : "removed";
  const sign = element(
    "span",
    { class: `sign ${tone}`, role: "img", "aria-label": tone },
    added ? "+" : "\u2212",
  );
  return element("span", {}, sign, content);
}

/**
 * @param {Point} point
 * @param {Point | undefined} earlier
 * @param {string} when the earlier point was
 */
function totalCards(point, earlier, when) {
  const measures = /** @type {Measure[]} */ (Object.keys(MEASURES));
  const weighs = point.units > 0 || (earlier?.units ?? 0) > 0;
  return measures.slice(weighs ? 0 : measures.indexOf("files")).map((measure) => {
    const { labels, format } = MEASURES[measure];
    const change = earlier && point[measure] - earlier[measure];
    const remark = change !== undefined && [
      change === 0 ? "no change" : signed(change, format),
      " ",
      element("span", { class: "nowrap" }, when),
    ];
    return card(format(point[measure]), labels[point[measure] === 1 ? 0 : 1], remark);
  });
}
