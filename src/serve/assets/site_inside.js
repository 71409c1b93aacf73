// Runs first in every page and SVG of a committed site, inside the sandbox. It tells the frame
// (site_frame.js) where the reader is and which shape is meant. It has no rights that the site's own
// scripts lack, and never sees the blame. Messages go from parent to parent, and each adds its offset.
(() => {
  "use strict";

  const SVG = "http://www.w3.org/2000/svg";
  const HTML = "http://www.w3.org/1999/xhtml";
  const XLINK = "http://www.w3.org/1999/xlink";
  const DRAG_DISTANCE = 5;
  const STEPS = new Map([
    ["ArrowRight", 1],
    ["ArrowDown", 1],
    ["ArrowLeft", -1],
    ["ArrowUp", -1],
  ]);
  const STYLE = `
    .graphblame-shape, .graphblame-target { cursor: pointer; outline: none; }
    .graphblame-shape:is(.graphblame-pointed, .graphblame-chosen) { opacity: 1 !important; }
    .graphblame-shape:is(.graphblame-pointed, .graphblame-chosen) :is(path, polygon, ellipse) {
      stroke: #d55e00 !important; stroke-width: 2.5px; vector-effect: non-scaling-stroke;
    }
    .graphblame-map { position: relative; display: inline-block; }
    .graphblame-map > img { display: block; }
    .graphblame-map > svg { position: absolute; inset: 0; width: 100%; height: 100%; }
    @media (max-width: 700px) {
      #side-nav, #page-nav { display: none !important; }
      #doc-content { margin-left: 0 !important; width: auto !important; }
      #container { display: block !important; }
    }`;

  /**
   * @typedef {object} Shape
   * @property {SVGElement} element
   * @property {string} picture the URL of its SVG or bitmap
   * @property {string} key the id of its group, or the coordinates of its area
   * @property {string} link Doxygen's, or ""
   * @property {string} note Doxygen's tooltip
   * @property {Element[]} [ends] the boxes of an arrow
   */

  const holder = parent;
  const isPage = holder === top;
  const revisionUrl = new URL(
    location.pathname.split("/").slice(0, 4).join("/") + "/",
    location.href,
  );
  /** @type {Map<EventTarget, Shape>} by every element that stands for it */
  const shapes = new Map();
  /** @type {Shape | undefined} */
  let pointed;
  /** @type {Shape | undefined} */
  let chosen;
  let pressedAt = { x: 0, y: 0 };

  /** @param {object} message */
  const send = (message) => holder.postMessage(message, "*");
  const childFrames = () => [...document.querySelectorAll("iframe")];

  // Doxygen keeps its settings in storage or cookies, which throw here. A frame's name outlasts a page.
  function standInForStorage() {
    const items = new Map(new URLSearchParams(isPage ? window.name : ""));
    const save = () => {
      if (isPage) window.name = String(new URLSearchParams([...items]));
    };
    /** @type {Pick<Storage, "getItem" | "setItem" | "removeItem">} */
    const storage = {
      getItem: (key) => items.get(key) ?? null,
      setItem(key, value) {
        items.set(key, String(value));
        save();
      },
      removeItem(key) {
        items.delete(key);
        save();
      },
    };
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { value: storage });
    Object.defineProperty(document, "cookie", {
      get: () => [...items].map((item) => item.join("=")).join("; "),
      set(text) {
        const [, key, value] = /^([^=;]*)=([^;]*)/.exec(text) ?? [];
        if (value) storage.setItem(key, value);
        else storage.removeItem(key);
      },
    });
  }

  function reportAddress() {
    const report = () => send({ type: "page", url: location.href, title: document.title });
    for (const name of ["DOMContentLoaded", "hashchange", "popstate"])
      addEventListener(name, report);
    for (const name of /** @type {const} */ (["pushState", "replaceState"])) {
      const change = history[name].bind(history);
      history[name] = (...values) => {
        change(...values);
        report();
      };
    }
  }

  /**
   * @param {string} name
   * @param {Record<string, string>} attributes
   */
  function svgElement(name, attributes) {
    const element = document.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }

  /** @param {Element | null | undefined} element */
  function linkOf(element) {
    const href = element?.getAttribute("href") ?? element?.getAttributeNS(XLINK, "href");
    return href && URL.canParse(href, location.href) ? new URL(href, location.href).href : "";
  }

  /**
   * @param {Shape | undefined} old
   * @param {Shape | undefined} shape
   * @param {string} mark
   */
  function moveMark(old, shape, mark) {
    old?.element.classList.remove(mark);
    shape?.element.classList.add(mark);
    return shape;
  }

  /**
   * @param {string} type
   * @param {Shape} shape
   * @param {MouseEvent} [event]
   */
  function tell(type, { element, ends = [], ...shape }, event) {
    const [whole, ...clear] = [element.parentElement ?? element, element, ...ends].map((one) =>
      one.getBoundingClientRect().toJSON(),
    );
    const { clientX = clear[0].x, clientY = clear[0].y } = event ?? {};
    send({ type, ...shape, x: clientX, y: clientY, areas: [whole, ...clear] });
  }

  /**
   * @param {Shape | undefined} shape
   * @param {MouseEvent} [event]
   */
  function point(shape, event) {
    if (shape === pointed) return;
    pointed = moveMark(pointed, shape, "graphblame-pointed");
    if (shape) tell("point", shape, event);
    else send({ type: "leave" });
  }

  /**
   * A picture is one stop of the Tab key, and the arrow keys move among its shapes.
   * @param {Shape[]} list
   * @param {Element} picture
   */
  function addShapes(list, picture) {
    for (const [index, shape] of list.entries()) {
      const { element } = shape;
      shapes.set(element, shape);
      element.classList.add("graphblame-shape");
      element.setAttribute("role", "button");
      element.tabIndex = index === 0 ? 0 : -1;
      element.addEventListener("focus", () => {
        for (const other of list) other.element.tabIndex = other === shape ? 0 : -1;
        point(shape);
      });
      element.addEventListener("blur", () => point(undefined));
      element.addEventListener("keydown", (event) => {
        const step = STEPS.get(event.key);
        if (event.altKey || event.metaKey) return;
        if (step) list.at((index + step) % list.length)?.element.focus();
        else if (event.key === "Enter" || event.key === " ") tell("choose", shape);
        else return;
        event.preventDefault();
      });
    }
    if (list.length === 0) return;
    new IntersectionObserver((entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      send({ type: "seen", picture: list[0].picture });
    }).observe(picture);
  }

  /**
   * The targets lie below the boxes and lines, and the narrower above the wider, so that the nearest
   * arrow wins.
   * @param {Shape[]} arrows
   * @param {Element | undefined} first of the boxes and arrows
   */
  function widenArrows(arrows, first) {
    for (const width of [22, 12, 5]) {
      for (const arrow of arrows) {
        for (const line of arrow.element.querySelectorAll("path")) {
          const target = svgElement("path", {
            class: "graphblame-target",
            d: line.getAttribute("d") ?? "",
            fill: "none",
            "stroke-width": String(width),
            "pointer-events": "stroke",
            "vector-effect": "non-scaling-stroke",
          });
          shapes.set(target, arrow);
          first?.before(target);
        }
      }
    }
  }

  function prepareSvg() {
    const groups = /** @type {SVGElement[]} */ ([
      ...document.querySelectorAll("g.node, g.edge, g.cluster"),
    ]);
    /** @type {Map<string, string>} the text of each box, by Graphviz's name for it */
    const labels = new Map();
    const names = groups.map((group) => group.querySelector("title")?.textContent ?? "");
    const named = new Map(names.map((name, index) => [name, groups[index]]));
    const list = groups.map((element, index) => {
      const links = [...element.querySelectorAll("a")];
      const note = links[0]?.getAttributeNS(XLINK, "title") ?? "";
      const label = [...element.querySelectorAll("text")].map((text) => text.textContent).join("");
      labels.set(names[index], label);
      // The browser's tooltips would cover the card.
      for (const title of element.querySelectorAll("title")) title.remove();
      for (const link of links) {
        link.removeAttributeNS(XLINK, "title");
        link.tabIndex = -1;
      }
      const link = links.map(linkOf).find(Boolean) ?? "";
      return {
        element,
        picture: location.href,
        key: element.id,
        link,
        note: note === label ? "" : note,
        ends: names[index].split("->").flatMap((end) => named.get(end) ?? []),
      };
    });
    for (const [index, group] of groups.entries())
      group.setAttribute(
        "aria-label",
        names[index]
          .split("->")
          .map((end) => labels.get(end))
          .join(", "),
      );
    for (const title of document.querySelectorAll("#viewport > title, g.graph > title"))
      title.remove();
    addShapes(list, document.documentElement);
    widenArrows(
      list.filter((shape) => shape.element.matches(".edge")),
      groups.find((group) => !group.matches(".cluster")),
    );
  }

  /** @param {Element[]} pair */
  function touch(...pair) {
    const [a, b] = pair.map((one) => one.getBoundingClientRect());
    return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < 8;
  }

  /**
   * An area cannot be marked, so a shape is drawn over each.
   * @param {HTMLImageElement} image
   * @param {HTMLMapElement} map
   */
  function prepareBitmap(image, map) {
    const overlay = svgElement("svg", {});
    const fit = () =>
      overlay.setAttribute("viewBox", `0 0 ${image.naturalWidth} ${image.naturalHeight}`);
    const list = [...map.querySelectorAll("area")].map((area) => {
      const [left, top, right, bottom] = area.coords.split(/[ ,]+/);
      const isArrow = area.shape === "poly";
      const element = svgElement("g", { "aria-label": area.title.trim() || "Box" });
      element.append(
        svgElement("polygon", {
          points: isArrow
            ? area.coords
            : [left, top, right, top, right, bottom, left, bottom].join(),
          fill: "none",
          "stroke-width": isArrow ? "8" : "0",
          "pointer-events": "all",
        }),
      );
      // In a map the first area wins, and in an SVG the last.
      if (isArrow) overlay.prepend(element);
      else overlay.insertBefore(element, overlay.querySelector(".box"));
      element.classList.toggle("box", !isArrow);
      area.tabIndex = -1;
      return {
        element,
        picture: image.src,
        key: area.coords,
        link: linkOf(area),
        note: area.title,
        // A map does not say which boxes an arrow joins, so any may be one that it touches.
        get ends() {
          return [...overlay.querySelectorAll(".box")].filter((box) => isArrow && touch(element, box));
        },
      };
    });
    const stack = document.createElement("span");
    stack.className = "graphblame-map";
    image.replaceWith(stack);
    stack.append(image, overlay);
    image.addEventListener("load", fit);
    fit();
    addShapes(list, stack);
  }

  function preparePage() {
    for (const image of [...document.images]) {
      // It cannot be loaded, and would show as broken.
      if (/^https?:/.test(image.src) && !image.src.startsWith(revisionUrl.href)) {
        image.replaceWith(image.alt);
        continue;
      }
      const name = CSS.escape(image.useMap.slice(1));
      const map = name && document.querySelector(`map[id="${name}"], map[name="${name}"]`);
      // A name in _map is that of a class diagram which Doxygen drew without Graphviz.
      if (
        map instanceof HTMLMapElement &&
        !name.endsWith("_map") &&
        !image.closest(".graphblame-map")
      )
        prepareBitmap(image, map);
    }
    // A sandbox shows no <object>.
    for (const object of document.querySelectorAll("object")) {
      const { data: src, width, height } = object;
      if (object.type === "image/svg+xml")
        object.replaceWith(
          Object.assign(document.createElement("iframe"), { src, width, height, frameBorder: "0" }),
        );
    }
  }

  /** @param {Event} event */
  const shapeAt = (event) =>
    event
      .composedPath()
      .map((target) => shapes.get(target))
      .find(Boolean);

  /**
   * The sandbox follows no link to the top, to a new window, or out of this revision.
   * @param {MouseEvent} event
   */
  function followLink(event) {
    const link = event.target instanceof Element ? event.target.closest("a, area") : null;
    const url = linkOf(link);
    const hasTarget = !["", "_self"].includes(link?.getAttribute("target") ?? "");
    if (event.defaultPrevented || !url || url.startsWith("javascript:")) return;
    if (isPage && !hasTarget && url.startsWith(revisionUrl.href)) return;
    event.preventDefault();
    send({ type: "go", url, x: event.clientX, y: event.clientY });
  }

  /** @param {MouseEvent} event */
  function handleClick(event) {
    const shape = shapeAt(event);
    if (!shape) return send({ type: "close" });
    event.preventDefault();
    // An interactive SVG is moved by dragging.
    if (
      event.detail > 0 &&
      Math.hypot(event.clientX - pressedAt.x, event.clientY - pressedAt.y) > DRAG_DISTANCE
    )
      return;
    if (event.detail === 2 && shape.link) send({ type: "go", url: shape.link });
    else tell("choose", shape, event);
  }

  /**
   * Up to Doxygen 1.9.4 the search results are in a frame, which the page may not reach into.
   * @param {KeyboardEvent} event
   */
  function enterSearchResults(event) {
    const results = document.querySelector("iframe#MSearchResults");
    if (!(results instanceof HTMLIFrameElement) || document.activeElement?.id !== "MSearchField")
      return;
    if (event.shiftKey || event.key !== "ArrowDown") return;
    event.stopPropagation();
    results.focus();
    results.contentWindow?.postMessage({ type: "results" }, "*");
  }

  /** Nor may the results reach the page, to close themselves or to give the focus back. */
  function standInForSearchPage() {
    const value = {
      searchBox: { CloseResultsWindow: () => send({ type: "search", closes: true }) },
      document: { getElementById: () => ({ focus: () => send({ type: "search" }) }) },
    };
    Object.defineProperty(window, "parent", { value });
  }

  /** @param {unknown} closes */
  function leaveSearchResults(closes) {
    if (closes) Reflect.get(window, "searchBox")?.CloseResultsWindow();
    else document.getElementById("MSearchField")?.focus();
  }

  /** @param {{type: string, picture?: string, key?: string, focus?: boolean}} message */
  function obey(message) {
    if (message.type === "results") {
      [...document.querySelectorAll("a")].find((link) => link.offsetParent)?.focus();
      return;
    }
    if (message.focus) chosen?.element.focus();
    const shape = [...shapes.values()].find(
      (one) => one.picture === message.picture && one.key === message.key,
    );
    chosen = moveMark(chosen, shape, "graphblame-chosen");
    for (const frame of childFrames()) frame.contentWindow?.postMessage(message, "*");
  }

  /** @param {MessageEvent} event */
  function relay({ source, data }) {
    const frame = childFrames().find((one) => one.contentWindow === source);
    const box = frame?.getBoundingClientRect();
    if (source === holder) obey(data);
    else if (box && data?.type === "search") leaveSearchResults(data.closes);
    else if (box)
      send({
        ...data,
        x: data.x + box.x,
        y: data.y + box.y,
        areas: data.areas?.map((/** @type {DOMRect} */ area) => ({
          left: Math.max(area.left + box.x, box.left),
          top: Math.max(area.top + box.y, box.top),
          right: Math.min(area.right + box.x, box.right),
          bottom: Math.min(area.bottom + box.y, box.bottom),
        })),
      });
  }

  standInForStorage();
  if (isPage) reportAddress();
  else if (window.name === "MSearchResults") standInForSearchPage();
  addEventListener("message", relay);
  addEventListener(
    "pointerdown",
    (event) => (pressedAt = { x: event.clientX, y: event.clientY }),
    true,
  );
  addEventListener("click", handleClick, true);
  addEventListener("click", followLink);
  addEventListener(
    "pointerover",
    (event) => event.pointerType !== "touch" && point(shapeAt(event), event),
  );
  addEventListener("pointerout", (event) => event.relatedTarget || point(undefined));
  addEventListener("keydown", (event) => event.key === "Escape" && send({ type: "close" }));
  addEventListener("keyup", enterSearchResults, true);
  // On the window, this comes after the site's own listeners, which reset the classes of shapes.
  addEventListener("DOMContentLoaded", () => {
    const isSvg = document.documentElement instanceof SVGElement;
    const style = document.createElementNS(isSvg ? SVG : HTML, "style");
    style.textContent = STYLE;
    document.documentElement.append(style);
    if (isSvg) prepareSvg();
    else preparePage();
  });
})();
