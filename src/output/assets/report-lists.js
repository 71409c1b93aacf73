// Lists and tables. Each has a name, under which the address keeps its length (NAME.rows) and its
// order (NAME.sort).
"use strict";
/* exported paged, table, countColumn, entries, folded */

/**
 * Puts the first items into `parent`, and gives a button for the rest.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item, index: number) => Node[]} render
 * @param {{name: string, first: number}} options
 */
function paged(parent, items, render, { name, first }) {
  const button = element("button", { type: "button", class: "more" });
  let shown = 0;
  const showUpTo = (/** @type {number} */ end) => {
    for (; shown < Math.min(end, items.length); shown++)
      parent.append(...render(items[shown], shown));
    button.textContent = `Show more (${formatCount(items.length - shown)} left)`;
    button.hidden = shown === items.length;
  };
  button.addEventListener("click", () => {
    const last = parent.lastElementChild;
    showUpTo(Math.max(shown * 3, 30));
    remember({ [`${name}.rows`]: String(shown) });
    last?.nextElementSibling?.querySelector("a")?.focus({ preventScroll: true });
  });
  showUpTo(Math.max(first, Number(recall(`${name}.rows`)) || 0));
  return button;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, name: string) => Content} render it gets a name for lists inside the entry
 * @param {{name: string, first?: number, nested?: boolean}} options
 */
function entries(items, render, { name, first = 10, nested = false }) {
  const list = element("ul", { class: !nested && "entries" });
  const more = paged(
    list,
    items,
    (item, index) => [element("li", {}, render(item, `${name}.${index + 1}`))],
    { name, first },
  );
  return element("div", {}, list, more);
}

/**
 * @param {string} name
 * @param {string} summary
 * @param {Content} content
 */
function folded(name, summary, content) {
  const details = element(
    "details",
    { open: isOpen(name) && "open" },
    element("summary", { class: "faint" }, summary),
    content,
  );
  details.addEventListener("toggle", () => rememberOpen(name, details.hasAttribute("open")));
  return details;
}

/** @typedef {number | string | null | undefined} SortKey a row without one comes last */
/**
 * @template Item
 * @typedef {object} Column
 * @property {string} title
 * @property {boolean} [number] it stands to the right, and sorts from the largest down
 * @property {boolean} [descending] overrides that direction
 * @property {(item: Item) => SortKey} key
 * @property {(item: Item) => Content} cell
 */
/**
 * @template Item
 * @typedef {object} Branching how rows open into the rows below them
 * @property {(item: Item) => Item[]} below
 * @property {(item: Item) => string} name unlike that of any other row
 * @property {(item: Item) => string} label of its button
 */

/**
 * @template Item
 * @param {string} title
 * @param {(item: Item) => number | undefined} key
 * @param {(amount: number) => Content} [format]
 * @returns {Column<Item>}
 */
function countColumn(title, key, format = formatCount) {
  const cell = (/** @type {Item} */ item) => {
    const amount = key(item);
    return amount !== undefined && format(amount);
  };
  return { title, number: true, key, cell };
}

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

/**
 * As the address has them: "weight" is upwards, and "-weight" downwards.
 * @template Item
 * @param {Column<Item>} column
 * @returns {string[]} the column's two orders, the more useful first
 */
function ordersOf({ title, number = false, descending = number }) {
  const name = (title.toLowerCase().match(/\w+/g) ?? []).join("-");
  return descending ? [`-${name}`, name] : [name, `-${name}`];
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {string} order
 */
function sortedBy(items, columns, order) {
  const column = columns.find((other) => ordersOf(other).includes(order));
  if (!column) return items;
  const sign = order.startsWith("-") ? -1 : 1;
  return items
    .map((item) => ({ item, key: column.key(item) ?? null }))
    .sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return sign * (typeof a === "number" ? a - Number(b) : NATURAL_ORDER.compare(a, String(b)));
    })
    .map(({ item }) => item);
}

/**
 * Gives a row of a tree its button.
 * @template Item
 * @param {HTMLElement} row
 * @param {Item} item
 * @param {Branching<Item>} tree
 * @param {(items: Item[]) => HTMLElement[]} rowsBelow
 * @returns {HTMLElement[]} the row, and those below it if it is open
 */
function branch(row, item, { below, name, label }, rowsBelow) {
  const children = below(item);
  const depth = Number(row.dataset.depth);
  const toggle =
    children.length > 0
      ? element("button", { type: "button", class: "toggle", "aria-label": label(item) })
      : element("span", { class: "toggle" });
  const cell = find(row, "td");
  const content = element("span", {}, [...cell.childNodes]);
  cell.append(element("div", { class: "branch" }, toggle, content));
  row.style.setProperty("--depth", String(depth - 1));
  if (children.length === 0) return [row];
  const setOpen = (/** @type {boolean} */ opens) => {
    toggle.setAttribute("aria-expanded", String(opens));
    toggle.textContent = opens ? "\u2212" : "+";
    return opens ? rowsBelow(children) : [];
  };
  toggle.addEventListener("click", () => {
    const opens = toggle.getAttribute("aria-expanded") === "false";
    rememberOpen(name(item), opens);
    while (Number(row.nextElementSibling?.getAttribute("data-depth")) > depth)
      row.nextElementSibling?.remove();
    row.after(...setOpen(opens));
  });
  return [row, ...setOpen(isOpen(name(item)))];
}

/**
 * A heading sorts by its column, then the other way, and then as the table came.
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {{name: string, order?: string, first?: number, empty?: string,
 *   row?: (item: Item) => Attributes, tree?: Branching<Item>}} options `order` is the one that the
 *   items come in, if it is a column's
 */
function table(items, columns, options) {
  const { name, order: usual = "", first = 10, empty = "None.", row = () => ({}), tree } = options;
  if (items.length === 0) return element("p", { class: "faint" }, empty);
  const body = element("tbody", {});
  const foot = element("div", {});
  let order = recall(`${name}.sort`) ?? usual;

  /** @type {(item: Item, depth: number) => HTMLElement[]} */
  const rowsOf = (item, depth) => {
    const cells = columns.map(({ title, number, cell }) =>
      element("td", { class: number && "number", "data-label": title }, cell(item)),
    );
    const made = element("tr", { ...row(item), "data-depth": tree && depth }, cells);
    if (!tree) return [made];
    return branch(made, item, tree, (below) =>
      sortedBy(below, columns, order).flatMap((next) => rowsOf(next, depth + 1)),
    );
  };
  const draw = () => {
    const sorted = sortedBy(items, columns, order);
    body.replaceChildren();
    foot.replaceChildren(paged(body, sorted, (item) => rowsOf(item, 1), { name, first }));
    for (const [index, heading] of headings.entries()) {
      if (!ordersOf(columns[index]).includes(order)) heading.removeAttribute("aria-sort");
      else heading.setAttribute("aria-sort", order.startsWith("-") ? "descending" : "ascending");
    }
  };
  const headings = columns.map((column) => {
    const button = element("button", { type: "button" }, column.title);
    button.addEventListener("click", () => {
      const orders = ordersOf(column);
      order = orders[orders.indexOf(order) + 1] ?? usual;
      remember({ [`${name}.sort`]: order === usual ? null : order });
      draw();
    });
    return element("th", { scope: "col", class: column.number && "number" }, button);
  });

  draw();
  const head = element("thead", {}, element("tr", {}, headings));
  return element(
    "div",
    { class: "scroll" },
    element("table", { class: `data stacked${tree ? " tree" : ""}` }, head, body),
    foot,
  );
}
