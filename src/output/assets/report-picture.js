// The pictures that Graphviz laid out ahead of time. Only their geometry and labels are taken from
// the SVG, which is never put into the page; the views decide what each part says and links to.
"use strict";
/* exported loadDrawing, setLook, boxPart, arrowPart, assembleDrawing, drawingFigure, openOn */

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

/**
 * Each label takes the first free place on its arrow. None is at the middle, where those of two
 * opposite arrows would meet.
 * @param {Arrow[]} arrows
 */
function placeLabels(arrows) {
  /** @type {DOMPoint[]} */
  const taken = [];
  const isFree = (/** @type {DOMPoint} */ { x, y }) =>
    taken.every((other) => Math.abs(other.x - x) > 22 || Math.abs(other.y - y) > 11);
  for (const { part } of arrows) {
    const stroke = /** @type {SVGPathElement} */ (part.querySelector(".stroke"));
    const length = stroke.getTotalLength();
    const places = [0.38, 0.62, 0.25, 0.75, 0.88].map((at) => stroke.getPointAtLength(length * at));
    const place = places.find(isFree) ?? places[0];
    taken.push(place);
    find(part, "text").setAttribute("x", String(place.x));
    find(part, "text").setAttribute("y", String(place.y + 3.5));
  }
}

/**
 * @param {Box[]} boxes
 * @param {Arrow[]} arrows
 * @param {{width: number, height: number, transform: string | null, subject: string}} canvas
 * @returns {Drawing}
 */
function assembleDrawing(boxes, arrows, { width, height, transform, subject }) {
  placeLabels(arrows);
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
  return element("figure", { class: "picture themed drawing" }, svg, caption);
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
 * @returns {Promise<Drawing | null>} null if there is no picture
 */
async function loadDrawing(kind, subject) {
  const picture = await loadPicture(kind, subject);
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
