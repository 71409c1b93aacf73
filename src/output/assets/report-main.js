// Shows the view that the address names: #/VIEW?PARAMETERS.
"use strict";

/**
 * @typedef {{title: string, content: HTMLElement, target?: string | null}} Shown `target` is the id
 *   to go to
 */
/** @typedef {(parameters: URLSearchParams) => Promise<Shown>} View */

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["overview", overviewView],
  ["commit", commitView],
  ["directories", directoriesView],
  ["files", filesView],
  ["file", fileView],
  ["regenerations", regenerationsView],
]);

const stage = find(document, "#view");
const searchBox = /** @type {HTMLInputElement} */ (find(document, "#search input"));
let latestRequest = 0;

function available() {
  const { hasSources, hasGraphs } = report.overview;
  return { sources: hasSources || !hasGraphs, graphs: hasGraphs };
}

function currentRoute() {
  const [, name, query] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return {
    name: name || (available().sources ? "overview" : "regenerations"),
    parameters: new URLSearchParams(query),
  };
}

/**
 * @param {unknown} error
 * @returns {Shown}
 */
function failure(error) {
  const message = error instanceof Error ? error.message : String(error);
  const way = element("p", {}, element("a", { href: "#/" }, "Go to the start"));
  return {
    title: "Cannot show this",
    content: element(
      "div",
      { role: "alert" },
      element("h1", {}, "Cannot show this"),
      note(message),
      way,
    ),
  };
}

/**
 * Moves the focus and the scroll position as loading a page would.
 * @param {Shown} shown
 */
function arrive({ target }) {
  const place = target ? document.getElementById(target) : null;
  if (document.activeElement === searchBox) return;
  place?.setAttribute("tabindex", "-1");
  (place ?? stage).focus({ preventScroll: true });
  if (history.state) window.scrollTo(0, history.state.scroll);
  else if (place)
    place.scrollIntoView({ block: place.offsetHeight < innerHeight / 2 ? "center" : "start" });
  else window.scrollTo(0, 0);
}

/** @param {boolean} [first] the page has just loaded, so the focus stays at its top */
async function showRoute(first = false) {
  const request = ++latestRequest;
  const { name, parameters } = currentRoute();
  const view =
    VIEWS.get(name) ?? (() => Promise.reject(new Error(`This report has no view ${name}.`)));
  stage.setAttribute("aria-busy", "true");
  const shown = await view(parameters).catch(failure);
  if (request !== latestRequest) return;
  stage.replaceChildren(shown.content);
  stage.setAttribute("aria-busy", "false");
  document.title = `${shown.title} \u00b7 ${report.overview.project}`;
  for (const tab of document.querySelectorAll("[data-views]")) {
    if (tab.getAttribute("data-views")?.split(" ").includes(name))
      tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  if (document.activeElement !== searchBox) searchBox.value = parameters.get("q") ?? "";
  if (!first || shown.target || history.state) arrive(shown);
}

function search() {
  const address = route("files", { q: searchBox.value });
  if (currentRoute().name === "files") history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  return showRoute();
}

function listen() {
  // The page's own anchors, such as the skip link's, are not routes.
  find(document, ".skip").addEventListener("click", (event) => {
    event.preventDefault();
    stage.focus();
  });
  history.scrollRestoration = "manual";
  document.addEventListener("click", () => history.replaceState({ scroll: scrollY }, ""), true);
  window.addEventListener("hashchange", () => {
    searchBox.blur();
    showRoute();
  });
  searchBox.addEventListener("input", search);
  find(document, "#search").addEventListener("submit", async (event) => {
    event.preventDefault();
    await search();
    /** @type {HTMLElement | null} */ (stage.querySelector("tbody a"))?.click();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === searchBox || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    searchBox.select();
    searchBox.focus();
  });
}

async function start() {
  await loadShared();
  for (const [need, isMet] of Object.entries(available())) {
    document
      .querySelectorAll(`[data-needs="${need}"]`)
      .forEach((part) => part.toggleAttribute("hidden", !isMet));
  }
  listen();
  await showRoute(true);
}

start().catch((error) => stage.replaceChildren(failure(error).content));
