// The directory graph, with a slider over releases. Its layout holds all releases at once, so that
// nothing moves while the slider does.
"use strict";
/* exported directoriesView */

/**
 * What stays the same while the slider moves.
 * @typedef {{focus: string, stops: Stop[], isThinned: boolean,
 *   firstStop: ReturnType<typeof firstStops>, wanted: {from: string, to: string} | null}} Setting
 */
/**
 * @typedef {Setting & ReturnType<typeof rollUp> & {stop: Stop, previous: Stop | undefined,
 *   snapshot: Snapshot, chosen: Link | undefined, earlier: Earlier[]}} Scene
 */
/** @typedef {{from: string, to: string, stop: Stop}} Earlier a link that moved files took along */

const MOST_NAMED_CHANGES = 2;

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
  return includes.length > 0 && includes.every(({ pair }) => pair[2]);
}

/** @param {Link} link */
function linkToBehind({ from, to }) {
  return linkWithin({ from, to, "behind.rows": null });
}

/**
 * When a link came. Releases before the start of the range or of a shallow clone may have had it,
 * and so may those that a thinned slider leaves out.
 * @param {Scene} scene
 * @param {{from: string, to: string}} link
 * @returns {[words: string, stop: Stop]}
 */
function appearance({ stops, isThinned, firstStop }, link) {
  const index = firstStop(link);
  const stop = stops[index];
  const start = report.overview.trend[0].commit;
  if (index === 0 && (stop.commit === start || report.commits[start][4]))
    return ["already there in", stop];
  if (stop.isRelease) return [isThinned ? "first seen in" : "first appeared in", stop];
  const isUnreleased = stops[index - 1]?.isRelease;
  return [isUnreleased ? "in no release yet; first seen in" : "first seen in", stop];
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
 * @param {Link} link
 */
function linkLabel(scene, link) {
  return element(
    "a",
    { class: "path", ...linkToBehind(link) },
    `${boxName(scene, link.from)} \u2192 ${boxName(scene, link.to)}`,
  );
}

/**
 * @param {Scene} scene
 * @param {Drawing} drawing
 */
function showScene(scene, drawing) {
  const { boxes, arrows } = drawing;
  const words = { added: " (new)", removed: " (gone)", absent: "", "": "" };
  const linked = new Set(
    arrows
      .map(({ tail, head }) => [report.names[tail], report.names[head]])
      .filter(([from, to]) => scene.linkOf(from, to))
      .flat(),
  );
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
    const [came, stop] = link ? appearance(scene, link) : [];
    setLook(part, {
      classes: ["arrow", state || "quiet", isGuessed(link) && "guessed"],
      href: null,
      tooltip: `${tooltip}\n${came} ${stop?.name}`,
      current: link && link === scene.chosen,
    });
    for (const [name, value] of Object.entries(link ? linkToBehind(link) : {}))
      part.setAttribute(name, value);
    part.style.setProperty("--weight", String((state ? 1.3 : 0.6) + Math.log10(count || 1) * 0.6));
    find(part, "text").textContent = state
      ? signed(state === "removed" ? -count : count)
      : formatCount(count);
  }
  showLabels(drawing);
}

/** @param {Scene} scene */
function sceneSummary(scene) {
  const { focus, stop, links, previous, boxesNow } = scene;
  if (![...boxesNow].some((box) => isWithin(box, focus)))
    return `${focus === "." ? "The project" : focus} has no sources at ${stop.name}.`;
  const [came, went] = ["added", "removed"].map((state) =>
    links.filter((link) => linkPresence(link) === state),
  );
  const total = counted(links.length - went.length, "dependency", "dependencies");
  if (!previous) return `${total} between directories.`;
  // A few are named, since the picture may lack the lightest.
  const names = (/** @type {Link[]} */ some) =>
    came.length + went.length > MOST_NAMED_CHANGES
      ? []
      : some.flatMap((link, index) => [index > 0 ? ", " : " ", linkLabel(scene, link)]);
  return [
    `${total} between directories. Since ${previous.name}: `,
    came.length + went.length === 0 && "none came or went.",
    came.length > 0 && [badge(`${came.length} new`, "added"), ...names(came), " "],
    went.length > 0 && [badge(`${went.length} gone`, "removed"), ...names(went)],
  ];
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
        key: ({ from, to }) => `${from}\n${to}`,
        cell: (link) => [linkLabel(scene, link), edgeBadges(isGuessed(link))],
      },
      countColumn("Includes", (link) => link.now.length),
      { title: "Change", number: true, key: change, cell: changeCell },
      {
        title: "First in",
        number: true,
        key: scene.firstStop,
        cell: (link) => scene.stops[scene.firstStop(link)].name,
      },
    ],
    {
      name: "edges",
      first: 25,
      empty: "No include crosses between these directories.",
      row: (link) => ({ "aria-current": link === scene.chosen && "true" }),
    },
  );
}

/**
 * @param {Scene} scene
 * @param {Link} link
 */
function behindTable({ snapshot, previous }, link) {
  const includes = includesBehind(link, snapshot);
  /** @type {Column<Behind>} */
  const change = {
    title: "Change",
    key: ({ state }) => STATES_BY_NEWS.indexOf(state),
    cell: ({ state, removal }) =>
      state && [
        badge(state, state === "added" || state === "removed" ? state : ""),
        element("span", { class: "faint nowrap" }, ` since ${previous?.name}`),
        removal !== NONE && element("span", { class: "detail" }, "by ", commitLine(removal)),
      ],
  };
  return table(
    includes,
    [
      fileColumn("File", ({ pair }) => pair[0]),
      {
        title: "Includes",
        key: ({ pair }) => report.names[pair[1]],
        cell: ({ pair }) => ["\u2192\u00a0", fileLink(pair[1]), edgeBadges(pair[2], pair[3])],
      },
      {
        title: "Added by",
        key: ({ origin }) => commitKey(origin, "author"),
        cell: ({ origin }) =>
          origin === NONE ? element("span", { class: "faint" }, "unknown") : authorLabel(origin),
      },
      {
        title: "Commit",
        descending: true,
        key: ({ origin }) => commitKey(origin, "day"),
        cell: ({ origin }) => origin !== NONE && commitCell(origin, false),
      },
      ...(includes.some(({ state }) => state) ? [change] : []),
    ],
    { name: "behind", first: 15 },
  );
}

/**
 * @param {Scene} scene
 * @param {Earlier} link
 */
function earlierSentence(scene, { from, to, stop }) {
  const [came, first] = appearance(scene, { from, to });
  return [
    " Before files moved, it was ",
    element("a", linkWithin({ from, to, at: stop.name }), `${from} \u2192 ${to}`),
    `: ${came} ${first.name} (${dayOf(first.commit)}).`,
  ];
}

/** @param {Scene} scene */
function behindSection(scene) {
  const { wanted, chosen, stop } = scene;
  if (!wanted) return "";
  const [came, first] = appearance(scene, wanted);
  const count = chosen?.now.length ?? 0;
  return [
    element(
      "h2",
      {},
      `${boxName(scene, wanted.from)} \u2192 ${boxName(scene, wanted.to)} `,
      element("a", { class: "close", ...linkWithin({ from: null, to: null }) }, "Close"),
    ),
    element(
      "p",
      {},
      `${count > 0 ? counted(count, "include") : "No include"} at ${stop.name}. `,
      `${came[0].toUpperCase()}${came.slice(1)} `,
      element("a", linkWithin({ at: first.name }), first.name),
      ` (${dayOf(first.commit)})${scene.earlier.length > 0 ? " under these names" : ""}.`,
      scene.earlier.map((link) => earlierSentence(scene, link)),
    ),
    chosen && behindTable(scene, chosen),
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
  ];
}

/** @param {Scene} scene */
function otherViews({ focus, stop }) {
  return [
    focus !== "." && element("a", { href: route("files", { q: `${focus}/` }) }, "List its files"),
    serverLinks({ "/+graph/": "Who added each arrow" }, report.commits[stop.commit][0], focus),
  ];
}

/** @param {number} index of a stop */
function loadStopAndPrevious(index) {
  return Promise.all([load("snapshot", index), load("snapshot", Math.max(index - 1, 0))]);
}

/**
 * What a link was before each move of files that brought it about, the latest first.
 * @param {Setting} setting
 * @param {{from: string, to: string}} link
 * @returns {Promise<Earlier[]>}
 */
async function loadEarlier(setting, link) {
  const index = setting.firstStop(link);
  if (index < 1) return [];
  const [oldest] = linksMovedTo(link, setting.focus, ...(await loadStopAndPrevious(index)))
    .filter((old) => setting.firstStop(old) !== NONE)
    .sort((a, b) => setting.firstStop(a) - setting.firstStop(b));
  if (!oldest) return [];
  return [{ ...oldest, stop: setting.stops[index - 1] }, ...(await loadEarlier(setting, oldest))];
}

/**
 * @param {Setting} setting
 * @param {number} index of the stop
 * @returns {Promise<Scene>}
 */
async function loadScene(setting, index) {
  const { focus, stops, wanted } = setting;
  const [snapshot, before] = await loadStopAndPrevious(index);
  const rolled = rollUp(focus, snapshot, before);
  return {
    ...setting,
    ...rolled,
    stop: stops[index],
    previous: stops[index - 1],
    snapshot,
    chosen: wanted ? rolled.linkOf(wanted.from, wanted.to) : undefined,
    earlier: wanted ? await loadEarlier(setting, wanted) : [],
  };
}

/**
 * @param {URLSearchParams} parameters
 * @returns {Promise<Setting & {releases: number}>}
 */
async function loadSetting(parameters) {
  const { stops, releases, top, all, appearances } = await load("directories");
  const focus = parameters.get("in")?.replace(/\/+$/, "") || report.names[top];
  if (focus !== "." && !all.some((name) => isWithin(report.names[name], focus)))
    throw new Error(`This report has no directory ${focus}.`);
  const firstStop = firstStops(focus, appearances);
  const [from, to] = [parameters.get("from") ?? "", parameters.get("to") ?? ""];
  const isLink = from !== to && (isWithin(from, focus) || isWithin(to, focus));
  if ((from || to) && (!isLink || firstStop({ from, to }) === NONE))
    throw new Error(`This report has no dependency ${from} \u2192 ${to}.`);
  const isThinned = stops.filter(({ isRelease }) => isRelease).length < releases;
  return { focus, stops, releases, isThinned, firstStop, wanted: from ? { from, to } : null };
}

/** @type {View} */
async function directoriesView(parameters) {
  const setting = await loadSetting(parameters);
  const { focus, stops, releases } = setting;
  const wantsWhole = SERVED && parameters.has("whole");
  const whole = wantsWhole ? await loadDrawing("directories", focus, true) : null;
  const drawing = whole ?? (await loadDrawing("directories", focus, false));
  const shownReleases = stops.filter(({ isRelease }) => isRelease).length;
  const caption = element("figcaption", {});
  const content = template("directories", {
    marks: stops.map((_, value) => element("option", { value })),
    picture: drawing ? drawingFigure(drawing, caption) : "",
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
    const scene = await loadScene(setting, index);
    if (index !== slider.valueAsNumber) return;
    const undrawn =
      scene.links.length -
      (drawing?.arrows.filter(({ tail, head }) =>
        scene.linkOf(report.names[tail], report.names[head]),
      ).length ?? 0);
    slider.setAttribute("aria-valuetext", scene.stop.name);
    const lightest = counted(undrawn, "lightest dependency", "lightest dependencies");
    caption.replaceChildren();
    furnish(caption, {}, [
      wantsWhole && !whole && "Graphviz could not lay out all of it in time. ",
      undrawn > 0 && `Only the table has the ${lightest}. `,
      SERVED && (wantsWhole || undrawn > 0) &&
        [wholeLink(wantsWhole, wantsWhole ? "Draw only the heaviest" : "Draw all"), ". "],
      "An arrow opens the includes behind it, and a box its directory. What came has a plus; what went has a minus and is dashed.",
      scene.links.some(isGuessed) && " A hollow arrow rests only on guesses.",
      setting.isThinned && ` The slider stops at ${shownReleases} of ${formatCount(releases)} releases.`,
    ]);
    if (drawing) showScene(scene, drawing);
    const news =
      content.querySelector(".arrow[aria-current]") ??
      content.querySelector(".arrow.added, .arrow.removed");
    if (news) openOn(find(content, "figure"), news);
    fill(content, {
      trail: directoryTrail(scene),
      release: [
        element("strong", {}, scene.stop.name),
        ` ${dayOf(scene.stop.commit)}`,
        report.commits[scene.stop.commit][4] && " (shallow boundary)",
      ],
      summary: sceneSummary(scene),
      children: childLinks(scene),
      others: otherViews(scene),
      behind: behindSection(scene),
      edges: linkTable(scene),
    });
  };
  // One release is loaded at a time, so that those which a drag has passed are never asked for.
  let shown = Promise.resolve();
  slider.addEventListener("input", () => {
    const index = slider.valueAsNumber;
    shown = shown
      .then(() => (index === slider.valueAsNumber ? show() : undefined))
      .catch((error) => fill(content, { summary: error.message }));
  });
  slider.addEventListener("change", () => remember({ at: stops[slider.valueAsNumber].name }));
  await show();
  if (SERVED) prepareSnapshots(slider);
  return {
    title: focus === "." ? "Directories" : focus,
    content,
    target: setting.wanted ? "behind" : null,
  };
}
