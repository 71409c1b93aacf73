// The frame around a committed site: it keeps the address, fills the switch, and shows the card of a
// box or arrow. Messages come from the sandbox, so any of them may be forged. Their text stays text,
// their addresses count only within this revision's content, and all markup comes from the server.
(() => {
  "use strict";

  const GAP = 14;
  const LONGEST_TEXT = 300;
  const MOST_AREAS = 12;
  const LOWEST_CARD = 180;

  /** @typedef {{left: number, top: number, right: number, bottom: number}} Area */

  /** @param {string} id */
  const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const bar = byId("site-bar");
  const card = byId("card");
  const cardBody = byId("card-body");
  const frame = /** @type {HTMLIFrameElement | null} */ (document.getElementById("site"));
  // All are percent-encoded, and all but `page` end in a slash or are empty.
  const { content = "", address = "", cards = "", revisions = "", folder = "" } = bar.dataset;
  let page = bar.dataset.page ?? "";
  const folders = folder.split("/").slice(0, -1).map(decoded);
  const crumb = document.createElement("li");

  /** @type {Map<string, Promise<Document>>} */
  const fetched = new Map();
  let prefetching = Promise.resolve();
  /** @type {{x?: unknown, y?: unknown, areas?: unknown}} that the card is about, in the frame */
  let point = {};
  let isPinned = false;
  let showing = 0; // counts up, so that a late answer can tell that it is no longer wanted

  /** @param {unknown} value */
  const textOf = (value) => (typeof value === "string" ? value.trim().slice(0, LONGEST_TEXT) : "");

  /**
   * @param {unknown} url
   * @returns {{path: string, hash: string} | undefined} if it is among this revision's content
   */
  function locate(url) {
    if (typeof url !== "string" || !URL.canParse(url)) return undefined;
    const { origin, pathname, hash } = new URL(url);
    if (origin !== location.origin || !pathname.startsWith(content)) return undefined;
    return { path: pathname.slice(content.length), hash };
  }

  /** @param {string} path */
  function decoded(path) {
    try {
      return decodeURIComponent(path);
    } catch {
      return path;
    }
  }

  /**
   * @param {string} name
   * @param {string} className
   * @param {string} text
   */
  const element = (name, className, text) =>
    Object.assign(document.createElement(name), { className, textContent: text });

  /** @param {string} url of a piece of our own markup */
  function load(url) {
    const result =
      fetched.get(url) ??
      fetch(url).then(async (response) => {
        const answer = new DOMParser().parseFromString(await response.text(), "text/html");
        if (response.ok) return answer;
        throw new Error(answer.querySelector("[role=alert]")?.textContent ?? response.statusText);
      });
    fetched.set(url, result);
    result.catch(() => fetched.delete(url));
    return result;
  }

  /** @param {string} path percent-encoded, as for a path */
  const asValue = (path) => path.replace(/[+&=;]/g, encodeURIComponent);

  /** @param {string} picture a path */
  const loadCards = (picture) =>
    load(cards + picture + (picture.endsWith(".svg") ? "" : `?page=${asValue(page)}`));

  /** Makes the switch lead to the present page and anchor. */
  function updateBar() {
    const rest = page.split("/").slice(folders.length).join("/");
    // With SHORT_NAMES, the server finds out which number the page has in the other revision.
    const like = `?like=${bar.dataset.commit}/${asValue(page)}`;
    const query = !frame ? location.search : /(^|\/)a\d{5}[^/]*$/.test(rest) ? like : "";
    crumb.textContent = decoded(rest);
    for (const link of bar.querySelectorAll("a"))
      if (link.dataset.site) link.href = link.dataset.site + rest + query + location.hash;
  }

  async function fillSwitch() {
    try {
      byId("switch").replaceChildren(...(await load(revisions)).body.childNodes);
      updateBar();
    } catch (error) {
      byId("switch").replaceChildren(
        element("span", "faint", `No other revisions: ${/** @type {Error} */ (error).message}`),
      );
    }
  }

  /**
   * @param {Area} a
   * @param {Area} b
   */
  const overlap = (a, b) =>
    Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) *
    Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));

  /** @returns {Area[]} the pointer, the picture, the shape, and the boxes at its ends */
  function areasInWindow() {
    const { x, y } = /** @type {HTMLElement} */ (frame).getBoundingClientRect();
    const pointer = { left: point.x, top: point.y, right: point.x, bottom: point.y };
    const given = Array.isArray(point.areas) ? point.areas.slice(0, MOST_AREAS) : [pointer];
    return [pointer, ...given].map((area) => ({
      left: x + (Number(area?.left) || 0) - GAP,
      top: y + (Number(area?.top) || 0) - GAP,
      right: x + (Number(area?.right) || 0) + GAP,
      bottom: y + (Number(area?.bottom) || 0) + GAP,
    }));
  }

  /**
   * Tries the card on every side of every area, also cut to the room there. Above all it keeps clear
   * of the shape and its boxes; then it is whole, clear of the picture, and near the pointer.
   */
  function place() {
    if (card.hidden) return;
    const { scrollTop } = card;
    card.style.removeProperty("max-height");
    const { offsetWidth: width, offsetHeight: height } = card;
    const areas = areasInWindow();
    const [pointer, picture = pointer, shape = pointer, ...ends] = areas;
    const margin = Math.min(GAP, (innerWidth - width) / 2);
    const [highest, lowest] = [bar.getBoundingClientRect().bottom + margin, innerHeight - margin];
    const lefts = areas
      .flatMap((area) => [area.right, area.left - width])
      .map((left) => Math.max(margin, Math.min(left, innerWidth - margin - width)));
    const spans = areas
      .flatMap((area) => [
        [area.bottom, area.bottom + height],
        [area.top - height, area.top],
        [area.top, area.top + height],
      ])
      .concat([[highest, highest + height], [lowest - height, lowest]])
      .map(([top, bottom]) => [Math.max(top, highest), Math.min(bottom, lowest)])
      .filter(([top, bottom]) => bottom - top >= Math.min(height, LOWEST_CARD) - 1);

    /** @param {Area} spot */
    const cost = (spot) =>
      [pointer, ...ends].reduce((sum, area) => sum + overlap(spot, area), 0) * 10 +
      overlap(spot, shape) / 10 +
      (height - (spot.bottom - spot.top)) * 20 +
      overlap(spot, picture) / 100 +
      Math.hypot(
        Math.max(0, spot.left - pointer.right, pointer.left - spot.right),
        Math.max(0, spot.top - pointer.top, pointer.bottom - spot.bottom),
      );
    const [best] = lefts
      .flatMap((left) => spans.map(([top, bottom]) => ({ left, top, right: left + width, bottom })))
      .map((spot) => ({ ...spot, cost: cost(spot) }))
      .sort((a, b) => a.cost - b.cost);
    card.style.left = `${best?.left ?? margin}px`;
    card.style.top = `${best?.top ?? highest}px`;
    if (best) card.style.maxHeight = `${Math.ceil(best.bottom - best.top)}px`;
    card.scrollTop = scrollTop;
  }

  /**
   * @param {Node[]} nodes
   * @param {any} message
   */
  function fill(nodes, message) {
    cardBody.replaceChildren(...nodes);
    card.classList.toggle("pinned", isPinned);
    card.hidden = false;
    point = message;
    place();
  }

  /** @param {boolean} [focus] whether the shape gets the focus back */
  function close(focus = false) {
    showing++;
    isPinned = false;
    card.hidden = true;
    frame?.contentWindow?.postMessage({ type: "mark", focus }, "*");
  }

  /** @param {{path: string, hash: string}} target */
  function go(target) {
    close();
    if (frame?.contentWindow) frame.contentWindow.location = content + target.path + target.hash;
    frame?.focus();
  }

  /**
   * Another site is never linked: a script could put what it has read into the address.
   * @param {unknown} url
   */
  const outsideLink = (url) => [
    element("p", "faint", "This link leads out of the committed site, and is not followed:"),
    element("p", "address", textOf(url)),
  ];

  /** @param {{path: string, hash: string}} target */
  function pageLink(target) {
    const link = element("a", "", "Open its page");
    link.setAttribute("href", address + target.path + target.hash);
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(target);
    });
    return link;
  }

  /** @param {any} message */
  async function show(message) {
    const picture = locate(message.picture);
    const target = locate(message.link);
    const mine = ++showing;
    // What Doxygen itself says of the shape, and where it leads.
    const own = element("div", "own more", "");
    const links = element("p", "tabs more", "");
    const link = target && pageLink(target);
    if (textOf(message.note)) own.append(element("p", "faint", textOf(message.note)));
    if (!target && textOf(message.link)) own.append(...outsideLink(message.link));

    /** @param {HTMLElement} node */
    const offer = (node) => {
      const takesFocus = card.contains(document.activeElement) || document.activeElement === frame;
      const row = node.querySelector(".tabs");
      if (mine !== showing) return;
      if (link) (row ?? links).prepend(link);
      fill(link && !row ? [node, links, own] : [node, own], message);
      if (isPinned && takesFocus) card.focus();
    };
    if (!picture) return;
    offer(element("p", "faint", "Reading the history…"));
    try {
      const answer = await loadCards(picture.path);
      const found = [...answer.querySelectorAll("article")].find(
        (one) => one.dataset.key === message.key,
      );
      const article = /** @type {HTMLElement} */ (
        (found ?? answer.querySelector(".unknown"))?.cloneNode(true)
      );
      const pending = /** @type {HTMLElement | null} */ (article.querySelector("[data-arrows]"));
      offer(article);
      if (!pending || mine !== showing) return;
      pending.replaceWith(
        ...(await load(pending.dataset.arrows ?? "")).body.cloneNode(true).childNodes,
      );
    } catch (error) {
      offer(
        element(
          "p",
          "note notice",
          `No blame for this picture: ${/** @type {Error} */ (error).message}`,
        ),
      );
    }
  }

  /** @param {any} message */
  function followPage(message) {
    const now = locate(message.url);
    if (!now) return;
    if (now.path !== page) {
      close();
      byId("invitation").hidden = byId("refused").hidden = true;
    }
    page = now.path;
    history.replaceState(null, "", address + page + now.hash);
    // Another site of this revision has another trail and switch.
    if (page.split("/", folders.length).map(decoded).join() !== folders.join()) location.reload();
    document.title = textOf(message.title) || decoded(page);
    updateBar();
  }

  /** @param {any} message */
  function showOutsideLink(message) {
    close();
    isPinned = true;
    fill(outsideLink(message.url), message);
    card.focus();
  }

  /** @param {MessageEvent} event */
  function receive({ source, data: message }) {
    if (source !== frame?.contentWindow) return;
    const picture = locate(message?.picture);
    const target = locate(message?.url);
    const at = page;
    switch (message?.type) {
      case "page":
        return followPage(message);
      case "go":
        return target ? go(target) : showOutsideLink(message);
      case "seen":
        byId("invitation").hidden = false;
        // One at a time, so that the picture that is pointed at does not wait behind many.
        prefetching = prefetching.then(async () => {
          if (picture && at === page) await loadCards(picture.path).catch(() => {});
        });
        return;
      case "choose":
        isPinned = true;
        source?.postMessage(
          { type: "mark", picture: message.picture, key: message.key },
          { targetOrigin: "*" },
        );
        return show(message);
      case "point":
        return isPinned || show(message);
      case "leave":
        return isPinned || close();
      case "close":
        bar.querySelector("details")?.removeAttribute("open");
        return close();
    }
  }

  document.querySelector(".trail ol")?.append(crumb);
  updateBar();
  new ResizeObserver(place).observe(cardBody);
  addEventListener("resize", place);
  addEventListener("message", receive);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    bar.querySelector("details")?.removeAttribute("open");
    close(isPinned);
  });
  byId("card-close").addEventListener("click", () => close(true));
  addEventListener("hashchange", () =>
    frame?.contentWindow?.location.replace(content + page + location.hash),
  );
  // The browser has refused a script's move to another address, and shows its own error page.
  addEventListener("securitypolicyviolation", () => (byId("refused").hidden = false));
  if (frame) frame.src = content + page + location.hash;
  fillSwitch();
})();
