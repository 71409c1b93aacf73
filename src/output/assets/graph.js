// On the page of one graph: tells at once what the pointer or the keyboard is on, where a browser's
// own tooltip waits, and shows that a step is being searched for.
"use strict";

(function () {
  const GAP = 14;
  const tip = document.body.appendChild(document.createElement("div"));
  Object.assign(tip, { className: "tip", role: "tooltip", hidden: true });

  /**
   * @param {EventTarget | null} target
   * @param {number} x
   * @param {number} y
   */
  function tell(target, x, y) {
    const part = target instanceof Element ? target.closest("svg a[aria-label]") : null;
    tip.hidden = !part;
    if (!part) return;
    tip.textContent = part.getAttribute("aria-label");
    tip.style.left = "0";
    const { clientWidth, clientHeight } = document.documentElement;
    const isLow = y + GAP + tip.offsetHeight > clientHeight;
    tip.style.left = `${Math.max(0, Math.min(x + GAP, clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${isLow ? y - GAP - tip.offsetHeight : y + GAP}px`;
  }

  for (const title of document.querySelectorAll("figure svg title")) title.remove();
  for (const link of document.querySelectorAll("figure svg a")) {
    const text = link.getAttribute("xlink:title")?.replace(" -> ", " \u2192 ").trim();
    if (text) link.setAttribute("aria-label", text);
    link.removeAttribute("xlink:title");
  }
  // By now picture.js has settled which of several arrows is the nearest.
  document.addEventListener("pointermove", ({ clientX, clientY }) =>
    tell(document.elementFromPoint(clientX, clientY), clientX, clientY),
  );
  document.addEventListener("focusin", ({ target }) => {
    const frame = target instanceof Element ? target.getBoundingClientRect() : new DOMRect();
    tell(target, frame.left + frame.width / 2, frame.top + frame.height / 2);
  });
  window.addEventListener("hashchange", () => (tip.hidden = true));

  for (const step of document.querySelectorAll(".steps a")) {
    step.addEventListener("click", () => step.setAttribute("aria-busy", "true"));
    window.addEventListener("pageshow", () => step.removeAttribute("aria-busy"));
  }
})();
