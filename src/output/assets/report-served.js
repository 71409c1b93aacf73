// What differs when `graphblame serve` shows the report: parts are made when they are asked for,
// and the server's other pages are a link away.
"use strict";
/* exported SERVED, fetchPart, prepareSnapshots, serverAddress, serverLinks */

/**
 * A part with the names and commits that its value marks as {$n: index} and {$c: index}.
 * @typedef {{version: string, names: string[], commits: Commit[], value: unknown}} ServedPart
 */

const waiting = document.getElementById("waiting");
const SERVED = waiting !== null;
let unanswered = 0;
/** @type {string | undefined} */
let servedVersion;

/** Tells the page's own markup that nothing is capped, and which range its figures are for. */
function adaptTemplates() {
  for (const { content } of document.querySelectorAll("template")) {
    content.querySelector("[data-capped]")?.remove();
    content.querySelector("a[download]")?.setAttribute("href", `drift.csv${location.search}`);
  }
}
if (SERVED) adaptTemplates();

/** @param {number} change */
function countUnanswered(change) {
  unanswered += change;
  waiting?.toggleAttribute("hidden", unanswered === 0);
}

/** @param {string} address */
async function fetchJson(address) {
  const response = await fetch(address).catch(() => {
    throw new Error("The server does not answer. Start graphblame serve again.");
  });
  if (response.ok) return response.json();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  throw new Error(page.querySelector("main p")?.textContent ?? response.statusText);
}

/**
 * @param {string} part
 * @param {Record<string, string>} choices
 */
function partAddress(part, choices) {
  const rev = new URLSearchParams(location.search).get("rev");
  return `data/${part}?${new URLSearchParams({ ...choices, ...(rev && { rev }) })}`;
}

/**
 * If the refs have moved since the first part, the page starts again at the same address.
 * @param {string} part
 * @param {Record<string, string>} choices
 * @returns {Promise<ServedPart>}
 */
async function fetchPart(part, choices) {
  countUnanswered(1);
  try {
    const answer = await fetchJson(partAddress(part, choices));
    servedVersion ??= answer.version;
    if (answer.version === servedVersion) return answer;
    return await new Promise(() => location.reload());
  } finally {
    countUnanswered(-1);
  }
}

// The server remembers 64 MB, and makes one part at a time: a slow one would hold up the reader's.
const PREPARING = { mostBytes: 32e6, mostMilliseconds: 5000, pause: 50 };
/** @type {Set<number>} */
const prepared = new Set();

/**
 * Has the server make the slider's other stops, the nearest first, while the view is open and waits
 * for nothing. They are not sent.
 * @param {HTMLInputElement} slider
 */
async function prepareSnapshots(slider) {
  for (let bytes = 0; bytes < PREPARING.mostBytes; ) {
    await new Promise((resume) => setTimeout(resume, PREPARING.pause));
    const distance = (/** @type {number} */ stop) => Math.abs(stop - slider.valueAsNumber);
    const [next] = Array.from({ length: Number(slider.max) + 1 }, (_, stop) => stop)
      .filter((stop) => !prepared.has(stop))
      .sort((a, b) => distance(a) - distance(b));
    if (next === undefined || !slider.isConnected) return;
    if (unanswered > 0) continue;
    prepared.add(next);
    const start = performance.now();
    const address = partAddress("snapshot", { number: String(next) });
    const answer = await fetch(address, { method: "HEAD" }).catch(() => null);
    if (!answer?.ok || performance.now() - start > PREPARING.mostMilliseconds) return;
    bytes += Number(answer.headers.get("Content-Length"));
  }
}

/**
 * @param {string} prefix of a route, such as "/+blame/"
 * @param {string} id of a commit
 * @param {string} path
 */
function serverAddress(prefix, id, path) {
  return `${prefix}${id}/${path === "." ? "" : path.split("/").map(encodeURIComponent).join("/")}`;
}

/**
 * @param {Record<string, string>} labels by the prefix of their route
 * @param {string} id of a commit
 * @param {string} path
 * @returns {HTMLElement[]} none in a report's folder
 */
function serverLinks(labels, id, path) {
  return Object.entries(SERVED ? labels : {}).map(([prefix, label]) =>
    element("a", { href: serverAddress(prefix, id, path) }, label),
  );
}
