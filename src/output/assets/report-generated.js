// The committed graphs: their regenerations, and the way to the blame pages.
"use strict";
/* exported regenerationsView */

/**
 * @param {Regeneration[]} regenerations
 * @param {string[]} statuses
 */
function graphsWith(regenerations, ...statuses) {
  return regenerations
    .flatMap(({ totals }) => statuses.map((status) => totals[status]))
    .reduce((a, b) => a + b, 0);
}

/** @param {number | null} percent */
function formatPercent(percent) {
  return percent === null ? "\u2013" : `${percent}%`;
}

/** @param {Regeneration} regeneration */
function isReal(regeneration) {
  return regeneration.changes > 0 || graphsWith([regeneration], "changed", "added", "removed") > 0;
}

/** @param {Regeneration} regeneration */
function regenerationCell({ commit, tools, page }) {
  const [id, , day, subject, boundary] = report.commits[commit];
  return [
    element(page ? "a" : "span", { class: "subject", href: page }, subject || id),
    element(
      "span",
      { class: "detail" },
      element("code", {}, id.slice(0, 8)),
      ` ${day} `,
      authorLabel(commit),
    ),
    tools && element("span", { class: "detail notice" }, tools),
    boundary && badge("shallow boundary: changes unknown", "notice"),
  ];
}

/** @param {Regeneration[]} regenerations */
function regenerationTable(regenerations) {
  /** @type {(title: string, status: string) => Column<Regeneration>} */
  const total = (title, status) => ({
    title,
    number: true,
    key: ({ totals }) => totals[status],
    cell: ({ totals }) => totals[status] > 0 && formatCount(totals[status]),
  });
  return table(
    regenerations,
    [
      {
        title: "Regeneration",
        descending: true,
        key: (regeneration) => -regenerations.indexOf(regeneration),
        cell: regenerationCell,
      },
      {
        title: "Real changes",
        number: true,
        key: ({ changes }) => changes,
        cell: ({ changes }) => changes > 0 && element("strong", {}, formatCount(changes)),
      },
      {
        title: "Noise share",
        number: true,
        key: ({ noise_percent: percent }) => percent,
        cell: ({ noise_percent: percent }) => [
          formatPercent(percent),
          percent !== null && meter(percent / 100),
        ],
      },
      total("Noise", "noise"),
      total("Changed", "changed"),
      total("New", "added"),
      total("Gone", "removed"),
      total("Unknown", "unknown"),
    ],
    { name: "list", order: "-regeneration", first: 30 },
  );
}

/** @type {View} */
async function regenerationsView(parameters) {
  const { regenerations, total, blame, noise_percent: noisePercent } = await load("generated");
  const differing = graphsWith(regenerations, "noise", "changed", "added", "removed", "unknown");
  const real = regenerations.filter(isReal);
  const onlyReal = parameters.get("show") === "real";
  const unwritten = real.filter(({ page }) => !page).length;
  const content = template("regenerations", {
    title: titled("Committed graphs"),
    notes: [
      regenerations.length < total &&
        note(
          `These are the newest ${formatCount(regenerations.length)} of ${formatCount(total)} regenerations. A report on a range shows older ones.`,
        ),
      unwritten > 0 &&
        note(
          `To keep the report small, ${counted(unwritten, "older regeneration has", "older regenerations have")} no page. `,
          element("code", {}, "graphblame review COMMIT --format html"),
          " writes one.",
        ),
    ],
    cards: [
      card(
        formatCount(regenerations.length),
        regenerations.length === 1 ? "regeneration" : "regenerations",
        `${formatCount(real.length)} with real changes`,
      ),
      card(
        formatPercent(noisePercent),
        "noise",
        `of ${counted(differing, "graph that differs", "graphs that differ")}`,
      ),
      card(
        formatCount(regenerations.reduce((sum, { changes }) => sum + changes, 0)),
        "real changes",
        "each counted once",
      ),
    ],
    blame: blame
      ? [
          element("a", { href: blame.page }, "Blame pages"),
          ` show who last changed each line, and its meaning, in ${blame.files < blame.total ? `${formatCount(blame.files)} of ` : ""}${counted(blame.total, "graph file")}.`,
        ]
      : "",
    tabs: tabs([
      ["All", route("regenerations"), !onlyReal],
      ["With real changes", route("regenerations", { show: "real" }), onlyReal],
    ]),
    list: regenerationTable(onlyReal ? real : regenerations),
  });
  return { title: "Committed graphs", content };
}
