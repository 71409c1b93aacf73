// The first view: the trend, and what cost the most.
"use strict";
/* exported overviewView */

const FLAGGED_JUMPS = 5;

/**
 * @param {Jump[]} jumps in order of rank
 * @returns {Jump[][]} those of each commit
 */
function byCommit(jumps) {
  return [...groupBy(jumps, (jump) => jump.commit).values()];
}

/** @param {Jump} jump */
function jumpCommitCell({ commit, include: [, , , origin] }) {
  if (origin === NONE || origin === commit) return commitCell(commit);
  return [
    ...commitCell(origin),
    element("span", { class: "detail" }, "merged in ", commitLink(commit)),
  ];
}

/**
 * @param {Jump[][]} commits
 * @param {{first: number, flagged: number, empty: string}} options
 */
function jumpTable(commits, options) {
  const costOf = (/** @type {Jump} */ jump) => growthOf(jump) * jump.sources;
  const [reached, units] = reachColumns();
  const others = (/** @type {Jump[]} */ jumps) =>
    jumps.length > 1 &&
    element(
      "span",
      { class: "detail" },
      `and ${counted(jumps.length - 1, "more file")} in this commit`,
    );
  return table(
    commits,
    [
      {
        title: "#",
        number: true,
        cell: (_, index) =>
          element("span", { class: index < options.flagged && "rank" }, String(index + 1)),
      },
      { title: "File", cell: (jumps) => [jumpCell(jumps[0]), others(jumps)] },
      { ...reached, cell: ([jump]) => reached.cell(jump, 0) },
      { ...units, cell: ([jump]) => units.cell(jump, 0) },
      {
        title: "Cost",
        number: true,
        cell: ([jump]) => [signed(costOf(jump)), meter(costOf(jump) / costOf(commits[0][0]))],
      },
      { title: "Commit", cell: ([jump]) => jumpCommitCell(jump) },
    ],
    options,
  );
}

/** @param {Overview["costly"]} costly */
function costlyTable(costly) {
  return table(costly, [
    {
      title: "Include",
      cell: ({ edge }) => [
        fileLink(edge[0]),
        element(
          "span",
          { class: "detail" },
          `line ${edge[2]} ${edge[6] ?? "include"}s `,
          fileLink(edge[1]),
          edgeBadges(edge[5]),
        ),
      ],
    },
    { title: "Units", number: true, cell: ({ sources }) => formatCount(sources) },
    {
      title: "Bytes",
      number: true,
      cell: ({ bytes }) => [formatBytes(bytes), meter(bytes / costly[0].bytes)],
    },
    { title: "Added by", cell: ({ edge }) => commitCell(edge[3]) },
  ]);
}

/** @param {Reach[]} headers */
function headerTable(headers) {
  return table(
    headers,
    [{ title: "Header", cell: ({ file }) => fileLink(file) }, ...reachColumns()],
    { first: 5 },
  );
}

/** @param {Edge[]} edges */
function routeList(edges) {
  return entries(
    edges,
    (edge) => [includeLine(edge), " ", edge[3] !== NONE && commitLink(edge[3])],
    { nested: true },
  );
}

/**
 * @param {string} summary
 * @param {Name[]} files
 */
function foldedFiles(summary, files) {
  return element(
    "details",
    {},
    element("summary", { class: "faint" }, summary),
    entries(files, fileLink, { nested: true, first: 30 }),
  );
}

/** @param {Overview["cycles"][number]} cycle */
function cycleEntry({ files, loop }) {
  const tangled = files.length > loop.length;
  return [
    element("strong", {}, counted(files.length, "file")),
    tangled ? ", whose oldest loop was closed by " : ", closed by ",
    commitCell(loop[0][3]),
    routeList(loop),
    tangled && foldedFiles("All the files that reach each other", files),
  ];
}

/** @param {Violation} violation */
function violationEntry({ rule, warning, file, message, edge, route: steps, also }) {
  return [
    [
      badge(warning ? "warning" : "error", warning ? "notice" : "removed"),
      " ",
      element("strong", {}, rule),
      ": ",
    ],
    [fileLink(file), edge[2] > 0 && `:${edge[2]}`, ` ${message}`, edgeBadges(edge[5])],
    element("span", { class: "detail" }, commitLine(edge[3])),
    steps.length > 0 && routeList(steps),
    also.length > 0 && foldedFiles(`${counted(also.length, "more file")} for the same cause`, also),
  ];
}

/** @param {Overview} overview */
function violationList({ violations, warnings }) {
  if (violations === null) {
    return element(
      "p",
      { class: "faint" },
      "No rules are set. Rules in ",
      element("code", {}, ".graphblame"),
      " are checked here and by ",
      element("code", {}, "graphblame check"),
      ".",
    );
  }
  const list =
    violations.length > 0
      ? entries(violations, violationEntry)
      : element("p", { class: "faint" }, "All rules hold.");
  return [warnings.map((warning) => note(warning)), list];
}

/** @param {Overview} overview */
function overviewNotes({ trend, unread, doubts }) {
  return [
    doubts !== null && note(`${doubts}.`),
    report.commits[trend[0].commit][4] &&
      note(
        "This shallow clone ends at ",
        commitLink(trend[0].commit),
        ", so older history is unknown. ",
        element("code", {}, "git fetch --unshallow"),
        " gets the rest.",
      ),
    unread.length > 0 &&
      note(
        `The includes of ${counted(unread.length, "unread file")} are not counted, such as those of `,
        fileLink(unread[0]),
        ".",
      ),
  ];
}

/** @param {Point[]} trend */
function chartLegend(trend) {
  const releases = trend.filter((point) => point.release);
  return [
    releases.length > 0 && "Dotted lines are releases",
    releases.some((point) => !point.exact) &&
      " (one tagged on another branch stands where it forked, or at its date)",
    releases.length > 0 && ". ",
    "Numbers mark the costliest jumps.",
  ];
}

/** @type {View} */
async function overviewView(parameters) {
  const { overview } = report;
  const { trend, headers, cycles, violations } = overview;
  const [first, last] = [trend[0], trend[trend.length - 1]];
  const jumps = byCommit(overview.jumps.filter((jump) => growthOf(jump) > 0));
  const savings = byCommit(overview.jumps.filter((jump) => growthOf(jump) < 0).reverse());
  const flagged = jumps
    .slice(0, FLAGGED_JUMPS)
    .map(([jump]) => trend.findIndex((point) => point.commit === jump.commit));
  const start = trend.find((point) => point.files > 0) ?? first;
  const sections = {
    jumps: "Costliest jumps",
    includes: "Costliest includes",
    headers: "Headers that drifted",
    cycles: `Cycles (${formatCount(cycles.length)})`,
    violations: `Rule violations${violations ? ` (${formatCount(violations.length)})` : ""}`,
  };
  const content = template("overview", {
    title: `Dependencies of ${overview.project}`,
    range: [
      `${overview.range}: ${counted(overview.steps, "commit")} along first parents, from `,
      commitLink(first.commit),
      ` (${report.commits[first.commit][2]}) to `,
      commitLink(last.commit),
      ` (${report.commits[last.commit][2]}).`,
    ],
    notes: overviewNotes(overview),
    cards: totalCards(
      last,
      start === last ? undefined : start,
      `since ${report.commits[start.commit][2]}`,
    ),
    contents: Object.entries(sections).map(([at, label]) =>
      element("a", { href: route("overview", { at }) }, label),
    ),
    legend: chartLegend(trend),
    charts: [
      trendChart("bytes", flagged),
      trendChart("edges", null),
      trendChart("files", null),
      trendChart("cycles", null),
    ],
    jumps: jumpTable(jumps, {
      first: 10,
      flagged: FLAGGED_JUMPS,
      empty: "No edit of a file's includes made it reach more files.",
    }),
    savings: jumpTable(savings, { first: 3, flagged: 0, empty: "None." }),
    includes: costlyTable(overview.costly),
    grew: headerTable(headers.filter((header) => growthOf(header) > 0)),
    shrank: headerTable(headers.filter((header) => growthOf(header) < 0).reverse()),
    cycles:
      cycles.length > 0
        ? entries(cycles, cycleEntry, { first: 5 })
        : element("p", { class: "faint" }, "There are no cycles."),
    violations: violationList(overview),
  });
  return { title: "Overview", content, target: parameters.get("at") };
}
