// The pictures that Graphviz laid out ahead of time. Only their geometry and labels are taken from
// the SVG, which is never put into the page; the views decide what each part says and links to.
"use strict";
/* exported loadDrawing, setLook, boxPart, arrowPart, assembleDrawing, drawingFigure, openOn,
   showLabels, wholeLink */

/** @typedef {{name: Name, partial: boolean, part: SVGElement}} Box */
/** @typedef {{tail: Name, head: Name, part: SVGElement}} Arrow */
/** @typedef {{svg: SVGElement, boxes: Box[], arrows: Arrow[]}} Drawing */

/**
 * @param {Element} source
 * @param {string} name
 */
function numbersOf(source, name) {
  return (source.getAttribute(name)?.match(/-?[\d.]+/g) ?? []).map(Number);
}

/**
 * @param {{x: number, y: number, width: number, height: number}} frame
 * @param {string[]} lines
 */
function boxPart({ x, y, width, height }, lines) {
  const top = y + height / 2 + 3.5 - 5.5 * (lines.length - 1);
  return shape(
    "a",
    {},
    shape("title", {}),
    shape("rect", { x, y, width, height, rx: 3 }),
    lines.map((line, index) => shape("text", { x: x + width / 2, y: top + 11 * index }, line)),
  );
}

/**
 * @param {string} d the line, as an SVG path
 * @param {string} points the corners of the head
 */
function arrowPart(d, points) {
  return shape(
    "a",
    {},
    shape("title", {}),
    ["grip", "stroke"].map((name) => shape("path", { class: name, d })),
    shape("polygon", { points }),
    shape("text", {}),
  );
}

// In percent of an arrow's length. None is the middle, where the labels of opposite arrows would meet.
const LABEL_PLACES = [38, 62, 25, 75, 88, 12, 31, 69, 18, 82, 44, 56, 34, 66, 21, 79, 15, 85, 6];

/**
 * Points a few units apart on a path of cubic curves. The browser's own way is too slow for all lines.
 * @param {Element} path
 */
function* pointsOn(path) {
  const n = numbersOf(path, "d");
  for (let i = 0; i + 7 < n.length; i += 6) {
    const steps = Math.ceil(Math.hypot(n[i + 6] - n[i], n[i + 7] - n[i + 1]) / 3);
    for (let step = 0; step < steps; step++) {
      const [t, u] = [step / steps, 1 - step / steps];
      const at = (/** @type {number} */ k) =>
        u ** 3 * n[k] + 3 * u * t * (u * n[k + 2] + t * n[k + 4]) + t ** 3 * n[k + 6];
      yield [at(i), at(i + 1)];
    }
  }
}

/**
 * @param {Element[]} strokes
 * @returns {(place: DOMPoint, own: Element) => boolean} whether another line runs through a label
 */
function findCrossings(strokes) {
  const cell = (/** @type {number} */ x, /** @type {number} */ y) =>
    Math.round(y / 6) * 65536 + Math.round(x / 6);
  /** @type {Map<number, Element | null>} null where there are several */
  const owners = new Map();
  for (const stroke of strokes) {
    for (const [x, y] of pointsOn(stroke)) {
      const owner = owners.get(cell(x, y));
      owners.set(cell(x, y), owner === undefined || owner === stroke ? stroke : null);
    }
  }
  return ({ x, y }, own) =>
    [-6, 0, 6].some((dx) =>
      [-3, 3].some((dy) => ![undefined, own].some((ok) => ok === owners.get(cell(x + dx, y + dy)))),
    );
}

/**
 * Each label takes the first place on its arrow that is free of labels and lines, or else the least
 * crowded. Short arrows have the least choice, and so choose first.
 * @param {Arrow[]} arrows
 * @returns {Element[]} the parts whose label lies on another line
 */
function placeLabels(arrows) {
  /** @type {DOMPoint[]} */
  const taken = [];
  /** The distance to the nearest label, in sizes of a label, and at most 1. */
  const room = (/** @type {DOMPoint} */ { x, y }) =>
    taken.reduce(
      (least, other) =>
        Math.min(least, Math.max(Math.abs(other.x - x) / 26, Math.abs(other.y - y) / 12)),
      1,
    );
  const lines = arrows.map(({ part }) => {
    const stroke = /** @type {SVGPathElement} */ (part.querySelector(".stroke"));
    return { part, stroke, length: stroke.getTotalLength() };
  });
  const isCrossed = findCrossings(lines.map(({ stroke }) => stroke));
  const crossed = [];
  for (const { part, stroke, length } of lines.sort((a, b) => a.length - b.length)) {
    let [place, most] = [new DOMPoint(), -1];
    for (const at of LABEL_PLACES) {
      const tried = stroke.getPointAtLength((length * at) / 100);
      const merit = room(tried) - (isCrossed(tried, stroke) ? 0.1 : 0);
      if (merit > most) [place, most] = [tried, merit];
      if (most === 1) break;
    }
    taken.push(place);
    find(part, "text").setAttribute("x", String(place.x));
    find(part, "text").setAttribute("y", String(place.y + 3.5));
    if (isCrossed(place, stroke)) crossed.push(part);
  }
  return crossed;
}

/**
 * Places the labels of the arrows that are shown. One that cannot avoid another line is repeated
 * above all lines.
 * @param {Drawing} drawing
 */
function showLabels({ svg, arrows }) {
  for (const old of svg.querySelectorAll(".count")) old.remove();
  const shown = arrows.filter(({ part }) => !part.matches(".absent") && find(part, "text").textContent);
  for (const part of placeLabels(shown)) {
    const copy = /** @type {Element} */ (find(part, "text").cloneNode(true));
    const tone = ["added", "removed"].find((name) => part.classList.contains(name)) ?? "quiet";
    find(svg, "g").append(furnish(copy, { class: `count ${tone}`, "aria-hidden": "true" }, []));
  }
}

/**
 * @param {Box[]} boxes
 * @param {Arrow[]} arrows
 * @param {{width: number, height: number, transform: string | null, subject: string}} canvas
 * @returns {Drawing}
 */
function assembleDrawing(boxes, arrows, { width, height, transform, subject }) {
  const parts = shape(
    "g",
    { transform },
    [...arrows, ...boxes].map(({ part }) => part),
  );
  const svg = shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": `Graph of ${subject}` },
    parts,
  );
  return { svg, boxes, arrows };
}

/**
 * picture.js gives the figure its size and its tools.
 * @param {Drawing} drawing
 * @param {HTMLElement} caption
 */
function drawingFigure({ svg }, caption) {
  const figure = element("figure", { id: "picture", class: "picture themed drawing" }, svg, caption);
  figure.dataset.zoom = recall("zoom") ?? "";
  figure.addEventListener("picturezoom", (event) =>
    remember({ zoom: /** @type {CustomEvent<string>} */ (event).detail }),
  );
  return figure;
}

/**
 * Leads to the picture with all its boxes, or back from it.
 * @param {boolean} isWhole now
 * @param {string} label
 */
function wholeLink(isWhole, label) {
  return element("a", linkWithin({ whole: isWhole ? null : "1", zoom: null }), label);
}

/**
 * Has the figure show where an arrow starts. The middle of a long one may be far from any box.
 * @param {HTMLElement} figure
 * @param {Element} arrow
 */
function openOn(figure, arrow) {
  const { width, height } = /** @type {SVGSVGElement} */ (arrow.closest("svg")).viewBox.baseVal;
  const group = /** @type {SVGGElement} */ (arrow.closest("g"));
  const { x, y } = /** @type {SVGPathElement} */ (arrow.querySelector(".stroke"))
    .getPointAtLength(0)
    .matrixTransform(group.transform.baseVal.consolidate()?.matrix);
  figure.dataset.focus = `${x / width} ${y / height}`;
  figure.dispatchEvent(new Event("picturechange"));
}

/** @param {Element} group of a node in Graphviz's SVG */
function readBox(group) {
  const corners = numbersOf(find(group, "polygon"), "points");
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const lines = [...group.querySelectorAll("text")].map((line) => line.textContent ?? "");
  return boxPart({ x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y }, lines);
}

/** @param {Element} group of an edge in Graphviz's SVG */
function readArrow(group) {
  return arrowPart(
    group.querySelector("path")?.getAttribute("d") ?? "M0 0",
    group.querySelector("polygon")?.getAttribute("points") ?? "",
  );
}

/**
 * @param {"includes" | "included-by" | "directories"} kind
 * @param {string} subject
 * @param {boolean} isWhole
 * @returns {Promise<Drawing | null>} null if there is no picture
 */
async function loadDrawing(kind, subject, isWhole) {
  const picture = await loadPicture(kind, subject, isWhole);
  if (!picture) return null;
  const { svg, nodes } = picture;
  const source = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const named = (/** @type {Element} */ group) =>
    (find(group, "title").textContent?.match(/\d+/g) ?? []).map(
      (number) => nodes[Number(number) - 1],
    );
  const boxes = [...source.querySelectorAll(".node")].map((group) => ({
    ...named(group)[0],
    part: readBox(group),
  }));
  const arrows = [...source.querySelectorAll(".edge")].map((group) => {
    const [tail, head] = named(group);
    return { tail: tail.name, head: head.name, part: readArrow(group) };
  });
  const [, , width, height] = numbersOf(source, "viewBox");
  return assembleDrawing(boxes, arrows, {
    width,
    height,
    transform: find(source, ".graph").getAttribute("transform"),
    subject,
  });
}

/**
 * @param {SVGElement} part of a box or an arrow
 * @param {{classes: (string | false)[], href: string | null, tooltip: string, current?: boolean}}
 *   look
 */
function setLook(part, { classes, href, tooltip, current = false }) {
  part.setAttribute("class", classes.filter(Boolean).join(" "));
  find(part, "title").textContent = tooltip;
  for (const [name, value] of Object.entries({ href, "aria-current": current ? "true" : null })) {
    if (value === null) part.removeAttribute(name);
    else part.setAttribute(name, value);
  }
}
