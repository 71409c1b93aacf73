import assert from "node:assert/strict";
import { assertFitsNarrowScreen, fileUrl, runTests } from "../support/browser.js";

const index = fileUrl("steps/index.html");

const tests = {
  async "names and subjects stay text"(page) {
    await page.goto(index);
    assert.equal(await page.textContent("h1"), "Includes of a <i>.h");
    assert.deepEqual(await page.locator("h2").allTextContents(), [
      "Drop vector",
      'v1/"#odd: <img src=x onerror=alert(1)> Use regex',
      "At the start: start",
    ]);
    await assertFitsNarrowScreen(page);
  },

  async "every picture loads"(page) {
    await page.goto(index);
    const images = await page.locator("figure img").all();
    assert.equal(images.length, 3);
    for (const image of images) {
      await image.scrollIntoViewIfNeeded();
      await image.evaluate((element) => /** @type {HTMLImageElement} */ (element).decode());
    }
  },

  async "the table names the includes, and a step leads to those around it"(page) {
    await page.goto(`${index}#start`);
    assert.deepEqual(await page.locator("tbody div").allTextContents(), ["− <vector>", "+ <regex>"]);
    for (const name of ["Next", "Next", "Previous"]) {
      await page.locator("section:target").getByRole("link", { name }).click();
    }
    assert.match(await page.textContent("section:target h2"), /Use regex$/);
  },

  async "a row leads to its change, and that to the full picture"(page) {
    await page.goto(index);
    await page.getByRole("link", { name: 'v1/"#odd' }).click();
    const section = page.locator("section:target");
    assert.equal(await section.locator("li").textContent(), "added a <i>.h → <regex>");
    await section.getByRole("link", { name: "The SVG" }).click();
    await page.waitForURL(/\.svg$/);
    assert.equal(await page.locator("g.edge").count(), 2);
  },
};

await runTests(tests, { keepsPage: true });
