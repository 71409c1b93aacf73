// The picture of a file that Graphviz has not drawn: a tree of the shortest routes.
"use strict";
/* exported SKETCH, growTree, sketchTree */

const SKETCH = {
  mostBoxes: 16,
  mostLetters: 40,
  rowHeight: 27,
  boxHeight: 19,
  gap: 46,
  letterWidth: 5.7,
};

/**
 * @typedef {{name: Name, depth: number, parent: Twig | null, children: Twig[], partial: boolean,
 *   rows: number, firstRow: number, y: number}} Twig
 */

/**
 * @param {Name} root
 * @param {(name: Name) => Name[]} neighbours
 * @param {number} most
 * @returns {Twig[]} breadth first
 */
function growTree(root, neighbours, most) {
  /** @type {(name: Name, parent: Twig | null) => Twig} */
  const twigOf = (name, parent) => {
    const depth = parent ? parent.depth + 1 : 0;
    return { name, depth, parent, children: [], partial: false, rows: 1, firstRow: 0, y: 0 };
  };
  const twigs = new Map([[root, twigOf(root, null)]]);
  for (const parent of twigs.values()) {
    for (const name of neighbours(parent.name).filter((other) => !twigs.has(other))) {
      parent.partial = twigs.size === most;
      if (parent.partial) break;
      const twig = twigOf(name, parent);
      parent.children.push(twig);
      twigs.set(name, twig);
    }
  }
  return [...twigs.values()];
}

/**
 * Gives each leaf a row, and puts a parent midway among its children, or near the first of many.
 * Small branches come first, so that a large tree starts with the root's own neighbours.
 * @param {Twig[]} twigs breadth first
 * @returns {number} the rows taken
 */
function placeRows(twigs) {
  for (const twig of [...twigs].reverse())
    twig.rows = twig.children.reduce((sum, { rows }) => sum + rows, 0) || 1;
  for (const twig of twigs) {
    let row = twig.firstRow;
    twig.children.sort((a, b) => a.rows - b.rows);
    for (const child of twig.children) [child.firstRow, row] = [row, row + child.rows];
    twig.y = (twig.firstRow + Math.min(twig.rows, SKETCH.mostBoxes) / 2) * SKETCH.rowHeight;
  }
  return twigs[0].rows;
}

/**
 * @param {Name} root
 * @param {(name: Name) => Name[]} neighbours
 * @param {boolean} backward the arrows point to the root
 * @param {boolean} isWhole
 * @returns {Drawing}
 */
function sketchTree(root, neighbours, backward, isWhole) {
  const twigs = growTree(root, neighbours, isWhole ? Infinity : SKETCH.mostBoxes);
  const height = placeRows(twigs) * SKETCH.rowHeight;
  const namesakes = groupBy(twigs, ({ name }) => baseName(report.names[name]));
  const label = (/** @type {Twig} */ { name }) => {
    const path = report.names[name];
    const parts = namesakes.get(baseName(path))?.length === 1 ? 1 : 2;
    const text = path.split("/").slice(-parts).join("/");
    const half = SKETCH.mostLetters / 2;
    return text.length > 2 * half ? `${text.slice(0, half)}\u2026${text.slice(1 - half)}` : text;
  };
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
