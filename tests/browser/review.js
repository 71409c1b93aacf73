import assert from "node:assert/strict";
import { assertFitsNarrowScreen, fileUrl, runTests } from "../support/browser.js";

const review = fileUrl("review.html");
const server = process.argv[2];

const tests = {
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

  async "on a dark page a committed picture is light on the page's own ground"(page) {
    await page.emulateMedia({ colorScheme: "dark" });
    await page.goto(review);
    const shot = await page.locator("figure img").first().screenshot();
    const [corner, brightest] = await page.evaluate(async (png) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
      await image.decode();
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      const { data } = canvas.getImageData(0, 0, image.width, image.height);
      const greens = data.filter((_, index) => index % 4 === 1);
      return [greens[2 * image.width + 2], greens.reduce((a, b) => Math.max(a, b))];
    }, shot.toString("base64"));
    assert.ok(corner < 40 && brightest > 180, `${corner} and ${brightest}`);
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

  async "a large served review fetches its pictures and pages as the reader comes to them"(page) {
    await page.goto(`${server}/+review/HEAD`);
    assert.equal(await page.locator(".side-by-side").count(), 40);
    await page.getByRole("link", { name: "Pages that differ" }).click();
    await page.getByRole("heading", { name: "1 page differs" }).waitFor();
    await page.locator("section.graph").last().locator(".side-by-side").waitFor();
    assert.ok((await page.locator(".side-by-side").count()) < 100);
    await page.locator("#pages summary").first().click();
    await page.waitForURL(/#pages&lists=\d+$/);
    await page.reload();
    await page.locator("#pages details:not([open])").waitFor();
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
};

await runTests(tests, { keepsPage: true });
