// Narrows the index of annotated files to the rows that hold every word typed, and sorts it by the
// heading chosen. The address keeps both, as in ?q=core&sort=-2.
"use strict";

(function () {
  const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
  const count = /** @type {HTMLElement} */ (document.getElementById("shown"));
  const headings = [...document.querySelectorAll("table.files th")];
  const query = new URLSearchParams(location.search);
  const rows = Array.from(
    /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("table.files tbody tr")),
    (row) => ({
      row,
      text: Array.from(row.children, (cell) => cell.textContent).join(" ").toLowerCase(),
    }),
  );

  function narrow() {
    const words = filter.value.toLowerCase().split(/\s+/);
    let shown = 0;

    for (const { row, text } of rows) {
      row.hidden = !words.every((word) => text.includes(word));
      shown += row.hidden ? 0 : 1;
    }
    count.textContent = shown < rows.length ? `${shown} of ${rows.length}` : "";
  }

  /** @param {string} order the number of a column, after a minus for the largest first; or "" */
  function sort(order) {
    const [column, sign] = [order ? Math.abs(Number(order)) : NaN, order.startsWith("-") ? -1 : 1];
    const keyOf = (/** @type {Element} */ row) => row.children[column]?.textContent ?? "";
    const { compare } = new Intl.Collator("en", { numeric: true });
    const sorted = rows.map(({ row }) => row).sort((a, b) => sign * compare(keyOf(a), keyOf(b)));

    for (const row of sorted) row.parentElement?.append(row);
    for (const [index, heading] of headings.entries())
      heading.ariaSort = index !== column ? null : sign < 0 ? "descending" : "ascending";
  }

  /**
   * @param {string} name
   * @param {string} value or "" to leave it out
   */
  function remember(name, value) {
    if (value === "") query.delete(name);
    else query.set(name, value);
    history.replaceState(null, "", location.pathname + (query.size > 0 ? `?${query}` : ""));
  }

  for (const [index, heading] of headings.entries()) {
    const button = document.createElement("button");
    // Dates start with the newest.
    const orders = index < 2 ? [`${index}`, `-${index}`] : [`-${index}`, `${index}`];

    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const order = orders[orders.indexOf(query.get("sort") ?? "") + 1] ?? "";

      remember("sort", order);
      sort(order);
    });
  }
  if (query.has("sort")) sort(query.get("sort") ?? "");
  filter.hidden = false;
  filter.value = query.get("q") ?? "";
  filter.addEventListener("input", () => {
    remember("q", filter.value);
    narrow();
  });
  window.addEventListener("pageshow", narrow);
})();
