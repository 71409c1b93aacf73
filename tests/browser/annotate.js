import assert from "node:assert/strict";
import { fileUrl, runTests } from "../support/browser.js";

await runTests({
  async "an SVG's arrow has its tooltip a few pixels beside its line"(page) {
    await page.goto(fileUrl("../vector/docs/_circle_8h__incl.svg"));
    const tooltips = await page.locator(".edge").evaluateAll((edges) =>
      edges.map((edge) => {
        const line = edge.querySelector("path");
        const { x, y } = line
          .getPointAtLength(line.getTotalLength() / 2)
          .matrixTransform(line.getScreenCTM());
        const holder = document.elementFromPoint(x + 3, y + 3).parentElement;
        return holder.querySelector("title").textContent.startsWith(edge.dataset.blameMeaning);
      }),
    );
    assert.deepEqual([...new Set(tooltips)], [true]);
  },

  async "pointing at a box shows who added it, and its link still works"(page) {
    await page.goto(fileUrl("docs/main_8c.html"));
    const picture = await page.locator("img[usemap]").boundingBox();
    assert.ok(picture);
    for (const [target, author] of [
      ["a_8h.html", /Ada Author: first/],
      ["b_8h.html", /Bo Builder: second/],
    ]) {
      const coordinates = await page.locator(`area[href="${target}"]`).getAttribute("coords");
      const [left, top, right, bottom] = (coordinates ?? "").split(",").map(Number);
      await page.mouse.move(picture.x + (left + right) / 2, picture.y + (top + bottom) / 2);
      assert.match((await page.locator("area:hover").getAttribute("title")) ?? "", author);
    }
    await page.mouse.down();
    await page.mouse.up();
    await page.waitForURL(/b_8h\.html$/);
  },
});
