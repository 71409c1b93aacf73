// What one commit changed.
"use strict";
/* exported commitView */

/** @param {Change} change */
function changesByFile({ added, removed, renamed }) {
  const newNames = new Map(renamed);
  const all = [
    ...added.map((edge) => ({ file: edge[0], edge, isAdded: true })),
    ...removed.map((edge) => ({ file: newNames.get(edge[0]) ?? edge[0], edge, isAdded: false })),
  ];
  return entries(
    [...groupBy(all, ({ file }) => file)],
    ([file, edges], name) => [
      fileLink(file),
      entries(
        edges,
        ({ edge, isAdded }) =>
          changeLine(isAdded, [
            fileLink(edge[1]),
            edge[4] && " (conditional)",
            edgeBadges(edge[5], edge[6]),
          ]),
        { name, nested: true, first: 20 },
      ),
    ],
    { name: "edges", first: 30 },
  );
}

/**
 * @param {CommitRef} commit
 * @param {Change | undefined} change
 * @param {Point | undefined} point
 */
function commitNotes(commit, change, point) {
  if (report.commits[commit][4])
    return note("The shallow clone ends here, so what this commit changed is unknown.");
  if (change?.merged)
    return element("p", {}, "A merge: this is all that it brought to its first parent.");
  if (change) return "";
  if (point && point !== report.overview.trend[0])
    return element("p", {}, "This commit changed no dependency.");
  return note(
    "This commit's changes are not in the report: it lies outside the range, or changed no dependency.",
  );
}

/**
 * @param {Step} step
 * @param {CommitRef} commit the step's, or the one of a branch that added or removed its include
 */
function stepSummary(step, commit) {
  const { weight, existing } = step;
  const after = report.overview.trend[pointOf(step.commit)]?.weight ?? 0;
  const part =
    existing === weight ? "All of it" : existing === 0 ? "None of it" : signed(existing, formatBytes);
  const cause = stepCause(step);
  const origin = originOf(step);
  return element(
    "p",
    { class: "verdict" },
    element(
      "span",
      {},
      commit === step.commit ? "The" : ["With its merge ", commitLink(step.commit), ", the"],
      " project's weight ",
      weightMove(after - weight, after),
      ". ",
    ),
    element(
      "small",
      {},
      `${part} is in units that were already there`,
      step.units !== undefined && `; ${unitsRemark(step)}`,
      ". ",
      cause && [cause, ![commit, step.commit].includes(origin) && [", by ", commitLink(origin)], "."],
      stepDoubts(step, 8),
    ),
  );
}

/** @type {View} */
async function commitView(parameters) {
  const { trend, steps, commitUrl } = report.overview;
  const wanted = parameters.get("id") ?? "";
  const commit = findCommit(wanted);
  // The server has a page for every commit.
  if (commit === NONE && SERVED && /^[0-9a-f]+$/.test(wanted))
    return new Promise(() => location.replace(`/+/${wanted}`));
  if (commit === NONE)
    throw new Error(
      `This report has no commit ${wanted || "without an id"}. It has those of its range that changed a dependency or the weight, each by enough digits to tell it from the others.`,
    );
  const [id, , day, subject] = report.commits[commit];
  const own = (await load("history")).filter((entry) => entry.commit === commit);
  const change = own.find((entry) => entry.merged) ?? own.at(0);
  const index = pointOf(commit);
  const point = index === NONE ? undefined : trend[index];
  const step = steps.find((other) => other.commit === commit || other.include?.[3] === commit);
  const neighbour = (/** @type {Point | undefined} */ other, /** @type {string} */ label) =>
    point && other && element("a", { href: commitRoute(other.commit) }, label);
  // Releases that share a commit have a point each.
  const newer = trend.slice(index).find((other) => other.commit !== commit);
  const content = template("commit", {
    subject: subject || id,
    byline: [
      [element("code", {}, id.slice(0, 12)), ` \u00b7 ${day} \u00b7 `, authorLabel(commit)],
      point?.release && [" ", badge(`${point.exact ? "" : "near "}${point.release}`)],
      commitUrl && [
        " \u00b7 ",
        element("a", { href: commitUrl.replace("0".repeat(40), id) }, "the whole diff"),
      ],
    ],
    neighbours: [neighbour(trend[index - 1], "\u2190 Older"), neighbour(newer, "Newer \u2192")],
    notes: commitNotes(commit, change, point),
    cards: point ? totalCards(point, trend[index - 1], "in this commit") : "",
    step: step ? stepSummary(step, commit) : "",
    counts: [
      change?.added.length ? [" ", badge(`${formatCount(change.added.length)} added`, "added")] : "",
      change?.removed.length
        ? [" ", badge(`${formatCount(change.removed.length)} removed`, "removed")]
        : "",
    ],
    edges: change && change.added.length + change.removed.length > 0 ? changesByFile(change) : null,
    renames: change?.renamed.length
      ? entries(change.renamed, ([from, to]) => [fileLink(from), " became ", fileLink(to)], {
          name: "renames",
        })
      : null,
  });
  return { title: `${id.slice(0, 8)} ${subject}`, content };
}
