// Keeps what a reader chose in a part of a page, such as a zoom or an order, in the address's query.
"use strict";
/* exported choiceInQuery */

/**
 * The parameter is called `name`. In a <section id="ID"> it is name.ID, and a second part of the
 * same kind adds .2 to it.
 * @param {string} name
 * @param {Element} part
 * @param {string} kind a selector
 * @returns {{read: () => string | null, write: (value: string) => void}} writing "" takes it out
 */
function choiceInQuery(name, part, kind) {
  const sectionOf = (/** @type {Element} */ inner) => inner.closest("section[id]");
  const section = sectionOf(part);
  const place = [...(section ?? document).querySelectorAll(kind)]
    .filter((other) => sectionOf(other) === section)
    .indexOf(part);
  const key = [name, section?.id, place > 0 && place + 1].filter(Boolean).join(".");
  return {
    read: () => new URLSearchParams(location.search).get(key),
    write(value) {
      const [url, start] = [new URL(location.href), `${encodeURIComponent(key)}=`];
      const others = url.search.slice(1).split("&").filter((pair) => pair && !pair.startsWith(start));
      url.search = (value ? [...others, start + value] : others).join("&");
      history.replaceState(history.state, "", url);
    },
  };
}
