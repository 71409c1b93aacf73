// The pictures that Graphviz laid out ahead of time. Only their geometry and labels are taken from
// the SVG, which is never put into the page; the views decide what each part says and links to.
"use strict";
/* exported loadDrawing, setLook */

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

/** @param {Element} group of a node */
function boxShapes(group) {
  const corners = numbersOf(find(group, "polygon"), "points");
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - x, Math.max(...ys) - y];
  const lines = [...group.querySelectorAll("text")];
  return [
    shape("rect", { x, y, width, height, rx: 3 }),
    ...lines.map((line, index) =>
      shape("text", { x: x + width / 2, y: y + height / 2 + 3.5 + 11 * (index - (lines.length - 1) / 2) }, line.textContent),
    ),
  ];
}

/** @param {Element} group of an edge */
function arrowShapes(group) {
  const d = find(group, "path").getAttribute("d");
  const stroke = /** @type {SVGPathElement} */ (shape("path", { class: "stroke", d }));
  const middle = stroke.getPointAtLength(stroke.getTotalLength() / 2);
  return [
    shape("path", { class: "grip", d }),
    stroke,
    shape("polygon", { points: group.querySelector("polygon")?.getAttribute("points") }),
    shape("text", { x: middle.x, y: middle.y + 3 }),
  ];
}

/**
 * @param {"includes" | "included-by" | "directories"} kind
 * @param {string} subject
 * @returns {Promise<Drawing | null>} null if it was not drawn ahead of time
 */
async function loadDrawing(kind, subject) {
  const listed = (await load("pictures")).find((entry) => entry.kind === kind && report.names[entry.subject] === subject);
  if (!listed) return null;
  const { svg, nodes } = await load("picture", listed.number);
  const source = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const named = (/** @type {Element} */ group) =>
    (find(group, "title").textContent?.match(/\d+/g) ?? []).map((number) => nodes[Number(number) - 1]);
  const link = (/** @type {SVGElement[]} */ shapes) => shape("a", {}, shape("title", {}), shapes);
  const boxes = [...source.querySelectorAll(".node")].map((group) => ({ ...named(group)[0], part: link(boxShapes(group)) }));
  const arrows = [...source.querySelectorAll(".edge")].map((group) => {
    const [tail, head] = named(group);
    return { tail: tail.name, head: head.name, part: link(arrowShapes(group)) };
  });
  const [, , width, height] = numbersOf(source, "viewBox");
  const parts = shape("g", { transform: find(source, ".graph").getAttribute("transform") }, [...arrows, ...boxes].map(({ part }) => part));
  const style = `width: 100%; min-width: ${Math.round(width * 0.85)}px; max-width: ${Math.round(width * 1.45)}px`;
  return { svg: shape("svg", { viewBox: `0 0 ${width} ${height}`, style, role: "group", "aria-label": `Graph of ${subject}` }, parts), boxes, arrows };
}

/**
 * @param {SVGElement} part of a box or an arrow
 * @param {{classes: (string | false)[], href: string | null, tooltip: string, current?: boolean}} look
 */
function setLook(part, { classes, href, tooltip, current = false }) {
  part.setAttribute("class", classes.filter(Boolean).join(" "));
  find(part, "title").textContent = tooltip;
  for (const [name, value] of Object.entries({ href, "aria-current": current ? "true" : null })) {
    if (value === null) part.removeAttribute(name);
    else part.setAttribute(name, value);
  }
}
