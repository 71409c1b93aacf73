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
 * @param {Direction} direction
 * @param {Name} root
 */
function includeTree(direction, root) {
  const { graph, backward } = direction;
  /** @typedef {Include & {file: Name, above: Name[]}} Row */
  /** @type {(above: Name[]) => Row[]} */
  const rowsBelow = (above) =>
    includesOf(direction, above[above.length - 1]).map((include) => ({
      ...include,
      file: include.edge[backward ? 0 : 1],
      above,
    }));
  const closesCycle = (/** @type {Row} */ { file, above }) => above.includes(file);
  const rows = rowsBelow([root]);
  const tree = table(
    rows,
    [
      fileColumn(
        backward ? "Included by" : "Includes",
        ({ file }) => file,
        (row) => [
          edgeBadges(row.edge[5], row.edge[6]),
          " ",
          row.edge[4] && badge("conditional"),
          closesCycle(row) && badge("cycle", "notice"),
        ],
      ),
      { ...countColumn("Line", (/** @type {Row} */ { edge }) => edge[2], String), descending: false },
      {
        title: "Weight",
        number: true,
        key: ({ file }) => graph.facts.get(file)?.weight,
        cell: ({ file }) => weightLabel(graph.facts.get(file)),
      },
      countColumn(
        "Costs the project",
        ({ cost }) => cost,
        (cost) => cost > 0 && formatBytes(cost),
      ),
      {
        title: "Added by",
        key: ({ edge }) => commitKey(edge[3], "author"),
        cell: ({ edge }) => commitLine(edge[3]),
      },
    ],
    {
      name: "tree",
      order: backward ? "-costs-the-project" : "line",
      first: 50,
      empty: backward ? "Nothing includes it." : "It includes nothing.",
      tree: {
        below: (row) => (closesCycle(row) ? [] : rowsBelow([...row.above, row.file])),
        name: ({ file, above }) =>
          [...above.slice(1), file].map((name) => report.names[name]).join("~"),
        label: ({ file }) => `Follow ${report.names[file]}`,
      },
    },
  );
  const legend = element(
    "p",
    { class: "faint" },
    "A file's weight is what the compiler would read for it alone. An include costs the project the weight that units read only through it.",
  );
  return element("div", {}, tree, rows.length > 0 && legend);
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
  const isWhole = recall("whole") !== null;
  const laidOut = await loadDrawing(show, report.names[name], isWhole);
  const drawing = laidOut ?? sketchTree(name, neighbours, direction.backward, isWhole);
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
  showLabels(drawing);
  const total = growTree(name, neighbours, Infinity).length;
  const extent = isWhole
    ? total > SKETCH.mostBoxes && [
        `All ${formatCount(total)} files. `,
        wholeLink(true, "Draw only the nearest"),
        ". ",
      ]
    : total > drawing.boxes.length && [
        `The nearest ${drawing.boxes.length} files; a thick border means more. `,
        wholeLink(false, `Draw all ${formatCount(total)}`),
        ". ",
      ];
  const caption = element(
    "figcaption",
    {},
    extent,
    `Repository files only${laidOut ? "" : ", each by its shortest route"}. An arrow opens the commit that added it.`,
    hasGuess && " A hollow arrow is a guess among several files.",
  );
  return drawingFigure(drawing, caption);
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
    ({ commit, renames, edges, step }, name) => [
      commitLine(commit),
      own &&
        step && [
          " ",
          badge(`project ${signed(step.weight, formatBytes)}`, step.weight > 0 ? "removed" : "added"),
        ],
      element("span", { class: "detail" }, report.commits[commit][3]),
      own &&
        entries(renames, ([from, to]) => [fileLink(from), " became ", fileLink(to)], {
          name: `${name}.renames`,
          nested: true,
        }),
      entries(
        edges,
        ({ edge, isAdded }) =>
          changeLine(isAdded, [fileLink(edge[own ? 1 : 0]), edgeBadges(edge[5], edge[6])]),
        { name, nested: true, first: 8 },
      ),
    ],
    { name: own ? "includes" : "includers", first: 20 },
  );
}

/** @param {Name} name */
async function fileHistory(name) {
  const changes = historyOf(await load("history"), name);
  return element(
    "div",
    { class: "side-by-side apart" },
    element("div", {}, element("h2", {}, "Changes in what it includes"), historyList(changes, true)),
    element("div", {}, element("h2", {}, "Changes in what includes it"), historyList(changes, false)),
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
  const { fileUrl, trend } = report.overview;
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
    serverLinks(
      { "/+blame/": "blame", "/+log/": "its commits", "/+graph/": "its whole graph" },
      report.commits[trend[trend.length - 1].commit][0],
      path,
    ).flatMap((link) => [" \u00b7 ", link]),
  ];
}

/** @type {View} */
async function fileView(parameters) {
  const path = parameters.get("path") ?? "";
  const name = report.names.indexOf(path);
  const graph = await presentGraph();
  const facts = graph.facts.get(name);
  // Directories have names too.
  const isDirectory = () => report.names.some((other) => other !== path && isWithin(other, path));
  if (name === NONE || (!facts && isDirectory()))
    throw new Error(`This report has no file ${path || "without a path"}.`);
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
      parameters.has("show") &&
        parameters.get("show") !== show &&
        wrongLink(`This file has no tab ${parameters.get("show")}.`),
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
  return { title: baseName(path), content, target: parameters.has("whole") ? "picture" : null };
}
