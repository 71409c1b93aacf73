// Building blocks that know nothing of the data. Strings only ever become text nodes.
"use strict";
/* exported furnish, element, shape, template, fill, find, tabs, card, note, wrongLink, badge, meter,
   formatCount, formatBytes, signed, counted, groupBy */

/** @typedef {Node | string | null | false | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Content */
/** @typedef {Record<string, string | number | null | false | undefined>} Attributes */

/** @param {Content[]} content */
function nodesOf(content) {
  return /** @type {(Node | string)[]} */ (content.flat(3).filter(Boolean));
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function furnish(made, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0) made.setAttribute(name, String(value));
  }
  for (const node of nodesOf(content)) made.append(node);
  return made;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Content} content
 */
function element(tag, attributes, ...content) {
  return furnish(document.createElement(tag), attributes, content);
}

/**
 * The same for SVG.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Content} content
 */
function shape(tag, attributes, ...content) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * @param {ParentNode} root
 * @param {string} selector of something that is always there
 */
function find(root, selector) {
  return /** @type {HTMLElement} */ (root.querySelector(selector));
}

/**
 * @param {ParentNode} root
 * @param {Record<string, Content>} slots by `data-slot`; null removes the slot's section
 */
function fill(root, slots) {
  for (const [name, content] of Object.entries(slots)) {
    const slot = find(root, `[data-slot="${name}"]`);
    if (content === null) slot.closest("section")?.remove();
    slot.replaceChildren();
    furnish(slot, {}, [content]);
  }
}

/**
 * @param {string} view that has a template in the page
 * @param {Record<string, Content>} slots
 */
function template(view, slots) {
  const source = /** @type {HTMLTemplateElement} */ (find(document, `#${view}-view`));
  const made = element("div", {}, source.content.cloneNode(true));
  fill(made, slots);
  return made;
}

/** @param {[label: string, href: string, current: boolean][]} choices */
function tabs(choices) {
  return choices.map(([label, href, current]) =>
    element("a", { href, "aria-current": current && "page" }, label),
  );
}

/**
 * @param {string} figure
 * @param {string} label
 * @param {Content} [remark]
 */
function card(figure, label, remark) {
  return element(
    "div",
    { class: "card" },
    element("strong", {}, figure),
    label,
    element("small", {}, remark),
  );
}

/** @param {...Content} content */
function note(...content) {
  return element("p", { class: "note notice" }, ...content);
}

/**
 * Says that a part of the address names nothing, above a view that can be shown without it.
 * @param {...Content} content
 */
function wrongLink(...content) {
  return element("p", { class: "note notice", role: "alert" }, ...content);
}

/**
 * @param {string} text
 * @param {"added" | "removed" | "notice" | ""} [tone]
 */
function badge(text, tone = "") {
  return element("span", { class: `badge ${tone}` }, text);
}

/** @param {number} share from 0 to 1 */
function meter(share) {
  const bar = element("span", { style: `width: ${Math.round(100 * (share || 0))}%` });
  return element("span", { class: "meter", "aria-hidden": "true" }, bar);
}

/** @param {number} count */
function formatCount(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number} bytes
 * @param {boolean} [isRound] as on an axis: all its digits are shown, and no more
 */
function formatBytes(bytes, isRound = false) {
  const units = ["B", "kB", "MB", "GB", "TB", "PB"];
  let unit = 0;
  for (; bytes >= 999.5; unit++) bytes /= 1000;
  const decimals = unit > 0 && bytes < 99.95 ? 1 : 0;
  return `${isRound ? Number(bytes.toFixed(3)) : bytes.toFixed(decimals)} ${units[unit]}`;
}

/**
 * @param {number} amount
 * @param {(amount: number) => string} [format]
 */
function signed(amount, format = formatCount) {
  return (amount < 0 ? "\u2212" : "+") + format(Math.abs(amount));
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
function counted(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/**
 * @template Item, Key
 * @param {Iterable<Item>} items
 * @param {(item: Item) => Key} keyOf
 * @returns {Map<Key, Item[]>} in order of first appearance
 */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
