// How a weight, a change of it, and what is behind the change are worded.
"use strict";
/* exported shareOf, weightMove, weightLabel, growthLabel, originOf, stepCause, stepDoubts, unitsRemark */

/**
 * @param {number} part
 * @param {number} whole
 */
function shareOf(part, whole) {
  if (whole === 0) return "";
  const share = (100 * Math.abs(part)) / whole;
  if (share < 0.005) return part === 0 ? "0%" : "<0.01%";
  return `${share.toFixed(share < 0.095 ? 2 : share < 9.95 ? 1 : 0)}%`;
}

/**
 * @param {number} growth
 * @param {string} [text]
 */
function growthLabel(growth, text = signed(growth, formatBytes)) {
  return element("strong", { class: growth > 0 ? "removed" : "added" }, text);
}

/**
 * "rose 1.0 MB (10%) to 11.0 MB"
 * @param {number} before
 * @param {number} after
 */
function weightMove(before, after) {
  const growth = after - before;
  if (growth === 0) return [`stayed at ${formatBytes(after)}`];
  return [
    growthLabel(growth, `${growth > 0 ? "rose" : "fell"} ${formatBytes(Math.abs(growth))}`),
    `${before > 0 ? ` (${shareOf(growth, before)})` : ""} to ${formatBytes(after)}`,
  ];
}

/** @param {FileFacts | undefined} facts */
function weightLabel(facts) {
  if (!facts) return "";
  if (facts.weight !== null) return formatBytes(facts.weight);
  return element("span", { class: "faint" }, facts.external ? "unweighed" : "unknown");
}

/**
 * A merge stands back behind the commit of its branch that did most.
 * @param {Step} step
 */
function originOf({ commit, weight, include, explained }) {
  const didMost = Math.abs(explained) > Math.abs(weight) / 2;
  return include && include[3] !== NONE && didMost ? include[3] : commit;
}

/** @param {Step} step */
function unitsRemark({ weight, units }) {
  return units !== undefined && counted(units, weight > 0 ? "new unit" : "deleted unit");
}

/**
 * @param {Step} step
 * @param {(name: Name) => HTMLElement} [link] to a file
 */
function stepCause(step, link = fileLink) {
  const { commit, weight, include, edited, alike, explained } = step;
  const origin = include?.[3] ?? NONE;
  const cause = include
    ? [
        link(include[0]),
        `:${include[2]} ${weight > 0 ? "now" : "no longer"} ${include[6] ?? "include"}s `,
        link(include[1]),
        edgeBadges(include[5]),
      ]
    : edited !== undefined && [link(edited), weight > 0 ? " grew" : " shrank"];
  const isPart = explained !== 0 && Math.abs(explained) < Math.abs(weight) * 0.75;
  return (
    cause &&
    element(
      "span",
      {},
      cause,
      element(
        "span",
        { class: "faint" },
        alike !== undefined && `; likewise in ${counted(alike, "more file")}`,
        isPart && ` (${shareOf(explained, Math.abs(weight))} of the change)`,
        ![NONE, commit, originOf(step)].includes(origin) && [", by ", commitLink(origin)],
      ),
    )
  );
}

/**
 * What has no weight, and may undo the change.
 * @param {Step} step
 * @param {number} most names to show
 */
function stepDoubts({ weight, swapped, unread }, most) {
  const doubt = (/** @type {Content[]} */ ...content) =>
    element("span", { class: "detail notice" }, ...content);
  return [
    swapped &&
      doubt(
        `It may be less: ${weight > 0 ? "fewer" : "more"} files now read `,
        swapped.slice(0, most).map((name, index) => [index > 0 && ", ", fileLink(name)]),
        swapped.length > most && ` and ${formatCount(swapped.length - most)} more`,
        ", of unknown size.",
      ),
    unread !== undefined &&
      doubt(fileLink(unread), " cannot be read on one side, and has no weight there."),
  ];
}
