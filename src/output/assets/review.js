// Keeps in the address which lists the reader opened or closed: #ID&lists=2.5 names the element to
// show, if any, and the lists that are not as the page has them.
"use strict";

(function () {
  const lists = [...document.querySelectorAll("details")];
  const usual = lists.map((list) => list.open);
  const parts = () => location.hash.slice(1).split("&lists=");

  function remember() {
    const toggled = lists.flatMap((list, index) => (list.open === usual[index] ? [] : [index]));
    const hash = parts()[0] + (toggled.length > 0 ? `&lists=${toggled.join(".")}` : "");
    history.replaceState(history.state, "", hash ? `#${hash}` : location.href.split("#")[0]);
  }

  function restore() {
    const toggled = new Set(parts()[1]?.split(".").map(Number));
    lists.forEach((list, index) => (list.open = usual[index] !== toggled.has(index)));
  }

  restore();
  if (parts().length > 1) document.getElementById(parts()[0])?.scrollIntoView();
  for (const list of lists) list.addEventListener("toggle", remember);
  // A link within the page leaves the lists as they are.
  window.addEventListener("hashchange", () => (parts().length > 1 ? restore() : remember()));
})();
