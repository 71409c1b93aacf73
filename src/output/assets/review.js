// Keeps in the address which lists the reader opened or closed: #ID&lists=2.5 names the element to
// show, if any, and the lists that are not as the page has them. On a served page, it fetches what
// a `.later` link leads to when the reader comes near it.
"use strict";

(function () {
  /** @type {Map<HTMLDetailsElement, boolean>} whether the page has each open */
  const usual = new Map();
  const parts = () => location.hash.slice(1).split("&lists=");
  const toggledInAddress = () => parts()[1]?.split(".").map(Number) ?? [];

  function remember() {
    const toggled = [
      ...[...usual].flatMap(([list, isOpen], index) => (list.open === isOpen ? [] : [index])),
      ...toggledInAddress().filter((index) => index >= usual.size),
    ];
    const hash = parts()[0] + (toggled.length > 0 ? `&lists=${toggled.join(".")}` : "");
    history.replaceState(history.state, "", hash ? `#${hash}` : location.href.split("#")[0]);
  }

  function restore() {
    const toggled = new Set(toggledInAddress());
    [...usual].forEach(([list, isOpen], index) => (list.open = isOpen !== toggled.has(index)));
  }

  /** Lists that come later stand last, so the others keep their numbers. */
  function takeLists() {
    for (const list of document.querySelectorAll("details")) {
      if (usual.has(list)) continue;
      usual.set(list, list.open);
      list.addEventListener("toggle", remember);
    }
    restore();
  }

  /** @type {Map<string, Promise<Document>>} */
  const pages = new Map();

  /** @param {string} query */
  async function fetchPage(query) {
    const response = await fetch(query);
    if (!response.ok) throw new Error(response.statusText);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  }

  /** @param {Element} placeholder */
  async function fillIn(placeholder) {
    const link = /** @type {HTMLAnchorElement} */ (placeholder.querySelector("a"));
    const section = /** @type {HTMLElement} */ (placeholder.closest("section"));
    if (!pages.has(link.search)) pages.set(link.search, fetchPage(link.search));
    placeholder.replaceChildren(section.id === "pages" ? "Comparing their text" : "Loading the pictures");
    placeholder.ariaBusy = "true";
    const page = await pages.get(link.search)?.catch(() => null);
    const full = page?.getElementById(section.id);
    // After a ref has moved, the same id may be another graph's.
    if (!full || page?.title !== document.title) {
      placeholder.ariaBusy = null;
      placeholder.replaceChildren("This could not be loaded. ", link);
      return;
    }
    const shown = document.getElementById(parts()[0]);
    const top = shown?.getBoundingClientRect().top ?? Infinity;
    section.replaceChildren(...full.childNodes);
    takeLists();
    // What the reader has just been led to stays at the top, once picture.js has set the heights.
    await Promise.resolve();
    if (Math.abs(top) < 2) shown?.scrollIntoView();
  }

  takeLists();
  if (parts().length > 1) document.getElementById(parts()[0])?.scrollIntoView();
  // A link within the page leaves the lists as they are.
  window.addEventListener("hashchange", () => (parts().length > 1 ? restore() : remember()));

  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
        nearing.unobserve(target);
        fillIn(target);
      }
    },
    { rootMargin: "100% 0px 300%" },
  );
  for (const placeholder of document.querySelectorAll(".later")) nearing.observe(placeholder);
})();
