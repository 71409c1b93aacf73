// The overview's first screen: how the weight moved, and the commits that moved it most.
"use strict";
/* exported comparedPoint, periodLabel, verdict, leadingCommits */

const LEADING_COMMITS = 3;

/**
 * The point that the last is compared with: a year before it, or else the first. There is none if
 * the project was still empty then, as all that it has would count as growth.
 * @returns {Point | undefined}
 */
function comparedPoint() {
  const { trend, baseline } = report.overview;
  const [point, last] = [trend[baseline], trend[trend.length - 1]];
  const wasEmpty = last.units > 0 ? point.units === 0 : point.files === 0;
  return point === last || wasEmpty ? undefined : point;
}

/** When the change since the compared point came about. */
function periodLabel() {
  const { trend, baseline, isLastYear } = report.overview;
  return isLastYear ? "in a year" : `since ${dayOf(trend[baseline].commit)}`;
}

/**
 * @param {Point | undefined} earlier
 * @param {Point} last
 */
function headline(earlier, last) {
  if (!earlier) return `A full build compiles ${formatBytes(last.weight)} of code.`;
  const growth = last.weight - earlier.weight;
  const when = report.overview.isLastYear
    ? `in the year to ${dayOf(last.commit)}`
    : `from ${dayOf(earlier.commit)} to ${dayOf(last.commit)}`;
  if (growth === 0) return `A full build got neither heavier nor lighter ${when}.`;
  const amount = shareOf(growth, earlier.weight) || formatBytes(growth);
  return [
    "A full build got ",
    growthLabel(growth, `${amount} ${growth > 0 ? "heavier" : "lighter"}`),
    ` ${when}.`,
  ];
}

/**
 * @param {Point | undefined} earlier
 * @param {Point} last
 */
function verdict(earlier, last) {
  const { toolchain, unweighed } = report.overview;
  const size = (/** @type {Point} */ { weight }) =>
    element("span", { class: "nowrap" }, formatBytes(weight));
  return [
    element("span", { class: "sentence" }, headline(earlier, last)),
    element(
      "small",
      {},
      "Its ",
      element("dfn", {}, "weight"),
      " is all the code that the compiler reads, with each header counted once for every source file (",
      element("dfn", {}, "unit"),
      ") that includes it. ",
      earlier &&
        earlier.weight !== last.weight &&
        ["It went from ", size(earlier), " to ", size(last), ". "],
      element(
        "span",
        { class: "faint" },
        `Estimated for ${toolchain}`,
        unweighed.length > 0 && [
          ", without ",
          element(
            "a",
            linkWithin({ at: "unweighed" }),
            `${counted(unweighed.length, "outside header")} of unknown size`,
          ),
        ],
        ".",
      ),
    ),
  ];
}

/** @param {Step} step */
function leadingCommit(step) {
  const origin = originOf(step);
  const [id, , , subject] = report.commits[origin];
  const { trend, baseline } = report.overview;
  // One that was written before the compared point would seem not to belong here.
  const landed = new Date(trend[pointOf(step.commit)].time * 1000).toJSON()?.slice(0, 10);
  const start = dayOf(trend[baseline].commit);
  const isLate = dayOf(origin) < start && landed >= start;
  return element(
    "li",
    { class: "card" },
    element(
      "div",
      { class: "headline" },
      growthLabel(step.weight),
      " ",
      element("a", { href: commitRoute(origin), title: subject }, subject || id),
    ),
    element(
      "span",
      { class: "detail" },
      commitLine(origin),
      isLate && ["; ", element("span", { class: "nowrap" }, `landed ${landed}`)],
    ),
    element(
      "span",
      { class: "cause" },
      step.units !== undefined &&
        Math.abs(step.existing) < Math.abs(step.weight) / 2 &&
        `${step.weight > 0 ? "Added" : "Deleted"} ${counted(step.units, "source file")}. `,
      stepCause(step, shortFileLink),
      stepDoubts(step, 1),
    ),
  );
}

/**
 * The largest steps since the compared point that went the way of the verdict. If the weight
 * stands where it stood, they are the largest rises of the whole range.
 * @param {Point | undefined} earlier
 * @param {Point} last
 * @returns {Content} null if no commit changed the weight
 */
function leadingCommits(earlier, last) {
  const { trend, steps, baseline } = report.overview;
  const growth = earlier ? last.weight - earlier.weight : 0;
  const since = new Set(trend.slice(baseline + 1).map(({ commit }) => commit));
  since.delete(trend[baseline].commit);
  const leading = (growth < 0 ? [...steps].reverse() : steps)
    .filter(({ weight }) => (growth < 0 ? weight < 0 : weight > 0))
    .filter(({ commit }) => growth === 0 || since.has(commit))
    .slice(0, LEADING_COMMITS);
  if (leading.length === 0) return null;
  const sum = leading.reduce((total, { weight }) => total + weight, 0);
  const who = ["The commit", "The two commits", "The three commits"][leading.length - 1];
  const parts = `${signed(sum, formatBytes)}; all others ${signed(growth - sum, formatBytes)}`;
  return [
    element(
      "h2",
      {},
      growth === 0 ? `${who} that ever added most` : `${who} behind it`,
      " ",
      growth !== 0 && growth !== sum && element("small", { class: "faint" }, parts),
    ),
    element("ol", { class: "cards" }, leading.map(leadingCommit)),
  ];
}
