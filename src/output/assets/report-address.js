// The address, #/VIEW?PARAMETERS, holds all that a reader has chosen in a view. A view is built
// from it, and a choice that needs no new view is written back into it.
"use strict";
/* exported route, currentRoute, recall, remember, isOpen, rememberOpen, linkWithin, markShown,
   isLeaving */

/** @typedef {Record<string, string | string[] | null | undefined>} Choices null is no choice */

/**
 * @param {string} view
 * @param {Choices} [choices]
 */
function route(view, choices = {}) {
  const query = Object.entries(choices)
    .flatMap(([key, values]) =>
      [values]
        .flat()
        .flatMap((value) =>
          value ? `${key}=${encodeURIComponent(value).replace(/%2[FC]/g, decodeURIComponent)}` : [],
        ),
    )
    .join("&");
  return `#/${view}${query && "?"}${query}`;
}

/** The name is empty for the view that the report opens on. */
function currentRoute() {
  const [, name = "", query] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { name, parameters: new URLSearchParams(query) };
}

/** @param {Choices} changes */
function changedRoute(changes) {
  const { name, parameters } = currentRoute();
  const kept = [...parameters.keys()].map((key) => [key, parameters.getAll(key)]);
  return route(name, { ...Object.fromEntries(kept), ...changes });
}

/** @param {string} key */
function recall(key) {
  return currentRoute().parameters.get(key);
}

let shownAddress = "";

/** Notes that the view on the screen is the one that the address names. */
function markShown() {
  shownAddress = location.hash;
}

/** While the next view loads, the one on the screen must leave the new address alone. */
function isLeaving() {
  return location.hash !== shownAddress;
}

/**
 * Changes the address in place, so that Back leaves the view and does not undo a choice.
 * @param {Choices} changes
 */
function remember(changes) {
  if (isLeaving()) return;
  history.replaceState(history.state, "", changedRoute(changes));
  markShown();
  for (const link of document.querySelectorAll("[data-changes]"))
    link.setAttribute("href", changedRoute(JSON.parse(link.getAttribute("data-changes") ?? "")));
}

/** @param {string} name of something that opens */
function isOpen(name) {
  return currentRoute().parameters.getAll("open").includes(name);
}

/**
 * @param {string} name
 * @param {boolean} opens
 */
function rememberOpen(name, opens) {
  const others = currentRoute()
    .parameters.getAll("open")
    .filter((other) => other !== name);
  remember({ open: opens ? [...others, name] : others });
}

/**
 * The attributes of a link that stays in the view and keeps the other choices, also later ones.
 * @param {Choices} changes
 */
function linkWithin(changes) {
  return { href: changedRoute(changes), "data-changes": JSON.stringify(changes) };
}
