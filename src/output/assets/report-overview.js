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
    cell: ({ weight }) => [format(weight), meter(weight / items[0].weight)],
  };
}

/** @returns {Column<{weight: number}>} */
function shareColumn() {
  const total = report.overview.trend.at(-1)?.weight ?? 0;
  return { title: "Share", number: true, cell: ({ weight }) => shareOf(weight, total) };
}

/**
 * @param {Step[]} steps
 * @param {Map<Step, string>} flags
 * @param {{first: number, empty: string}} options
 */
function stepTable(steps, flags, options) {
  const flagOf = (/** @type {Step} */ step) =>
    flags.has(step) &&
    element("span", { class: `rank ${step.weight > 0 ? "removed" : "added"}` }, flags.get(step));
  return table(
    steps,
    [
      { title: "Flag", number: true, cell: flagOf },
      weightColumn("Weight", steps, growthLabel),
      shareColumn(),
      { title: "On existing units", number: true, cell: existingCell },
      { title: "Commit", cell: stepCommitCell },
      { title: "Cause", cell: (step) => [stepCause(step), stepDoubts(step, 1)] },
    ],
    options,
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
  if (cure.verdict === "used") return element("span", { class: "faint" }, "used");
  return [
    cure.verdict === "remove" ? badge("can go", "added") : badge("left alone", "notice"),
    chain.length > 0 && [" ", fileLink(cure.edge[0]), `:${cure.edge[2]}`],
    element("span", { class: "detail" }, cure.detail.trim()),
  ];
}

/** @param {Overview["costly"]} costly */
function costlyTable(costly) {
  return table(costly, [
    weightColumn("Weight", costly),
    shareColumn(),
    { title: "Units", number: true, cell: ({ units }) => formatCount(units) },
    { title: "Include", cell: chainCell },
    { title: "Can it go?", cell: cureCell },
    { title: "Added by", cell: ({ edge }) => commitCell(edge[3]) },
  ]);
}

/** @param {Rebuild[]} rebuilds */
function rebuildTable(rebuilds) {
  return table(
    rebuilds.filter(({ weight }) => weight > 0),
    [
      { title: "Header", cell: ({ file }) => fileLink(file) },
      { title: "Changes", number: true, cell: ({ changes }) => formatCount(changes) },
      weightColumn("Rebuild cost", rebuilds),
    ],
    { empty: "No header that a unit reads was changed." },
  );
}

/** @param {Overview["units"]} units */
function unitTable(units) {
  return table(units, [
    { title: "Unit", cell: ({ file }) => fileLink(file) },
    weightColumn("Weight", units),
  ]);
}

/** @param {Overview} overview */
function unweighedList({ unweighed, toolchain }) {
  const list = element("ul", { class: "names" });
  const more = paged(list, unweighed, (name) => element("li", {}, fileLink(name)), 20);
  const lead = element(
    "p",
    { class: "lead" },
    `Units read ${counted(unweighed.length, "outside header")} that the profile of ${toolchain} lacks, so the real weight is higher. `,
    element("code", {}, "graphblame calibrate"),
    " measures your own compiler and libraries.",
  );
  return [lead, list, more];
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
    releases.length > 0 && "Dotted lines are releases",
    releases.some((point) => !point.exact) &&
      " (one tagged on another branch stands where it forked, or at its date)",
    releases.length > 0 && ". ",
  ];
}

/** @param {Point} point */
function dayOf(point) {
  return report.commits[point.commit][2];
}

/**
 * @param {Point} first
 * @param {Point} last
 */
function verdict(first, last) {
  const { isLastYear, toolchain, unweighed } = report.overview;
  const when = isLastYear
    ? `In the year to ${dayOf(last)}`
    : `From ${dayOf(first)} to ${dayOf(last)}`;
  const before = first.units === last.units ? "" : `, ${formatCount(first.units)} before`;
  return [
    element("span", {}, `${when}, the weight `, weightMove(first.weight, last.weight), ". "),
    element(
      "span",
      {},
      "The mean weight of a unit ",
      weightMove(first.mean, last.mean),
      `; ${counted(last.units, "unit")}${before}. `,
    ),
    element(
      "small",
      { class: "faint" },
      `Weight is the bytes that the compiler gets after preprocessing, summed over the translation units, and estimated for ${toolchain}.`,
      unweighed.length > 0 && [
        " It leaves out ",
        element(
          "a",
          { href: route("overview", { at: "unweighed" }) },
          counted(unweighed.length, "unweighed header"),
        ),
        ".",
      ],
    ),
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
  const end = (/** @type {Point} */ point) => [commitLink(point.commit), ` (${dayOf(point)})`];
  if (length === 0)
    return [`${range}: no commit${dates ? ` ${dates}` : ""}. The figures are of `, end(last), "."];
  return [
    `${range}: ${counted(length, "commit")} along first parents, from `,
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
  const [baseline, last] = [trend[overview.baseline], trend[trend.length - 1]];
  const weighs = trend.some((point) => point.units > 0);
  const rises = steps.filter(({ weight }) => weight > 0);
  const savings = steps.filter(({ weight }) => weight < 0).reverse();
  const labels = chooseFlags(rises, savings);
  const flags = [...labels].map(([step, label]) => ({
    label,
    rose: step.weight > 0,
    point: trend.findIndex((point) => point.commit === step.commit),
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
  const content = template("overview", {
    title: titled("Dependencies"),
    range: rangeLine(overview),
    verdict: weighs ? verdict(baseline, last) : withoutUnits(),
    notes: overviewNotes(overview),
    cards: totalCards(
      last,
      baseline === last ? undefined : baseline,
      overview.isLastYear ? "in the year" : `since ${dayOf(baseline)}`,
    ),
    contents: Object.entries(sections).map(
      ([at, label]) => label && element("a", { href: route("overview", { at }) }, label),
    ),
    legend: chartLegend(trend, flags),
    charts: [trendChart(main, flags), lesser.map((measure) => trendChart(measure, null))],
    steps: weighs ? stepTable(rises, labels, { first: 8, empty: "No commit added weight." }) : null,
    savings: savings.length > 0 ? stepTable(savings, labels, { first: 3, empty: "" }) : null,
    includes: weighs ? costlyTable(overview.costly) : null,
    rebuilds: weighs ? rebuildTable(overview.rebuilds) : null,
    units: weighs ? unitTable(overview.units) : null,
    unweighed: unweighed.length > 0 ? unweighedList(overview) : null,
    cycles:
      cycles.length > 0
        ? entries(cycles, cycleEntry, { first: 5 })
        : element("p", { class: "faint" }, "There are no cycles."),
    violations: violationList(overview),
  });
  const title = overview.dates ? `Overview ${overview.dates}` : "Overview";
  return { title, content, target: parameters.get("at") };
}
