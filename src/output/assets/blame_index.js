// Narrows the index of annotated files to the rows that hold every word typed.
"use strict";
/* global choiceInQuery */

(function () {
  const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
  const count = /** @type {HTMLElement} */ (document.getElementById("shown"));
  const choice = choiceInQuery("q", filter, "#filter");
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

  filter.hidden = false;
  filter.value = choice.read() ?? "";
  filter.addEventListener("input", () => {
    choice.write(encodeURIComponent(filter.value));
    narrow();
  });
  window.addEventListener("pageshow", narrow);
})();
