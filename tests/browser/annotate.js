import assert from "node:assert/strict";
import { fileUrl, runTests } from "../support/browser.js";

await runTests({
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
