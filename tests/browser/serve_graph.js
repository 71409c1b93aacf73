import assert from "node:assert/strict";
import { assertFitsNarrowScreen, runTests } from "../support/browser.js";

const [server, odd] = process.argv.slice(2);
const subject = "</svg><script>alert(1)</script>";

/**
 * The middle of an arrow on the screen.
 * @param {import("playwright-core").Page} page
 * @param {string} author
 */
function middleOfArrow(page, author) {
  return page
    .locator(`g.edge a[aria-label*="${author}"] path.grip`)
    .first()
    .evaluate((path) => {
      const { x, y } = path
        .getPointAtLength(path.getTotalLength() / 2)
        .matrixTransform(path.getScreenCTM());
      return { x, y };
    });
}

const tests = {
  async "opposite arrows lie apart, and each tells its origin from a distance"(page) {
    await page.goto(`${server}/+graph/HEAD/lib/b.h`);
    const [ada, bo] = [await middleOfArrow(page, "Ada"), await middleOfArrow(page, "Bo")];
    assert.ok(Math.abs(ada.x - bo.x) > 20);
    await page.mouse.move(ada.x + 5, ada.y);
    assert.match(await page.textContent(".tip"), /Ada Author: Start$/);
    await page.mouse.move(bo.x - 5, bo.y);
    assert.ok((await page.textContent(".tip")).endsWith(`Bo Builder: ${subject}`));
    await page.mouse.click(bo.x - 5, bo.y);
    assert.equal(await page.textContent("tr:target .subject"), subject);
    await assertFitsNarrowScreen(page);

    const authors = () => page.locator("td.author").allTextContents();
    await page.getByRole("button", { name: "Author" }).click();
    await page.getByRole("button", { name: "Author" }).click();
    await page.reload();
    assert.match(page.url(), /\?sort=-5#edge-\d$/);
    assert.deepEqual(await authors(), ["Bo Builder", "Ada Author"]);
  },

  async "a box leads to its graph, a header to its classes, and a count to its includes"(page) {
    await page.goto(`${server}/+graph/HEAD/lib/b.h`);
    await page.locator('g.node a[aria-label*="a.h"]').click();
    await page.getByRole("link", { name: "Leaf" }).waitFor();
    assert.equal(await page.textContent("h1"), `Includes of ${odd}/a.h`);
    await page.getByRole("link", { name: "Leaf" }).click();
    await page.getByRole("heading", { name: "Inheritance of Leaf" }).waitFor();
    await page.goto(`${server}/+graph/HEAD/`);
    await page.getByTitle("List the includes").first().click();
    assert.equal(await page.textContent("#includes h2"), `1 include from ${odd} to lib`);
  },

  async "on a phone the previous change opens on its arrow, at reading size"(page) {
    await page.setViewportSize({ width: 375, height: 900 });
    await page.goto(`${server}/+graph/HEAD/wide.c`);
    await page.getByRole("link", { name: "Previous change" }).click();
    assert.equal(await page.textContent(".changes li"), "added wide.c → <header_45.h>");
    await page.locator(".picture-view").waitFor();
    const box = await page.locator("g.node text", { hasText: "header_45" }).boundingBox();
    const view = await page.locator(".picture-view").boundingBox();
    assert.ok(box.x > view.x && box.x + box.width < view.x + view.width && box.height >= 11);
    assert.ok(box.y > view.y && box.y + box.height < view.y + view.height);
  },

  async "boxes that fit a phone are all in view, however wide the legend"(page) {
    await page.setViewportSize({ width: 375, height: 900 });
    await page.goto(`${server}/+graph/HEAD/wide.c`);
    await page.locator("main").evaluate((main) => {
      main.innerHTML = `<figure class="picture"><svg width="900" viewBox="0 0 900 100">
        <g class="node subject"><rect x="300" width="60" height="20"/></g>
        <g class="node"><rect id="far" x="540" width="60" height="20"/></g></svg></figure>`;
    });
    await page.waitForFunction(() => document.querySelector(".picture-view")?.scrollLeft);
    const box = await page.locator("#far").boundingBox();
    assert.ok(box.x + box.width < 375);
  },

  async "the picture zooms, fills the window, and lets the keyboard past"(page) {
    await page.goto(`${server}/+graph/HEAD/wide.c`);
    const width = async (selector = "figure svg") => (await page.locator(selector).boundingBox()).width;
    const first = await width();
    await page.getByRole("button", { name: "Zoom in" }).click();
    assert.ok((await width()) > 1.2 * first);
    const zoomed = await width();
    assert.match(page.url(), /wide\.c\?zoom=[\d.]+,[\d.]+,[\d.]+$/);
    await page.reload();
    assert.ok(Math.abs((await width()) - zoomed) < 3);
    const scroll = () => page.locator(".picture-view").evaluate((view) => view.scrollTop);
    const box = await page.locator("g.node", { hasText: "wide.c" }).boundingBox();
    const [top, address] = [await scroll(), page.url()];
    await page.mouse.move(box.x + 9, box.y + 9);
    await page.mouse.down();
    await page.mouse.move(box.x + 9, box.y + 49, { steps: 2 });
    await page.mouse.up();
    assert.equal(await scroll(), top - 40);
    await page.waitForURL((url) => url.href !== address && url.searchParams.has("zoom"));
    await page.locator(".picture-view").press("0");
    assert.ok((await width()) <= first);
    await page.keyboard.press("f");
    assert.equal(await width("figure"), page.viewportSize().width);
    await page.keyboard.press("Escape");
    assert.ok((await width("figure")) < page.viewportSize().width);
    await page.getByRole("button", { name: "Skip the picture" }).press("Enter");
    await page.keyboard.press("Tab");
    assert.equal(await page.locator(":focus table").count(), 1);
  },
};

await runTests(tests, { keepsPage: true });
