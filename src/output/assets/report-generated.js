// The committed graphs: their regenerations, and the way to their blame.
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
  const href = SERVED && !boundary ? `/+review/${id}` : page;
  // A deploy's subject is often just the id of its sources.
  const title = (subject || id).replace(/\b([0-9a-f]{12})[0-9a-f]{28}\b/g, "$1");
  return [
    element(href ? "a" : "span", { class: "subject", href }, title),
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

/** @param {Parts["generated"]} generated */
function regenerationNotes({ regenerations, total }) {
  const share = `the newest ${formatCount(regenerations.length)} of ${formatCount(total)} regenerations`;
  const unwritten = regenerations.filter((row) => isReal(row) && !row.page).length;
  if (SERVED)
    return regenerations.length < total && note(`So far, these are ${share}. The rest are coming.`);
  return [
    regenerations.length < total &&
      note(`These are ${share}. A report on a range shows older ones.`),
    unwritten > 0 &&
      note(
        `To keep the report small, ${counted(unwritten, "older regeneration has", "older regenerations have")} no page. `,
        element("code", {}, "graphblame review COMMIT --format html"),
        " writes one.",
      ),
  ];
}

/** @param {Parts["generated"]} generated */
function regenerationCards({ regenerations, noise_percent: noisePercent }) {
  const differing = graphsWith(regenerations, "noise", "changed", "added", "removed", "unknown");
  const changes = regenerations.reduce((sum, row) => sum + row.changes, 0);
  return [
    card(
      formatCount(regenerations.length),
      regenerations.length === 1 ? "regeneration" : "regenerations",
      `${formatCount(regenerations.filter(isReal).length)} with real changes`,
    ),
    card(
      formatPercent(noisePercent),
      "noise",
      `of ${counted(differing, "graph that differs", "graphs that differ")}`,
    ),
    card(formatCount(changes), changes === 1 ? "real change" : "real changes", "each counted once"),
  ];
}

/** @param {Parts["generated"]} generated */
function wayToBlame({ blame, sites }) {
  if (blame)
    return [
      element("a", { href: blame.page }, "Blame pages"),
      ` show who last changed each line, and its meaning, in ${blame.files < blame.total ? `${formatCount(blame.files)} of ` : ""}${counted(blame.total, "graph file")}.`,
    ];
  if (!sites?.folders.length) return "";
  const [id] = report.commits[sites.commit];
  const links = sites.folders.map((folder) =>
    element(
      "a",
      { href: serverAddress("/+site/", id, folder && `${folder}/`) },
      folder || "open it",
    ),
  );
  const files = serverAddress("/+/", id, links.length > 1 ? "" : sites.folders[0]);
  return [
    "The newest documentation has blame inside its graphs: ",
    links.flatMap((link, index) => [index > 0 && ", ", link]),
    ". Each of its ",
    element("a", { href: files }, "files"),
    " has a blame page.",
  ];
}

/** @type {Parts["generated"] | undefined} A server reviews the regenerations in pieces. */
let reviewed;

async function reviewMore() {
  const more = await load("generated", (reviewed?.regenerations.length ?? 0) + 1);
  if (more.regenerations.length >= (reviewed?.regenerations.length ?? 0)) reviewed = more;
  return reviewed ?? more;
}

/** @type {View} */
async function regenerationsView(parameters) {
  const onlyReal = parameters.get("show") === "real";
  let generated = SERVED ? (reviewed ?? (await reviewMore())) : await load("generated");
  const isWhole = () => generated.regenerations.length === generated.total;
  const figures = () => ({
    notes: regenerationNotes(generated),
    cards: regenerationCards(generated),
  });
  const list = () =>
    regenerationTable(generated.regenerations.filter((row) => !onlyReal || isReal(row)));
  const content = template("regenerations", {
    title: titled("Committed graphs"),
    ...figures(),
    blame: wayToBlame(generated),
    tabs: tabs([
      ["All", route("regenerations"), !onlyReal],
      ["With real changes", route("regenerations", { show: "real" }), onlyReal],
    ]),
    list: list(),
  });
  const showRest = async () => {
    while (!isWhole()) {
      generated = await reviewMore();
      if (!content.isConnected) return;
      fill(content, figures());
      // A list that is being used stays still until the end.
      if (isWhole() || !find(content, "[data-slot=list]").matches(":hover, :focus-within"))
        fill(content, { list: list() });
    }
  };
  if (SERVED) showRest().catch((error) => fill(content, { notes: note(error.message) }));
  return { title: "Committed graphs", content };
}
