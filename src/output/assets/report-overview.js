// The first view: the trend, and what cost the most.
"use strict";
/* exported overviewView */

const FLAGGED_RISES = 5;
const SAVING_FLAGS = ["A", "B", "C"];

/**
 * The largest rises get numbers. The largest savings get letters, unless they would not be seen.
 * @param {Step[]} rises
 * @param {Step[]} savings
 * @returns {Map<Step, string>}
 */
function chooseFlags(rises, savings) {
  const flagged = rises.slice(0, FLAGGED_RISES);
  const least = (flagged.at(-1)?.weight ?? 0) / 2;
  const cliffs = savings.slice(0, SAVING_FLAGS.length).filter(({ weight }) => -weight >= least);
  return new Map([
    ...flagged.map((step, rank) => /** @type {const} */ ([step, String(rank + 1)])),
    ...cliffs.map((step, rank) => /** @type {const} */ ([step, SAVING_FLAGS[rank]])),
  ]);
}

/** @param {Step} step */
function stepCommitCell(step) {
  const origin = originOf(step);
  return [
    ...commitCell(origin),
    origin !== step.commit &&
      element("span", { class: "detail" }, "merged in ", commitLink(step.commit)),
  ];
}

/** @param {Step} step */
function existingCell(step) {
  const { weight, existing } = step;
  return [
    existing === weight ? "all" : existing === 0 ? "none" : signed(existing, formatBytes),
    step.units !== undefined && element("span", { class: "detail" }, unitsRemark(step)),
  ];
}

/**
 * @template {{weight: number}} Item
 * @param {string} title
 * @param {Item[]} items the largest first
 * @param {(weight: number) => Leaf} format
 * @returns {Column<Item>}
 */
function weightColumn(title, items, format = formatBytes) {
  return {
    title,
    number: true,
    key: ({ weight }) => Math.abs(weight),
    cell: ({ weight }) => [format(weight), meter(weight / items[0].weight)],
  };
}

/** @returns {Column<{weight: number}>} */
function shareColumn() {
  const total = report.overview.trend.at(-1)?.weight ?? 0;
  return {
    title: "Share",
    number: true,
    key: ({ weight }) => Math.abs(weight),
    cell: ({ weight }) => shareOf(weight, total),
  };
}

/**
 * @param {Step[]} steps
 * @param {Map<Step, string>} flags
 * @param {{name: string, first: number, empty: string}} options
 */
function stepTable(steps, flags, options) {
  const flagOf = (/** @type {Step} */ step) =>
    flags.has(step) &&
    element("span", { class: `rank ${step.weight > 0 ? "removed" : "added"}` }, flags.get(step));
  return table(
    steps,
    [
      {
        title: "Flag",
        number: true,
        descending: false,
        key: (step) => flags.get(step),
        cell: flagOf,
      },
      weightColumn("Weight", steps, growthLabel),
      shareColumn(),
      {
        title: "On existing units",
        number: true,
        key: ({ weight, existing }) => Math.sign(weight) * existing,
        cell: existingCell,
      },
      {
        title: "Commit",
        descending: true,
        key: (step) => commitKey(originOf(step), "day"),
        cell: stepCommitCell,
      },
      {
        title: "Cause",
        key: ({ include, edited }) => report.names[include?.[0] ?? edited ?? NONE],
        cell: (step) => [stepCause(step), stepDoubts(step, 1)],
      },
    ],
    { ...options, order: "-weight" },
  );
}

/** @param {Overview["costly"][number]} entry */
function chainCell({ edge, chain }) {
  return [
    fileLink(edge[0]),
    `:${edge[2]} ${edge[6] ?? "include"}s `,
    fileLink(edge[1]),
    edgeBadges(edge[5]),
    chain.length > 0 &&
      element(
        "span",
        { class: "detail" },
        chain.map((link) => [" \u2192\u00a0", fileLink(link[1]), edgeBadges(link[2], link[3])]),
      ),
  ];
}

/** @param {Overview["costly"][number]} entry */
function cureCell({ cure, chain }) {
  if (cure === null) return element("span", { class: "faint" }, "unknown");
  if (cure.verdict === "used") return element("span", { class: "faint" }, "no, it is used");
  return [
    cure.verdict === "remove" ? badge("can go", "added") : badge("left alone", "notice"),
    chain.length > 0 && [" ", fileLink(cure.edge[0]), `:${cure.edge[2]}`],
    element("span", { class: "detail" }, cure.detail.trim()),
  ];
}

/** @param {Overview["costly"]} costly */
function costlyTable(costly) {
  const verdicts = ["remove", "left-alone", "used"];
  return table(
    costly,
    [
      weightColumn("Weight", costly),
      shareColumn(),
      countColumn("Units", ({ units }) => units),
      { title: "Include", key: ({ edge }) => report.names[edge[0]], cell: chainCell },
      {
        title: "Can it go?",
        key: ({ cure }) => cure && verdicts.indexOf(cure.verdict),
        cell: cureCell,
      },
      {
        title: "Added by",
        key: ({ edge }) => commitKey(edge[3], "author"),
        cell: ({ edge }) => commitCell(edge[3]),
      },
    ],
    { name: "includes", order: "-weight" },
  );
}

/** @param {Rebuild[]} rebuilds */
function rebuildTable(rebuilds) {
  return table(
    rebuilds.filter(({ weight }) => weight > 0),
    [
      fileColumn("Header", ({ file }) => file),
      countColumn("Changes", ({ changes }) => changes),
      weightColumn("Rebuild cost", rebuilds),
    ],
    { name: "rebuilds", order: "-rebuild-cost", empty: "No header that a unit reads was changed." },
  );
}

/** @param {Overview["units"]} units */
function unitTable(units) {
  return table(units, [fileColumn("Unit", ({ file }) => file), weightColumn("Weight", units)], {
    name: "units",
    order: "-weight",
  });
}

/** @param {Overview} overview */
function unweighedList({ unweighed, toolchain }) {
  const list = element("ul", { class: "names" });
  const more = paged(list, unweighed, (name) => [element("li", {}, fileLink(name))], {
    name: "unweighed",
    first: 20,
  });
  const lead = element(
    "p",
    { class: "lead" },
    `Units read ${counted(unweighed.length, "outside header")} that the profile of ${toolchain} lacks, so the real weight is higher. `,
    element("code", {}, "graphblame calibrate"),
    " measures your own compiler and libraries.",
  );
  return [lead, list, more];
}

/**
 * @param {string} name
 * @param {Edge[]} edges
 */
function routeList(name, edges) {
  return entries(
    edges,
    (edge) => [includeLine(edge), " ", edge[3] !== NONE && commitLink(edge[3])],
    { name: `${name}.route`, nested: true },
  );
}

/**
 * @param {string} name
 * @param {string} summary
 * @param {Name[]} files
 */
function foldedFiles(name, summary, files) {
  return folded(name, summary, entries(files, fileLink, { name, nested: true, first: 30 }));
}

/**
 * @param {Overview["cycles"][number]} cycle
 * @param {string} name
 */
function cycleEntry({ files, loop }, name) {
  const tangled = files.length > loop.length;
  return [
    element("strong", {}, counted(files.length, "file")),
    tangled ? ", whose oldest loop was closed by " : ", closed by ",
    commitCell(loop[0][3]),
    routeList(name, loop),
    tangled && foldedFiles(name, "All the files that reach each other", files),
  ];
}

/**
 * @param {Violation} violation
 * @param {string} name
 */
function violationEntry({ rule, warning, file, message, edge, route: steps, also }, name) {
  return [
    [
      badge(warning ? "warning" : "error", warning ? "notice" : "removed"),
      " ",
      element("strong", {}, rule),
      ": ",
    ],
    [fileLink(file), edge[2] > 0 && `:${edge[2]}`, ` ${message}`, edgeBadges(edge[5])],
    element("span", { class: "detail" }, commitLine(edge[3])),
    steps.length > 0 && routeList(name, steps),
    also.length > 0 &&
      foldedFiles(name, `${counted(also.length, "more file")} for the same cause`, also),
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
      ? entries(violations, violationEntry, { name: "violations" })
      : element("p", { class: "faint" }, "All rules hold.");
  return [warnings.map((warning) => note(warning)), list];
}

/** @param {Overview} overview */
function overviewNotes({ trend, unread, doubts }) {
  return [
    doubts !== null && note(`Some includes could mean several files, which makes the figures less sure: ${doubts}.`),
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

/**
 * @param {Point[]} trend
 * @param {Flag[]} flags
 */
function chartLegend(trend, flags) {
  const releases = trend.filter((point) => point.release);
  const marks = [
    flags.some(({ rose }) => rose) && "Numbers mark the commits that added most. ",
    flags.some(({ rose }) => !rose) && "Letters mark those that saved most. ",
  ];
  return [
    marks,
    report.overview.isLastYear && "The last year is shaded. ",
    releases.length > 0 && "Dotted lines are releases",
    releases.some((point) => !point.exact) &&
      " (one tagged on another branch stands where it forked, or at its date)",
    releases.length > 0 && ". ",
  ];
}

function withoutUnits() {
  return element(
    "span",
    {},
    "There is no translation unit, so the project has no weight. ",
    element("a", { href: route("files") }, "Each header"),
    " has its own.",
  );
}

/** @param {Overview} overview */
function rangeLine({ range, length, dates, trend }) {
  const [first, last] = [trend[0], trend[trend.length - 1]];
  const end = (/** @type {Point} */ point) => [commitLink(point.commit), ` (${dayOf(point.commit)})`];
  if (length === 0)
    return [`${range}: no commit${dates ? ` ${dates}` : ""}. The figures are of `, end(last), "."];
  return [
    `${range}: ${counted(length, "commit")} on its main line, from `,
    end(first),
    " to ",
    end(last),
    ".",
  ];
}

/** @type {View} */
async function overviewView(parameters) {
  const { overview } = report;
  const { trend, steps, unweighed, cycles, violations } = overview;
  const [earlier, last] = [comparedPoint(), trend[trend.length - 1]];
  const weighs = trend.some((point) => point.units > 0);
  const rises = steps.filter(({ weight }) => weight > 0);
  const savings = steps.filter(({ weight }) => weight < 0).reverse();
  const labels = chooseFlags(rises, savings);
  const flags = [...labels].map(([step, label]) => ({
    label,
    rose: step.weight > 0,
    point: pointOf(step.commit),
  }));
  const sections = {
    steps: weighs && "Commits",
    savings: savings.length > 0 && "Savings",
    includes: weighs && "Costliest includes",
    rebuilds: weighs && "Rebuild cost",
    unweighed: unweighed.length > 0 && `Unweighed (${formatCount(unweighed.length)})`,
    cycles: `Cycles (${formatCount(cycles.length)})`,
    violations: `Rule violations${violations ? ` (${formatCount(violations.length)})` : ""}`,
  };
  /** @type {Measure[]} */
  const [main, ...lesser] = weighs
    ? ["weight", "mean", "units", "cycles"]
    : ["edges", "files", "cycles"];
  const wanted = parameters.get("point");
  const point = wanted === null ? trend.length - 1 : pointOf(findCommit(wanted));
  const charts = trendCharts([main, ...lesser], flags, point === NONE ? trend.length - 1 : point);
  const content = template("overview", {
    title: titled("Dependencies"),
    range: rangeLine(overview),
    wrong: point === NONE && wrongLink(`The charts have no commit ${wanted}.`),
    verdict: weighs ? verdict(earlier, last) : withoutUnits(),
    leading: weighs ? leadingCommits(earlier, last) : null,
    notes: overviewNotes(overview),
    cards: totalCards(last, earlier, periodLabel()),
    contents: Object.entries(sections).map(
      ([at, label]) => label && element("a", linkWithin({ at }), label),
    ),
    legend: chartLegend(trend, flags),
    charts,
    steps: weighs
      ? stepTable(rises, labels, { name: "steps", first: 8, empty: "No commit added weight." })
      : null,
    savings:
      savings.length > 0
        ? stepTable(savings, labels, { name: "savings", first: 3, empty: "" })
        : null,
    includes: weighs ? costlyTable(overview.costly) : null,
    rebuilds: weighs ? rebuildTable(overview.rebuilds) : null,
    units: weighs ? unitTable(overview.units) : null,
    unweighed: unweighed.length > 0 ? unweighedList(overview) : null,
    cycles:
      cycles.length > 0
        ? entries(cycles, cycleEntry, { name: "cycles", first: 5 })
        : element("p", { class: "faint" }, "There are no cycles."),
    violations: violationList(overview),
  });
  const title = overview.dates ? `Overview ${overview.dates}` : "Overview";
  const target = parameters.get("at");
  if (target !== null && ![...content.querySelectorAll("section")].some(({ id }) => id === target))
    fill(content, { wrong: wrongLink(`This overview has no section ${target}.`) });
  return { title, content, target };
}
