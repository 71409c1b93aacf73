// The light view of a file that was not drawn ahead of time: its nearest neighbours as a tree.
"use strict";
/* exported sketchTree */

const SKETCH = { mostBoxes: 16, rowHeight: 27, boxHeight: 19, gap: 46, letterWidth: 5.7 };

/**
 * @typedef {{name: Name, depth: number, parent: Twig | null, children: Twig[], partial: boolean,
 *   y: number}} Twig
 */

/**
 * @param {Name} root
 * @param {(name: Name) => Name[]} neighbours
 * @returns {Twig[]} breadth first
 */
function growTree(root, neighbours) {
  /** @type {Map<Name, Twig>} */
  const twigs = new Map([
    [root, { name: root, depth: 0, parent: null, children: [], partial: false, y: 0 }],
  ]);
  for (const parent of twigs.values()) {
    for (const name of neighbours(parent.name).filter((other) => !twigs.has(other))) {
      parent.partial = twigs.size === SKETCH.mostBoxes;
      if (parent.partial) break;
      const twig = { name, depth: parent.depth + 1, parent, children: [], partial: false, y: 0 };
      parent.children.push(twig);
      twigs.set(name, twig);
    }
  }
  return [...twigs.values()];
}

/**
 * Gives each leaf a row, and puts a parent midway among its children.
 * @param {Twig} twig
 * @param {number} row the first free one
 * @returns {number} the first free one afterwards
 */
function placeRows(twig, row) {
  const end =
    twig.children.length > 0
      ? twig.children.reduce((next, child) => placeRows(child, next), row)
      : row + 1;
  twig.y = ((row + end) / 2) * SKETCH.rowHeight;
  return end;
}

/**
 * @param {Name} root
 * @param {(name: Name) => Name[]} neighbours
 * @param {boolean} backward the arrows point to the root
 * @returns {Drawing}
 */
function sketchTree(root, neighbours, backward) {
  const twigs = growTree(root, neighbours);
  const height = placeRows(twigs[0], 0) * SKETCH.rowHeight;
  const label = (/** @type {Twig} */ twig) => baseName(report.names[twig.name]);
  const widths = [...groupBy(twigs, ({ depth }) => depth).values()].map(
    (column) => 18 + SKETCH.letterWidth * Math.max(...column.map((twig) => label(twig).length)),
  );
  const left = (/** @type {number} */ depth) =>
    widths.slice(0, depth).reduce((sum, width) => sum + width + SKETCH.gap, 2);
  const boxes = twigs.map((twig) => {
    const frame = {
      x: left(twig.depth),
      y: twig.y - SKETCH.boxHeight / 2,
      width: widths[twig.depth],
      height: SKETCH.boxHeight,
    };
    return { name: twig.name, partial: twig.partial, part: boxPart(frame, [label(twig)]) };
  });
  const arrows = twigs.flatMap(({ name, depth, parent, y }) => {
    if (!parent) return [];
    const [from, to] = [left(depth) - SKETCH.gap, left(depth)];
    const [start, end, middle] = [
      from + (backward ? 7 : 0),
      to - (backward ? 0 : 7),
      (from + to) / 2,
    ];
    const [tip, base, level] = backward ? [from, start, parent.y] : [to, end, y];
    const line = `M${start} ${parent.y}C${middle} ${parent.y} ${middle} ${y} ${end} ${y}`;
    return {
      tail: parent.name,
      head: name,
      part: arrowPart(line, `${tip},${level} ${base},${level - 3} ${base},${level + 3}`),
    };
  });
  return assembleDrawing(boxes, arrows, {
    width: left(widths.length) - SKETCH.gap + 2,
    height,
    transform: null,
    subject: report.names[root],
  });
}
