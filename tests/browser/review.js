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

  async "the address keeps which lists are open"(page) {
    await page.goto(review);
    await page.locator("details li", { hasText: "util/größe.h" }).getByRole("link").click();
    const list = page.locator("details[open]").first();
    const title = await list.locator("summary").textContent();
    await list.locator("summary").click();
    await page.waitForURL(/#graph-\d+&lists=\d+$/);
    await page.reload();
    assert.equal(await page.locator("details", { hasText: title }).getAttribute("open"), null);
  },

  async "a map follows the zoom of a picture that a script adds"(page) {
    await page.goto(review);
    await page.evaluate(() => {
      const source = document.querySelector("figure img").src;
      document.querySelector("main").innerHTML =
        `<figure class="picture"><img width="200" height="100" usemap="#m" src="${source}">` +
        '<map name="m"><area href="#a" coords="0,0,80,40"></map></figure>';
    });
    await page.getByRole("button", { name: "Zoom in" }).click();
    assert.equal(await page.getAttribute("area", "coords"), "0,0,100,50");
  },
});
