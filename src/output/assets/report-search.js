// Finding a file.
"use strict";
/* exported filesView, presentGraph */

/** @typedef {{edge: Edge, cost: number}} Include */
/**
 * @typedef {{facts: Map<Name, FileFacts>, leaving: Map<Name, Include[]>, entering: Map<Name,
 *   Include[]>, rebuilds: Map<Name, Rebuild>}} Graph
 */

/** @type {Promise<Graph> | undefined} */
let graphAtTip;

function presentGraph() {
  graphAtTip ??= load("files").then(({ files, edges, costs, rebuilds }) => {
    const includes = edges.map((edge, index) => ({ edge, cost: costs[index] }));
    return {
      facts: new Map(files.map((file) => [file.name, file])),
      rebuilds: new Map(rebuilds.map((rebuild) => [rebuild.file, rebuild])),
      leaving: groupBy(includes, ({ edge }) => edge[0]),
      entering: groupBy(includes, ({ edge }) => edge[1]),
    };
  });
  return graphAtTip;
}

/**
 * Lower is better: the whole name, its start, a part of it, a part of the path.
 * @param {string} path in lower case
 * @param {string} word
 */
function matchRank(path, word) {
  const name = baseName(path).replace(/^<|>$/g, "");
  const tests = [
    path === word,
    name === word,
    name.startsWith(`${word}.`),
    name.startsWith(word),
    name.includes(word),
    true,
  ];
  return tests.indexOf(true);
}

/**
 * The files that came and went in the range, and are not there now.
 * @param {Graph} graph
 */
async function formerFiles({ facts }) {
  const changes = await load("history");
  const names = changes.flatMap(({ removed, renamed }) =>
    [...removed, ...renamed].flatMap(([from, to]) => [from, to]),
  );
  return [...new Set(names)].filter((name) => !facts.has(name));
}

/** @type {View} */
async function filesView(parameters) {
  const words = (parameters.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const graph = await presentGraph();
  const names = [...graph.facts.keys(), ...(words.length > 0 ? await formerFiles(graph) : [])];
  const found = names
    .map((name) => ({ name, path: report.names[name].toLowerCase(), facts: graph.facts.get(name) }))
    .filter(({ path, facts }) =>
      words.length > 0 ? words.every((word) => path.includes(word)) : !facts?.external,
    )
    .map(({ name, path, facts }) => ({
      name,
      facts,
      rank: (facts ? 0 : 10) + (words.length > 0 ? matchRank(path, words[words.length - 1]) : 0),
      weight: facts?.weight ?? 0,
      rebuilt: graph.rebuilds.get(name)?.weight ?? 0,
    }))
    .sort((a, b) => a.rank - b.rank || b.rebuilt - a.rebuilt || b.weight - a.weight);
  const content = template("files", {
    summary:
      words.length > 0
        ? `${counted(found.length, "file matches", "files match")} \u201c${parameters.get("q")}\u201d.`
        : `${counted(found.length, "file")}. A file's weight is what the compiler would read for it alone. Its rebuild cost is the weight that its changes had recompiled.`,
    results: table(
      found,
      [
        fileColumn(
          "File",
          ({ name }) => name,
          ({ facts }) => [
            " ",
            !facts && badge("gone or renamed"),
            facts?.external && badge("external"),
          ],
        ),
        {
          title: "Weight",
          number: true,
          key: ({ facts }) => facts?.weight,
          cell: ({ facts }) => weightLabel(facts),
        },
        countColumn("Units", ({ facts }) => facts?.sources),
        countColumn(
          "Rebuild cost",
          ({ rebuilt }) => rebuilt,
          (rebuilt) => rebuilt > 0 && formatBytes(rebuilt),
        ),
      ],
      {
        name: "files",
        order: words.length > 0 ? "" : "-rebuild-cost",
        first: 30,
        empty: "Try a part of the name or of the path.",
      },
    ),
  });
  return { title: "Files", content };
}
