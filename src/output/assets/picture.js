// Gives every <figure class="picture"> zoom, a full-size view and a way past it for the keyboard,
// also one that a script adds later.
//
// To use it, list GB_PICTURE_ASSETS (output/picture.h) among the page's assets, and put into the
// figure one <img> (and its <map>, if any) or one <svg> with a viewBox, and perhaps a <figcaption>.
//
//   class="picture"          dark ink on white, which a dark page turns into light on dark
//   class="picture themed"   it takes its colours from the page's variables
//   class="picture photo"    it may be anything, so a dark page only dims it
//   data-focus="0.4 0.9"     on the figure: the point to open on, as parts of the width and height
//   OPENS_ON, below          inside an <svg>, what to open on if there is no such point
//   --picture-height         the most that the figure takes of the page; 70vh unless set
//   event "picturechange"    send it to the figure to have it open on what is marked now
//
// A zoom is kept by query.js, as zoom=PERCENT,X,Y or zoom=PERCENT,X,Y,full, where X and Y place the
// middle of the view, in percent too. A page that keeps its state elsewhere sets `data-zoom` on the
// figure to that value or to "", and gets each new one as the detail of the event "picturezoom".
//
// In an <svg>, each path of Graphviz's `g.edge` gets a wide invisible `path.grip`. Other drawings
// bring their own. Where grips overlap, the nearest arrow is the one pointed at.
"use strict";
/* global choiceInQuery */

(function () {
  const OPENS_ON = ["[aria-current]", "[data-changed], .added, .removed", ".subject"];
  // Graphviz's 10-point text is 13 pixels high at scale 1, and still reads well at this one.
  const READING_SCALE = 0.85;
  const [LEAST_SCALE, MOST_SCALE, STEP] = [0.05, 4, 1.25];
  const PIXELS_PER_POINT = 4 / 3;
  const LEAST_DRAG = 5;

  /** @typedef {HTMLImageElement | SVGSVGElement} Drawn */
  /** @typedef {{x: number, y: number}} Point */

  /**
   * @param {Drawn} drawn
   * @returns {Point} in pixels; zero until an image has loaded
   */
  function naturalSize(drawn) {
    if (drawn instanceof HTMLImageElement) {
      const [x, y] = ["width", "height"].map((name) => Number(drawn.getAttribute(name)));
      return x > 0 && y > 0 ? { x, y } : { x: drawn.naturalWidth, y: drawn.naturalHeight };
    }
    const { width, height } = drawn.viewBox.baseVal;
    const unit = /^[\d.]+(px)?$/.test(drawn.getAttribute("width") ?? "") ? 1 : PIXELS_PER_POINT;
    return { x: width * unit, y: height * unit };
  }

  /**
   * @param {Element} part
   * @param {Element} whole
   * @returns {Point} the middle of `part`, as parts of the width and height of `whole`
   */
  function middleOf(part, whole) {
    const [inner, outer] = [part.getBoundingClientRect(), whole.getBoundingClientRect()];
    return {
      x: (inner.left + inner.width / 2 - outer.left) / outer.width,
      y: (inner.top + inner.height / 2 - outer.top) / outer.height,
    };
  }

  /**
   * @param {HTMLElement} figure
   * @param {Drawn} drawn
   * @returns {Point}
   */
  function openingPoint(figure, drawn) {
    const [x, y] = (figure.dataset.focus ?? "").split(" ").map(parseFloat);
    if (Number.isFinite(x + y)) return { x, y };
    const marked = OPENS_ON.flatMap((selector) => [...drawn.querySelectorAll(selector)]).find(
      (part) => part.getBoundingClientRect().width > 0,
    );
    return marked ? middleOf(marked, drawn) : { x: 0, y: 0 };
  }

  /**
   * A legend may make a picture too wide for a view that has room for all its boxes.
   * @param {HTMLElement} view
   */
  function centreBoxesThatFit(view) {
    const frame = view.getBoundingClientRect();
    let [left, right] = [Infinity, -Infinity];
    for (const box of view.querySelectorAll("g.node")) {
      const edges = box.getBoundingClientRect();
      [left, right] = [Math.min(left, edges.left), Math.max(right, edges.right)];
    }
    if (left < right && right - left <= view.clientWidth)
      view.scrollBy((left + right - frame.left - frame.right) / 2, 0);
  }

  /**
   * @param {SVGPathElement} path
   * @param {PointerEvent} event
   */
  function distanceTo(path, { clientX, clientY }) {
    const at = new DOMPoint(clientX, clientY).matrixTransform(path.getScreenCTM()?.inverse());
    const distance = (/** @type {number} */ along) => {
      const { x, y } = path.getPointAtLength(along);
      return Math.hypot(x - at.x, y - at.y);
    };
    let [best, reach] = [path.getTotalLength() / 2, path.getTotalLength() / 2];
    for (; reach > 0.5; reach /= 8) {
      const tried = Array.from({ length: 17 }, (_, i) => best + (reach * (i - 8)) / 8);
      const distances = tried.map(distance);
      best = tried[distances.indexOf(Math.min(...distances))];
    }
    return distance(best);
  }

  /** @param {SVGSVGElement} svg */
  function addGrips(svg) {
    for (const path of svg.querySelectorAll("g.edge path")) {
      const grip = /** @type {Element} */ (path.cloneNode());
      grip.setAttribute("class", "grip");
      path.before(grip);
    }
    const preferNearest = (/** @type {PointerEvent} */ event) => {
      for (const grip of svg.querySelectorAll(".farther")) grip.classList.remove("farther");
      const below = document.elementsFromPoint(event.clientX, event.clientY);
      const grips = /** @type {SVGPathElement[]} */ (below.filter((e) => e.matches("path.grip")));
      const isOnBox = below.some((part) => part.closest("g.node, .box"));
      if (grips.length < 2 && !isOnBox) return;
      const distances = grips.map((grip) => distanceTo(grip, event));
      const nearest = isOnBox ? null : grips[distances.indexOf(Math.min(...distances))];
      for (const grip of grips) grip.classList.toggle("farther", grip !== nearest);
    };
    svg.addEventListener("pointermove", preferNearest);
    svg.addEventListener("pointerdown", preferNearest);
  }

  /**
   * A map's coordinates do not follow the size of its image.
   * @param {HTMLElement} figure
   * @param {number} scale
   */
  function scaleMap(figure, scale) {
    for (const area of figure.querySelectorAll("area")) {
      area.dataset.coords ??= area.coords;
      area.coords = area.dataset.coords
        .split(",")
        .map((number) => Math.round(Number(number) * scale))
        .join();
    }
  }

  /**
   * @param {HTMLElement} figure
   * @returns {ReturnType<typeof choiceInQuery>}
   */
  function zoomInAddress(figure) {
    if (figure.dataset.zoom === undefined) return choiceInQuery("zoom", figure, "figure.picture");
    return {
      read: () => figure.dataset.zoom ?? null,
      write: (detail) => figure.dispatchEvent(new CustomEvent("picturezoom", { detail })),
    };
  }

  /**
   * @param {string | null} value
   * @returns {{scale: number, centre: Point, isFull: boolean} | null}
   */
  function parseZoom(value) {
    const parts = value?.split(",") ?? [];
    const [scale, x, y] = parts.map((part) => parseFloat(part) / 100);
    if (!Number.isFinite(scale + x + y)) return null;
    return { scale, centre: { x, y }, isFull: parts[3] === "full" };
  }

  /**
   * A finger moves the view without help.
   * @param {HTMLElement} view
   */
  function moveByDragging(view) {
    view.addEventListener("dragstart", (event) => event.preventDefault());
    view.addEventListener("pointerdown", (down) => {
      const isOnScrollbar =
        down.target === view && (down.offsetX > view.clientWidth || down.offsetY > view.clientHeight);
      const fits = view.scrollWidth <= view.clientWidth && view.scrollHeight <= view.clientHeight;
      if (down.pointerType !== "mouse" || down.button !== 0 || isOnScrollbar || fits) return;
      const [left, top, ended] = [view.scrollLeft, view.scrollTop, new AbortController()];
      const move = (/** @type {PointerEvent} */ { clientX, clientY, pointerId }) => {
        const [x, y] = [down.clientX - clientX, down.clientY - clientY];
        if (!view.hasPointerCapture(pointerId) && Math.hypot(x, y) < LEAST_DRAG) return;
        // The click at the end then goes to the view, and not to a link in it.
        view.setPointerCapture(pointerId);
        view.classList.add("dragged");
        view.scrollTo(left + x, top + y);
      };
      const end = () => {
        ended.abort();
        view.classList.remove("dragged");
      };
      window.addEventListener("pointermove", move, { signal: ended.signal });
      for (const name of ["pointerup", "pointercancel"])
        window.addEventListener(name, end, { signal: ended.signal });
    });
  }

  /**
   * @param {string} tag
   * @param {Record<string, string>} attributes
   * @param {...(Node | string)} children
   */
  function make(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  /**
   * @param {string} text
   * @param {Record<string, string>} attributes
   * @param {() => void} act
   */
  function button(text, attributes, act) {
    const made = make("button", { type: "button", ...attributes }, text);
    made.addEventListener("click", act);
    return made;
  }

  /**
   * @param {HTMLElement} figure
   * @param {Drawn} drawn
   */
  function improve(figure, drawn) {
    const view = make("div", {
      class: "picture-view",
      tabindex: "0",
      role: "group",
      "aria-label": "Picture. Plus and minus zoom, 0 fits, F opens it full size.",
    });
    const end = make("span", { tabindex: "-1" });
    let [scale, isZoomed, openedWidth, settling] = [1, false, 0, 0];
    const address = zoomInAddress(figure);
    // It waits until the picture has a size, and is not folded away.
    let recalled = parseZoom(address.read());
    const isFull = () => figure.classList.contains("full");

    /**
     * @param {number} wanted
     * @param {Point} centre
     */
    function show(wanted, centre) {
      const size = naturalSize(drawn);
      if (size.x === 0) return;
      scale = Math.min(Math.max(wanted, LEAST_SCALE), MOST_SCALE);
      Object.assign(drawn.style, {
        width: `${Math.floor(size.x * scale)}px`,
        height: `${Math.floor(size.y * scale)}px`,
        minWidth: "0",
        maxWidth: "none",
      });
      scaleMap(figure, scale);
      const now = middleOf(view, drawn);
      view.scrollBy((centre.x - now.x) * size.x * scale, (centre.y - now.y) * size.y * scale);
    }

    /** @returns {Point} the scales at which the width and the height fit */
    function fitting() {
      const { paddingLeft, maxHeight } = getComputedStyle(view);
      const [size, padding] = [naturalSize(drawn), 2 * parseFloat(paddingLeft) + 1];
      const height = parseFloat(maxHeight) || view.offsetHeight;
      return { x: (view.clientWidth - padding) / size.x, y: (height - padding) / size.y };
    }

    function open() {
      if (naturalSize(drawn).x === 0 || view.clientWidth === 0) return;
      const wanted = recalled;
      [isZoomed, recalled] = [wanted !== null, null];
      if (wanted) return show(wanted.scale, wanted.centre);
      // The width fits if it can be read so, and the height too if that takes little.
      const { x, y } = fitting();
      const most = Math.min(x, y >= READING_SCALE ? y : 1, 1);
      show(isFull() ? 1 : Math.max(most, READING_SCALE), { x: 0, y: 0 });
      show(scale, openingPoint(figure, drawn));
      centreBoxesThatFit(view);
    }

    function remember() {
      const { x, y } = middleOf(view, drawn);
      const parts = [scale, x, y].map((part) => String(Math.round(part * 1000) / 10));
      if (isFull()) parts.push("full");
      if (figure.isConnected) address.write(isZoomed || isFull() ? parts.join() : "");
    }

    /** @param {number} wanted */
    function zoom(wanted) {
      isZoomed = true;
      show(wanted, middleOf(view, drawn));
      remember();
    }

    /** @param {boolean} fills */
    function setFull(fills) {
      figure.classList.toggle("full", fills);
      full.textContent = fills ? "Close" : "Full size";
    }

    function toggleFull() {
      setFull(!isFull());
      open();
      remember();
    }

    /** @type {Record<string, () => void>} */
    const keys = {
      "+": () => zoom(scale * STEP),
      "=": () => zoom(scale * STEP),
      "-": () => zoom(scale / STEP),
      0: () => zoom(Math.min(fitting().x, fitting().y, 1)),
      f: toggleFull,
    };
    const full = button("Full size", { title: "Fill the window (F)" }, toggleFull);
    const tools = make(
      "div",
      { class: "picture-tools" },
      button("Skip the picture", { class: "skip" }, () => end.focus()),
      button("\u2212", { "aria-label": "Zoom out", title: "Zoom out (-)" }, keys["-"]),
      button("+", { "aria-label": "Zoom in", title: "Zoom in (+)" }, keys["+"]),
      button("Fit", { title: "Show all of it (0)" }, keys[0]),
      full,
    );

    if (drawn.parentElement?.matches(".scroll")) drawn.parentElement.remove();
    view.append(drawn, ...figure.querySelectorAll("map"));
    figure.prepend(tools, view);
    view.after(end);
    figure.removeAttribute("tabindex");
    if (drawn instanceof SVGSVGElement) addGrips(drawn);
    moveByDragging(view);
    setFull(recalled?.isFull ?? false);
    if (isFull()) view.focus();

    figure.addEventListener("keydown", (event) => {
      const closes = event.key === "Escape" && isFull();
      const act = closes ? toggleFull : keys[event.key.toLowerCase()];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
    // What a link leads to, and whatever else gets the focus, lies behind a full-size picture.
    const leaveFull = () => isFull() && toggleFull();
    view.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("a, area")) setTimeout(leaveFull);
    });
    figure.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget instanceof Node && !figure.contains(relatedTarget)) leaveFull();
    });
    figure.addEventListener("picturechange", () => show(scale, openingPoint(figure, drawn)));
    view.addEventListener("scroll", () => {
      clearTimeout(settling);
      if (isZoomed || isFull()) settling = setTimeout(remember, 150);
    });
    const openUnlessZoomed = () => isZoomed || open();
    drawn.addEventListener("load", openUnlessZoomed);
    // Also when a folded list that holds the figure is opened.
    new ResizeObserver(() => {
      if (isZoomed || tools.offsetWidth === openedWidth) return;
      openedWidth = tools.offsetWidth;
      requestAnimationFrame(openUnlessZoomed);
    }).observe(tools);
    open();
  }

  function improveAll() {
    for (const figure of document.querySelectorAll("figure.picture:not(.zoomable)")) {
      const drawn = figure.querySelector("img, svg");
      if (!drawn) continue;
      figure.classList.add("zoomable");
      improve(/** @type {HTMLElement} */ (figure), /** @type {Drawn} */ (drawn));
    }
  }

  improveAll();
  new MutationObserver(improveAll).observe(document.body, { childList: true, subtree: true });
})();
