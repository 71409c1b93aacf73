// Shows the view that the address names, and returns to where the reader was in it.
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
/** @type {Shown} */
let onStage;

function available() {
  const { hasSources, hasGraphs } = report.overview;
  return { sources: hasSources || !hasGraphs, graphs: hasGraphs };
}

/** @param {string} name */
function viewNamed(name) {
  const view = VIEWS.get(name);
  const [need, lack] = /** @type {["graphs" | "sources", string]} */ (
    name === "regenerations"
      ? ["graphs", "in this history, Doxygen's graphs were never committed"]
      : ["sources", "there are no C or C++ sources"]
  );
  if (view && available()[need]) return view;
  const message = view ? `There is nothing to show: ${lack}.` : `This report has no view ${name}.`;
  return () => Promise.reject(new Error(message));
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

/** The same address gives the same view, so a place in this list finds its element again. */
function focusables() {
  return /** @type {Element[]} */ ([...stage.querySelectorAll("a, button, input, summary, [tabindex='0']")]);
}

function rememberPlace() {
  if (isLeaving()) return;
  const focus = focusables().findIndex((part) => part === document.activeElement);
  history.replaceState({ scroll: scrollY, focus }, "");
}

/** @param {Shown} shown */
function goToTarget({ target }) {
  const place = target ? document.getElementById(target) : null;
  place?.setAttribute("tabindex", "-1");
  (place ?? stage).focus({ preventScroll: true });
  if (place) place.scrollIntoView();
  else window.scrollTo(0, 0);
}

/**
 * Moves the focus and the scroll position as loading a page would.
 * @param {Shown} shown
 */
function arrive(shown) {
  if (document.activeElement === searchBox) return window.scrollTo(0, 0);
  if (!history.state) return goToTarget(shown);
  const { scroll, focus } = history.state;
  /** @type {HTMLElement} */ (focusables()[focus] ?? stage).focus({ preventScroll: true });
  window.scrollTo(0, scroll);
}

/** @param {boolean} [first] the page has just loaded, so the focus stays at its top */
async function showRoute(first = false) {
  const request = ++latestRequest;
  const { name: given, parameters } = currentRoute();
  const name = given || (available().sources ? "overview" : "regenerations");
  stage.setAttribute("aria-busy", "true");
  const shown = await viewNamed(name)(parameters).catch(failure);
  if (request !== latestRequest) return;
  onStage = shown;
  markShown();
  stage.replaceChildren(shown.content);
  stage.setAttribute("aria-busy", "false");
  document.title = `${shown.title} \u00b7 ${report.overview.project}`;
  for (const tab of document.querySelectorAll("[data-views]")) {
    if (tab.getAttribute("data-views")?.split(" ").includes(name))
      tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  if (document.activeElement !== searchBox) searchBox.value = parameters.get("q") ?? "";
  // picture.js gets its turn first, as it changes heights and adds buttons.
  await Promise.resolve();
  if (!first || shown.target || history.state) arrive(shown);
}

function search() {
  const address = route("files", { q: searchBox.value, "files.sort": recall("files.sort") });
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
  let settling = 0;
  window.addEventListener("scroll", () => {
    clearTimeout(settling);
    settling = setTimeout(rememberPlace, 150);
  });
  document.addEventListener("click", rememberPlace, true);
  document.addEventListener("keydown", ({ key }) => key === "Enter" && rememberPlace(), true);
  searchBox.addEventListener("focus", rememberPlace);
  // A link to the present address changes nothing, but must still lead to its target.
  stage.addEventListener("click", (event) => {
    const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (href === location.hash && !event.defaultPrevented) goToTarget(onStage);
  });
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
