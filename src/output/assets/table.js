// Lets each heading of a <table class="sortable"> sort it: one way, the other way, and as it was.
// The address has the column's number, as in sort=3, or sort=-3 for the largest first.
"use strict";
/* global choiceInQuery */

(function () {
  const { compare } = new Intl.Collator("en", { numeric: true });

  /** @param {HTMLTableElement} table */
  function improve(table) {
    const choice = choiceInQuery("sort", table, "table.sortable");
    const headings = [...table.rows[0].cells];
    const usual = [...table.tBodies[0].rows];
    let order = 0;

    /** @param {number} wanted */
    function sort(wanted) {
      const column = Math.abs(wanted) - 1;
      const key = (/** @type {HTMLTableRowElement} */ row) =>
        row.cells[column]?.textContent?.replaceAll(",", "") ?? "";
      order = wanted;
      table.tBodies[0].append(...[...usual].sort((a, b) => order * compare(key(a), key(b))));
      for (const [index, heading] of headings.entries())
        heading.ariaSort = index !== column ? null : order > 0 ? "ascending" : "descending";
    }

    for (const [index, heading] of headings.entries()) {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      const first = heading.matches(".number") ? -index - 1 : index + 1;
      button.append(...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        sort(order === first ? -first : order === -first ? 0 : first);
        choice.write(order === 0 ? "" : String(order));
      });
    }
    if (Number(choice.read())) sort(Number(choice.read()));
  }

  for (const table of document.querySelectorAll("table.sortable"))
    improve(/** @type {HTMLTableElement} */ (table));
})();
