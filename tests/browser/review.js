import assert from "node:assert/strict";
import { assertFitsNarrowScreen, fileUrl, runTests } from "../support/browser.js";

const review = fileUrl("review.html");

await runTests({
  async "names stay text, and every picture loads"(page) {
    await page.goto(review);
    assert.ok((await page.locator("code").allTextContents()).includes("<<img src=x onerror=alert(1)>>"));
    const images = await page.locator("figure img").all();
    assert.ok(images.length >= 4);
    for (const image of images) {
      await image.evaluate((element) => /** @type {HTMLImageElement} */ (element).decode());
    }
    await assertFitsNarrowScreen(page);
  },

  async "a change leads to its graph, with the edge marked on the side that has it"(page) {
    await page.goto(review);
    await page.locator("details li", { hasText: "util/größe.h" }).getByRole("link").click();
    const marks = [];
    for (const image of await page.locator("section:target img").all()) {
      const source = (await image.getAttribute("src")) ?? "";
      marks.push(atob(source.split(",")[1]).split('data-review="added"').length - 1);
    }
    assert.deepEqual(marks, [0, 1]);
  },
});
