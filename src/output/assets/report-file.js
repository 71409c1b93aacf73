// One file: what it includes, what includes it, and how that came about.
"use strict";
/* exported fileView */

/** @typedef {{graph: Graph, backward: boolean}} Direction */

/**
 * @param {Direction} direction
 * @param {Name} name
 */
function includesOf({ graph, backward }, name) {
  return (backward ? graph.entering : graph.leaving).get(name) ?? [];
}

/**
 * A row of the tree, which opens into the rows below it.
 * @param {Direction} direction
 * @param {Include} include
 * @param {Name[]} above
 * @returns {HTMLElement}
 */
function treeRow(direction, { edge, cost }, above) {
  const name = edge[direction.backward ? 0 : 1];
  const closesCycle = above.includes(name);
  const below = closesCycle ? [] : includesOf(direction, name);
  const toggle =
    below.length > 0
      ? element(
          "button",
          {
            type: "button",
            class: "toggle",
            "aria-expanded": "false",
            "aria-label": `Follow ${report.names[name]}`,
          },
          "+",
        )
      : element("span", { class: "toggle" });
  const label = element(
    "span",
    {},
    fileLink(name),
    edgeBadges(edge[5], edge[6]),
    " ",
    edge[4] && badge("conditional"),
    closesCycle && badge("cycle", "notice"),
  );
  const row = element(
    "tr",
    { style: `--depth: ${above.length - 1}`, "data-depth": above.length },
    element("td", {}, element("div", { class: "branch" }, toggle, label)),
    element("td", { class: "number", "data-label": "Line" }, String(edge[2])),
    element(
      "td",
      { class: "number", "data-label": "Weight" },
      weightLabel(direction.graph.facts.get(name)),
    ),
    element(
      "td",
      { class: "number", "data-label": "Costs the project" },
      cost > 0 && formatBytes(cost),
    ),
    element("td", {}, commitLine(edge[3])),
  );
  if (below.length === 0) return row;
  toggle.addEventListener("click", () => {
    const opens = toggle.getAttribute("aria-expanded") === "false";
    toggle.setAttribute("aria-expanded", String(opens));
    toggle.textContent = opens ? "\u2212" : "+";
    while (Number(row.nextElementSibling?.getAttribute("data-depth")) > above.length)
      row.nextElementSibling?.remove();
    if (opens) row.after(...below.map((next) => treeRow(direction, next, [...above, name])));
  });
  return row;
}

/**
 * @param {Direction} direction
 * @param {Name} name
 */
function includeTree(direction, name) {
  const includes = [...includesOf(direction, name)];
  if (includes.length === 0)
    return element(
      "p",
      { class: "faint" },
      direction.backward ? "Nothing includes it." : "It includes nothing.",
    );
  if (direction.backward) includes.sort((a, b) => b.cost - a.cost);
  const body = element("tbody", {});
  const more = paged(body, includes, (include) => treeRow(direction, include, [name]), 50);
  const titles = [
    element("th", { scope: "col" }, direction.backward ? "Included by" : "Includes"),
    element("th", { scope: "col", class: "number" }, "Line"),
    element("th", { scope: "col", class: "number" }, "Weight"),
    element("th", { scope: "col", class: "number" }, "Costs the project"),
    element("th", { scope: "col" }, "Added by"),
  ];
  const head = element("thead", {}, element("tr", {}, titles));
  return element(
    "div",
    { class: "scroll" },
    element("table", { class: "data stacked tree" }, head, body),
    more,
    element(
      "p",
      { class: "faint" },
      "A file's weight is what the compiler would get for it alone. An include costs the project the weight that units read only through it.",
    ),
  );
}

/**
 * @param {Direction} direction
 * @param {Name} name
 */
async function includePicture(direction, name) {
  const show = direction.backward ? "included-by" : "includes";
  const far = direction.backward ? 0 : 1;
  const neighbours = (/** @type {Name} */ node) =>
    includesOf(direction, node)
      .map(({ edge }) => edge[far])
      .filter((other) => !direction.graph.facts.get(other)?.external);
  const laidOut = await loadDrawing(show, report.names[name]);
  const drawing = laidOut ?? sketchTree(name, neighbours, direction.backward);
  if (drawing.boxes.length < 2) return "";
  for (const { name: node, partial, part } of drawing.boxes) {
    const path = report.names[node];
    setLook(part, {
      classes: ["box", node === name && "subject", partial && "partial"],
      href: route("file", { path, show }),
      tooltip: path,
    });
  }
  let hasGuess = false;
  for (const { tail, head, part } of drawing.arrows) {
    const include = includesOf(direction, tail).find(({ edge }) => edge[far] === head);
    if (!include) continue;
    const [from, to, , commit, , guessed = false, relation = "include"] = include.edge;
    const marks = (relation === "include" ? "" : ` (${relation})`) + (guessed ? " (guessed)" : "");
    hasGuess ||= guessed;
    const [, author, day, subject] = report.commits[commit] ?? [];
    const tooltip = `${report.names[from]} \u2192 ${report.names[to]}${marks}\n${commit === NONE ? "unknown commit" : `${day} ${author}: ${subject}`}`;
    setLook(part, {
      classes: ["arrow", "quiet", guessed && "guessed"],
      href: commit === NONE ? null : commitRoute(commit),
      tooltip,
    });
    if (relation !== "include") find(part, "text").textContent = relation;
    // The table below offers the same links to the keyboard.
    part.setAttribute("tabindex", "-1");
  }
  const cut =
    drawing.boxes.some(({ partial }) => partial) &&
    " A thick border means more than is drawn; the table has all.";
  const caption = element(
    "figcaption",
    {},
    `Repository files only${laidOut ? "" : ", each by its shortest route"}. An arrow opens the commit that added it.`,
    hasGuess && " A hollow arrow is a guess among several files.",
    cut,
  );
  return element(
    "figure",
    { class: "drawing" },
    element("div", { class: "scroll" }, drawing.svg),
    caption,
  );
}

/**
 * The changes that touch the file, newest first, following it back through renames.
 * @param {Change[]} history
 * @param {Name} name
 */
function historyOf(history, name) {
  const names = new Set([name]);
  const causes = groupBy(report.overview.steps, originOf);
  const touches = (/** @type {Edge} */ [from, to]) => names.has(from) || names.has(to);
  return history.flatMap(({ commit, merged, added, removed, renamed }) => {
    if (merged) return [];
    const renames = renamed.filter(([from, to]) => names.has(to) || from === name);
    for (const [from] of renames) names.add(from);
    const edges = [
      ...added.filter(touches).map((edge) => ({ edge, isAdded: true, isOwn: names.has(edge[0]) })),
      ...removed
        .filter(touches)
        .map((edge) => ({ edge, isAdded: false, isOwn: names.has(edge[0]) })),
    ];
    if (edges.length + renames.length === 0) return [];
    const step = causes.get(commit)?.find(({ include }) => include && names.has(include[0]));
    return [{ commit, renames, edges, step }];
  });
}

/**
 * @param {ReturnType<typeof historyOf>} changes
 * @param {boolean} own the file's includes, or else its includers
 */
function historyList(changes, own) {
  const shown = changes
    .map((change) => ({ ...change, edges: change.edges.filter(({ isOwn }) => isOwn === own) }))
    .filter(({ edges, renames }) => edges.length > 0 || (own && renames.length > 0));
  if (shown.length === 0) return element("p", { class: "faint" }, "No change in this range.");
  return entries(
    shown,
    ({ commit, renames, edges, step }) => [
      commitLine(commit),
      own &&
        step && [
          " ",
          badge(`project ${signed(step.weight, formatBytes)}`, step.weight > 0 ? "removed" : "added"),
        ],
      element("span", { class: "detail" }, report.commits[commit][3]),
      own &&
        entries(renames, ([from, to]) => [fileLink(from), " became ", fileLink(to)], {
          nested: true,
        }),
      entries(
        edges,
        ({ edge, isAdded }) =>
          changeLine(isAdded, [fileLink(edge[own ? 1 : 0]), edgeBadges(edge[5], edge[6])]),
        { nested: true, first: 8 },
      ),
    ],
    { first: 20 },
  );
}

/** @param {Name} name */
async function fileHistory(name) {
  const changes = historyOf(await load("history"), name);
  return element(
    "div",
    { class: "side-by-side" },
    element("div", {}, element("h2", {}, "What it includes"), historyList(changes, true)),
    element("div", {}, element("h2", {}, "What includes it"), historyList(changes, false)),
  );
}

/** @param {Name} name of a file that is not there now */
async function fateOf(name) {
  let now = name;
  for (const { renamed } of [...(await load("history"))].reverse()) {
    now = renamed.find(([from]) => from === now)?.[1] ?? now;
  }
  return now === name
    ? note("This file is not in the include graph at the end of the range.")
    : note("This file became ", fileLink(now), ".");
}

/**
 * @param {FileFacts} facts
 * @param {Rebuild | undefined} rebuild
 */
function fileCards({ external, unit, code, weight, sources }, rebuild) {
  const { toolchain } = report.overview;
  return [
    weight === null
      ? card("Unknown", "weight", external && `not in the profile of ${toolchain}`)
      : card(
          formatBytes(weight),
          "weight",
          external ? `in ${toolchain}` : `${formatBytes(code)} of it is its own code`,
        ),
    (!unit || sources > 1) &&
      card(
        formatCount(sources),
        sources === 1 ? "translation unit" : "translation units",
        sources === 1 ? "that reads it" : "that read it",
      ),
    !unit &&
      !external &&
      card(
        formatBytes(rebuild?.weight ?? 0),
        "rebuild cost",
        rebuild ? `recompiled by its ${counted(rebuild.changes, "change")}` : "it was not changed",
      ),
  ];
}

/** @param {string} path */
function filePlace(path) {
  const { fileUrl } = report.overview;
  const directory = directoryOf(path);
  const encoded = path.split("/").map(encodeURIComponent).join("/");
  return [
    "In ",
    element(
      "a",
      { href: route("directories", { in: directory }) },
      directory === "." ? "the root" : directory,
    ),
    fileUrl && [
      " \u00b7 ",
      element("a", { href: fileUrl.replace(/PATH(?!.*PATH)/, () => encoded) }, "the source"),
    ],
  ];
}

/** @type {View} */
async function fileView(parameters) {
  const path = parameters.get("path") ?? "";
  const name = report.names.indexOf(path);
  if (name === NONE) throw new Error(`This report has no file ${path}.`);
  const graph = await presentGraph();
  const facts = graph.facts.get(name);
  /** @type {Map<string, string>} */
  const choices = new Map();
  if (facts && !facts.external)
    choices.set("includes", `Includes (${formatCount(graph.leaving.get(name)?.length ?? 0)})`);
  if (facts)
    choices.set(
      "included-by",
      `Included by (${formatCount(graph.entering.get(name)?.length ?? 0)})`,
    );
  choices.set("history", "History");
  const show = [parameters.get("show") ?? "", ...choices.keys()].find((choice) =>
    choices.has(choice),
  );
  const direction = { graph, backward: show === "included-by" };
  const content = template("file", {
    name: baseName(path),
    place: !facts ? path : facts.external ? "Outside the repository" : filePlace(path),
    notes: [
      !facts && (await fateOf(name)),
      report.overview.unread.includes(name) &&
        note("This file was not read, so its includes are unknown."),
    ],
    cards: facts ? fileCards(facts, graph.rebuilds.get(name)) : "",
    tabs: tabs(
      [...choices].map(([choice, label]) => [
        label,
        route("file", { path, show: choice }),
        choice === show,
      ]),
    ),
    content:
      show === "history"
        ? await fileHistory(name)
        : [await includePicture(direction, name), includeTree(direction, name)],
  });
  return { title: baseName(path), content };
}
