// The directory graph, with a slider over releases. Its layout holds all releases at once, so that
// nothing moves while the slider does.
"use strict";
/* exported directoriesView */

/**
 * @typedef {ReturnType<typeof rollUp> & {focus: string, stop: Stop, previous: Stop | undefined,
 *   snapshot: Snapshot, chosen: Link | undefined}} Scene
 */

/**
 * @param {boolean} now
 * @param {boolean} before
 * @returns {"added" | "removed" | "absent" | ""}
 */
function presence(now, before) {
  if (now) return before ? "" : "added";
  return before ? "removed" : "absent";
}

/** @param {Link | undefined} link */
function linkPresence(link) {
  return presence(Boolean(link?.now.length), Boolean(link?.before.length));
}

/**
 * Whether the dependency would not be there without its guesses.
 * @param {Link | undefined} link
 */
function isGuessed(link) {
  const includes = link?.now.length ? link.now : (link?.before ?? []);
  return includes.length > 0 && includes.every(([, , guessed]) => guessed);
}

/**
 * @param {Scene} scene
 * @param {Link} link
 */
function linkRoute({ focus, stop }, { from, to }) {
  return route("directories", { in: focus, at: stop.name, from, to });
}

/**
 * @param {Scene} scene
 * @param {string} box
 */
function boxName({ focus }, box) {
  if (box === ".") return "files in the root";
  return isWithin(focus, box) ? `files in ${box}` : box;
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 */
function showScene(scene, { boxes, arrows }) {
  const words = { added: " (new)", removed: " (gone)", absent: "", "": "" };
  const linked = new Set(scene.links.flatMap(({ from, to }) => [from, to]));
  for (const { name, part } of boxes) {
    const box = report.names[name];
    const inside = isWithin(box, scene.focus);
    const state =
      inside || linked.has(box)
        ? presence(scene.boxesNow.has(box), scene.boxesBefore.has(box))
        : "absent";
    const label = find(part, "text");
    label.dataset.name ??= label.textContent ?? "";
    label.textContent =
      { added: "+ ", removed: "\u2212 ", absent: "", "": "" }[state] + label.dataset.name;
    const href =
      box === scene.focus ? null : route("directories", { in: box, at: scene.stop.name });
    setLook(part, {
      classes: ["box", state || (inside ? "subject" : "outside")],
      href,
      tooltip: boxName(scene, box) + words[state],
    });
  }
  for (const { tail, head, part } of arrows) {
    const link = scene.linkOf(report.names[tail], report.names[head]);
    const state = linkPresence(link);
    const count = link?.now.length || link?.before.length || 0;
    const tooltip = `${report.names[tail]} \u2192 ${report.names[head]}: ${counted(count, "include")}${words[state]}${isGuessed(link) ? " (guessed)" : ""}`;
    setLook(part, {
      classes: ["arrow", state || "quiet", isGuessed(link) && "guessed"],
      href: link ? linkRoute(scene, link) : null,
      tooltip,
      current: link && link === scene.chosen,
    });
    part.style.setProperty("--weight", String((state ? 1.3 : 0.6) + Math.log10(count || 1) * 0.6));
    find(part, "text").textContent = state
      ? signed(state === "removed" ? -count : count)
      : formatCount(count);
  }
}

/** @param {Scene} scene */
function sceneSummary({ links, previous }) {
  const count = (/** @type {string} */ state) =>
    links.filter((link) => linkPresence(link) === state).length;
  const total = counted(links.length - count("removed"), "dependency", "dependencies");
  if (!previous) return `${total} between directories.`;
  const [came, went] = [count("added"), count("removed")];
  const changes =
    came + went === 0
      ? ["none came or went"]
      : [
          came > 0 && badge(`${came} new`, "added"),
          " ",
          went > 0 && badge(`${went} gone`, "removed"),
        ];
  return [`${total} between directories. Since ${previous.name}: `, changes];
}

/** @param {Scene} scene */
function linkTable(scene) {
  const change = (/** @type {Link} */ link) => link.now.length - link.before.length;
  const isNews = (/** @type {Link} */ link) => Number(linkPresence(link) !== "");
  const links = [...scene.links].sort(
    (a, b) => isNews(b) - isNews(a) || b.now.length - a.now.length,
  );
  const changeCell = (/** @type {Link} */ link) => {
    const state = linkPresence(link);
    if (state === "added") return badge("new", "added");
    return state === "removed"
      ? badge("gone", "removed")
      : change(link) !== 0 && signed(change(link));
  };
  return table(
    links,
    [
      {
        title: "Dependency",
        cell: (link) => [
          element(
            "a",
            { class: "path", href: linkRoute(scene, link) },
            `${boxName(scene, link.from)} \u2192 ${boxName(scene, link.to)}`,
          ),
          edgeBadges(isGuessed(link)),
        ],
      },
      { title: "Includes", number: true, cell: (link) => formatCount(link.now.length) },
      { title: "Change", number: true, cell: changeCell },
    ],
    {
      first: 25,
      empty: "No include crosses between these directories.",
      row: (link) => ({ "aria-current": link === scene.chosen && "true" }),
    },
  );
}

/** @param {Scene} scene */
function behindSection(scene) {
  const { chosen, snapshot, stop } = scene;
  if (!chosen) return "";
  const tone = (/** @type {Behind["state"]} */ state) =>
    state === "added" || state === "removed" ? state : "";
  return [
    element("h2", {}, `${boxName(scene, chosen.from)} \u2192 ${boxName(scene, chosen.to)}`),
    element("p", { class: "lead" }, `${counted(chosen.now.length, "include")} at ${stop.name}.`),
    table(
      includesBehind(chosen, snapshot),
      [
        { title: "File", cell: ({ pair }) => fileLink(pair[0]) },
        {
          title: "Includes",
          cell: ({ pair }) => ["\u2192\u00a0", fileLink(pair[1]), edgeBadges(pair[2], pair[3])],
        },
        {
          title: "Change",
          cell: ({ state, commit }) =>
            state && [badge(state, tone(state)), " ", commit !== NONE && commitLine(commit)],
        },
      ],
      { first: 15 },
    ),
  ];
}

/** @param {Scene} scene */
function directoryTrail({ focus, stop }) {
  const parts = focus === "." ? [] : focus.split("/");
  return [report.overview.project, ...parts].map((label, depth) => {
    const href = route("directories", {
      in: parts.slice(0, depth).join("/") || ".",
      at: stop.name,
    });
    return element(
      "li",
      {},
      depth < parts.length ? element("a", { href }, label) : element("strong", {}, label),
    );
  });
}

/** @param {Scene} scene */
function childLinks({ focus, stop, boxesNow }) {
  const children = [...boxesNow].filter((box) => box !== focus && isWithin(box, focus)).sort();
  return [
    children.length > 0 && element("span", { class: "faint" }, "Look inside:"),
    children.map((box) =>
      element(
        "a",
        { class: "path", href: route("directories", { in: box, at: stop.name }) },
        baseName(box),
      ),
    ),
    focus !== "." && element("a", { href: route("files", { q: `${focus}/` }) }, "List its files"),
  ];
}

/**
 * @param {Stop[]} stops
 * @param {number} index
 * @param {string} focus
 * @param {URLSearchParams} parameters
 * @returns {Promise<Scene>}
 */
async function loadScene(stops, index, focus, parameters) {
  const [snapshot, before] = await Promise.all([
    load("snapshot", index),
    load("snapshot", Math.max(index - 1, 0)),
  ]);
  const rolled = rollUp(focus, snapshot, before);
  const chosen = rolled.linkOf(parameters.get("from") ?? "", parameters.get("to") ?? "");
  return { ...rolled, focus, stop: stops[index], previous: stops[index - 1], snapshot, chosen };
}

/** @type {View} */
async function directoriesView(parameters) {
  const { stops, releases, top } = await load("directories");
  const focus = parameters.get("in") ?? report.names[top];
  const drawing = await loadDrawing("directories", focus);
  const shownReleases = stops.filter(({ isRelease }) => isRelease).length;
  const caption = element("figcaption", {});
  const content = template("directories", {
    marks: stops.map((_, value) => element("option", { value })),
    picture: drawing
      ? element(
          "figure",
          { class: "drawing" },
          element("div", { class: "scroll" }, drawing.svg),
          caption,
        )
      : "",
  });
  const slider = /** @type {HTMLInputElement} */ (find(content, "#release"));
  const wanted = stops.findIndex(
    ({ name }) => name === (parameters.get("at") ?? stops[stops.length - 1].name),
  );
  if (wanted === NONE) throw new Error(`This report has no release ${parameters.get("at")}.`);
  slider.max = String(stops.length - 1);
  slider.value = String(wanted);
  if (shownReleases === 0) find(content, "label").textContent = "Commit";

  const show = async () => {
    const index = slider.valueAsNumber;
    const scene = await loadScene(stops, index, focus, parameters);
    if (index !== slider.valueAsNumber) return;
    const undrawn =
      scene.links.length -
      (drawing?.arrows.filter(({ tail, head }) =>
        scene.linkOf(report.names[tail], report.names[head]),
      ).length ?? 0);
    slider.setAttribute("aria-valuetext", scene.stop.name);
    caption.textContent = [
      "An arrow opens the includes behind it, and a box its directory. What came has a plus; what went has a minus and is dashed.",
      scene.links.some(isGuessed) ? " A hollow arrow rests only on guesses." : "",
      undrawn > 0
        ? ` Only the table has the ${counted(undrawn, "lightest dependency", "lightest dependencies")}.`
        : "",
      shownReleases < releases
        ? ` The slider stops at ${shownReleases} of ${formatCount(releases)} releases.`
        : "",
    ].join("");
    if (drawing) showScene(scene, drawing);
    fill(content, {
      trail: directoryTrail(scene),
      release: [
        element("strong", {}, scene.stop.name),
        ` ${report.commits[scene.stop.commit][2]}`,
        report.commits[scene.stop.commit][4] && " (shallow boundary)",
      ],
      summary: sceneSummary(scene),
      children: childLinks(scene),
      behind: behindSection(scene),
      edges: linkTable(scene),
    });
  };
  slider.addEventListener("input", () => {
    parameters.set("at", stops[slider.valueAsNumber].name);
    show().catch((error) => fill(content, { summary: error.message }));
    history.replaceState(history.state, "", route("directories", Object.fromEntries(parameters)));
  });
  await show();
  return {
    title: focus === "." ? "Directories" : focus,
    content,
    target: parameters.has("from") ? "behind" : null,
  };
}
