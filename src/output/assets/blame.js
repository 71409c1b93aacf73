// Keeps the state of a table of lines in the address, as in ?by=line&open=c6,top#6, folds each
// tbody.fold, shows the chosen line in the picture, and marks the words that a change replaced.
"use strict";

(function () {
  const MOST_MARKED = 0.4;
  const switches = [...document.querySelectorAll("input")].filter(({ name }) => name === "by");
  const lists = [...document.querySelectorAll("details")].filter((list) => list.closest(".causes"));
  const folds = [...document.querySelectorAll("tbody.fold")];

  const parameter = (/** @type {string} */ name) => new URLSearchParams(location.search).get(name);
  const opened = () => new Set(parameter("open")?.split(","));
  const chosenRow = () => document.getElementById(location.hash.slice(1))?.closest("tr") ?? null;

  /**
   * @param {string} name
   * @param {string} value or "" to leave it out
   */
  function addressWith(name, value) {
    const url = new URL(location.href);
    if (value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, value);
    url.search = url.search.replaceAll("%2C", ",");
    return url;
  }

  /**
   * @param {string} id
   * @param {boolean} isOpen
   */
  function rememberOpen(id, isOpen) {
    const ids = opened();
    if (ids.has(id) === isOpen) return;
    if (!ids.delete(id)) ids.add(id);
    history.replaceState(null, "", addressWith("open", [...ids].join()));
  }

  /** @param {Element} fold */
  function addOpener(fold) {
    const button = document.createElement("button");
    const count = fold.querySelectorAll("td.text").length;
    button.textContent = `Show ${count.toLocaleString("en")} ${fold.getAttribute("data-what")}`;
    button.addEventListener("click", () => {
      rememberOpen(fold.id, true);
      fold.classList.remove("closed");
      /** @type {HTMLElement | null} */ (fold.querySelector(".line a"))?.focus();
    });
    const row = /** @type {HTMLTableSectionElement} */ (fold).insertRow(0);
    row.className = "opener";
    Object.assign(row.insertCell(), { colSpan: 7 }).append(button);
  }

  /**
   * A region's links lead to its first line. A chosen line within it gets links of its own.
   * @param {HTMLTableRowElement | null} row
   */
  function lendLinks(row) {
    for (const cell of document.querySelectorAll("td.lent")) {
      cell.replaceChildren();
      cell.classList.remove("lent");
    }
    const cell = row?.querySelector("td.l:empty");
    if (!row || !cell) return;
    /** @type {Element | null} */
    let first = row;
    while (first && !first.querySelector(".l.links")) first = first.previousElementSibling;
    for (const link of first?.querySelectorAll(".l.links a") ?? []) {
      const own = /** @type {HTMLAnchorElement} */ (link.cloneNode(true));
      if (!/^#\d+$/.test(own.hash)) return;
      const inSource = Number(own.hash.slice(1)) + Number(row.id) - Number(first?.id);
      own.hash = String(own.text === "[blame^]" ? cell.getAttribute("data-was") : inSource);
      cell.append(" ", own);
      cell.classList.add("lent");
    }
  }

  /**
   * The other pages of this file open at the chosen line.
   * @param {HTMLTableRowElement | null} row
   */
  function passOnLine(row) {
    const oldLine = row?.querySelector(".old")?.textContent;
    /** @type {Record<string, string | null | undefined>} */
    const lines = { "[file]": row?.id, "[blame]": row?.id, "[blame^]": oldLine };
    for (const link of document.links) {
      const label = link.textContent ?? "";
      if (label in lines && link.matches(".blob > [href^='/+']")) link.hash = lines[label] ?? "";
    }
  }

  /** @param {HTMLTableRowElement | null} row */
  function markInPicture(row) {
    const [, prefix, line] = row?.id.match(/^(.*?)(\d+)$/) ?? [];
    for (const link of document.querySelectorAll("figure.blamed a[data-lines]")) {
      const [, linkPrefix, first] = link.getAttribute("href")?.match(/^#(.*?)(\d+)$/) ?? [];
      const offset = linkPrefix === prefix ? Number(line) - Number(first) : -1;
      link.removeAttribute("aria-current");
      if (offset < 0 || offset >= Number(link.getAttribute("data-lines"))) continue;
      link.setAttribute("aria-current", "true");
      link.closest("figure")?.dispatchEvent(new Event("picturechange"));
    }
  }

  /** A bitmap opens on the area of the chosen line, or else on its first, which is its subject. */
  async function focusBitmap(/** @type {HTMLImageElement} */ image) {
    const figure = /** @type {HTMLElement} */ (image.closest("figure"));
    const areas = [...figure.querySelectorAll("area")];
    const area = areas.find(({ hash }) => hash === location.hash) ?? areas[0];
    await image.decode().catch(() => {});
    if (!area || parameter("zoom") !== null) return;
    const [x, y] = (area.dataset.coords ?? area.coords).split(",").map(Number);
    figure.dataset.focus = `${x / image.naturalWidth} ${y / image.naturalHeight}`;
    figure.dispatchEvent(new Event("picturechange"));
  }

  function showAddress() {
    const [ids, row] = [opened(), chosenRow()];
    const view = parameter("by") === "line" ? "by-line" : "by-meaning";
    for (const input of switches) input.checked = input.id === view;
    for (const list of lists) list.open = ids.has(list.id);
    for (const fold of folds)
      fold.classList.toggle("closed", !ids.has(fold.id) && !fold.contains(row));
    lendLinks(row);
    passOnLine(row);
    markInPicture(row);
    [...document.images].filter((image) => image.useMap).forEach(focusBitmap);
  }

  // Above the lines of a change stand its pictures. The page opens on those, with a link down.
  function openOnPictures() {
    const [link, row] = [document.getElementById("to-line"), chosenRow()];
    const [visit] = performance.getEntriesByType("navigation");
    if (!link || !row) return;
    link.setAttribute("href", location.hash);
    link.textContent = `[to line ${row.id}]`;
    if (/** @type {PerformanceNavigationTiming} */ (visit).type !== "navigate") return;
    row.style.scrollMarginTop = `${document.documentElement.scrollHeight * 4}px`;
    link.addEventListener("click", () => row.style.removeProperty("scroll-margin-top"));
    row.addEventListener("click", () => row.style.removeProperty("scroll-margin-top"));
  }

  const wordsOf = (/** @type {Element} */ cell) => cell.textContent?.split(/\b/) ?? [];

  /**
   * Marks the words of a line that the other side lacks, unless they are so many that it is another line.
   * @param {Element} cell
   * @param {Set<string>} other
   */
  function markWords(cell, other) {
    const words = wordsOf(cell);
    const isOwn = (/** @type {string} */ word) => word.trim() !== "" && !other.has(word);
    if (words.filter(isOwn).join("").length > MOST_MARKED * words.join("").trim().length) return;
    cell.replaceChildren();
    for (const word of words)
      cell.append(
        isOwn(word) ? Object.assign(document.createElement("mark"), { textContent: word }) : word,
      );
    cell.normalize();
  }

  /** Where as many lines were added as removed, each is compared with the one in its place. */
  function markChanges() {
    for (const first of document.querySelectorAll("table.diff tr.removed:not(.removed + *)")) {
      /** @type {Element[][]} */
      const sides = [[], []];
      /** @type {Element | null} */
      let row = first;
      for (; row?.matches(".removed, .added"); row = row.nextElementSibling)
        sides[Number(row.matches(".added"))].push(...row.querySelectorAll(".text"));
      for (const [own, other] of [sides, [sides[1], sides[0]]]) {
        const all = own.length === other.length ? null : new Set(other.flatMap(wordsOf));
        own.forEach((cell, index) => markWords(cell, all ?? new Set(wordsOf(other[index]))));
      }
    }
  }

  for (const input of switches) {
    input.addEventListener("change", () =>
      history.pushState(null, "", addressWith("by", input.id === "by-line" ? "line" : "")),
    );
  }
  for (const list of lists) list.addEventListener("toggle", () => rememberOpen(list.id, list.open));
  folds.forEach(addOpener);
  window.addEventListener("popstate", showAddress);
  showAddress();
  openOnPictures();
  markChanges();
})();
