import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { assertFitsNarrowScreen, runTests } from "../support/browser.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

const server = process.argv[2];
const HOSTILE = "<img src=x onerror=alert(1)>";

/** @param {Page} page */
const site = (page) => page.frameLocator("#site");
/** @param {Page} page */
const picture = (page) => site(page).frameLocator('iframe[src$=".svg"]');
/**
 * @param {Page} page
 * @param {string | RegExp} text
 */
const cardWith = (page, text) => page.locator("#card", { hasText: text }).waitFor();

/**
 * Moves the pointer to a few pixels beside the middle of an arrow's line.
 * @param {Page} page
 * @param {string} ends their labels
 */
async function pointBeside(page, ends) {
  const line = picture(page).locator(`.edge[aria-label="${ends}"] path`);
  const [x, y] = await line.evaluate((/** @type {SVGPathElement} */ path) => {
    const middle = path
      .getPointAtLength(path.getTotalLength() / 2)
      .matrixTransform(path.getScreenCTM());
    return [middle.x + 6, middle.y];
  });
  const box = await site(page).locator('iframe[src$=".svg"]').boundingBox();
  await page.mouse.move(box.x + x, box.y + y, { steps: 3 });
}

/** @param {Page} page */
async function click(page) {
  await page.mouse.down();
  await page.mouse.up();
}

await runTests({
  async "an arrow tells who caused it, and leads to its source line and its blame"(page) {
    await page.goto(`${server}/+site/HEAD/docs/`);
    await site(page).locator("#nav-tree").getByText("Files", { exact: true }).click();
    await site(page).locator(".directory").getByRole("link", { name: "app" }).click();
    await page.waitForURL(/\/\+site\/HEAD\/docs\/dir_\w+\.xhtml$/);
    await pointBeside(page, "app, core");
    await cardWith(page, `Use ${HOSTILE}`);
    assert.match(
      await page.locator("#card").innerText(),
      /caused by\s+Bo Builder[^]*from 1 to 2 in\s+Doc Bot/,
    );
    await click(page);
    const blame = await page.getByRole("link", { name: "Blame" }).getAttribute("href");
    assert.match(blame, /^\/\+blame\/\w{40}\/docs\/dir_\w+_dep\.svg#\d+$/);
    await page.getByRole("link", { name: "main.cpp:2" }).click();
    await page.waitForURL(/\/\+\/\w{40}\/src\/app\/main\.cpp#2$/);
    await page.goBack();
    await picture(page).locator(".edge").waitFor({ state: "attached" });
  },

  async "a card keeps clear of its arrow's boxes, also on a phone"(page) {
    await page.goto(`${server}/+site/HEAD/docs/main_8cpp.xhtml`);
    for (const width of [1300, 800, 375]) {
      await page.setViewportSize({ width, height: 700 });
      await picture(page).locator('.edge[aria-label$="util.h"]').press("Enter");
      await page.locator("#card:focus", { hasText: "Bo Builder" }).waitFor();
      const card = await page.locator("#card").boundingBox();
      for (const end of ["main.cpp", "util.h"]) {
        const box = await picture(page).locator(`.node[aria-label$="${end}"]`).boundingBox();
        const across = Math.max(card.x - box.x - box.width, box.x - card.x - card.width);
        const down = Math.max(card.y - box.y - box.height, box.y - card.y - card.height);
        assert.ok(Math.max(across, down) > 0, `it covers ${end} at ${width}`);
      }
    }
  },

  async "the keyboard reaches a box's card and Doxygen's link, and Back returns"(page) {
    await page.goto(`${server}/+site/HEAD/docs/classDerived.xhtml`);
    await picture(page).locator('.graphblame-shape[tabindex="0"]').focus();
    await page.keyboard.press("ArrowRight");
    await cardWith(page, /Base[^]*Bo Builder/);
    await page.keyboard.press("Enter");
    await page.locator("#card:focus").waitFor();
    await page.keyboard.press("Escape");
    await picture(page).locator('[aria-label="Base"]:focus').waitFor();
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name: "Open its page" }).press("Enter");
    await page.waitForURL(/classBase\.xhtml$/);
    await page.evaluate(() => history.back());
    await page.waitForURL(/classDerived\.xhtml$/);
  },

  async "search leads to an anchor, which the switch keeps"(page) {
    await page.goto(`${server}/+site/HEAD/docs/index.xhtml`);
    await site(page).locator("#MSearchField").pressSequentially("util");
    const isFramed = await site(page).locator("iframe#MSearchResults").count();
    const results = isFramed ? site(page).frameLocator("#MSearchResults") : site(page);
    await results.locator("a.SRSymbol", { hasText: /^util$/ }).waitFor();
    await page.keyboard.press("ArrowDown");
    await results.locator("a.SRSymbol:focus").press("Enter");
    await page.waitForURL(/util_8h\.xhtml#a\w+$/);
    const address = page.url();
    await page.locator("#switch summary").click();
    assert.match(await page.locator(".menu").innerText(), /v2<i>/);
    await page.locator(".menu a", { hasText: "v1" }).click();
    await page.waitForURL(address.replace("/HEAD/", "/v1/"));
    await site(page).locator(":target").waitFor({ state: "attached" });
  },

  async "a revision without the page says so"(page) {
    // The answer is a 404, which the watched page would report.
    const own = await page.context().newPage();
    await own.goto(`${server}/+site/HEAD/docs/classDerived.xhtml`);
    await own.getByRole("link", { name: "Previous" }).click();
    await own.getByRole("heading", { name: "This page is not in" }).waitFor();
    await own.getByRole("link", { name: "Next" }).click();
    await site(own).getByText("Derived Class Reference").waitFor();
    await own.close();
  },

  async "an interactive picture opens by itself"(page) {
    await page.goto(`${server}/+site/HEAD/docs/wide_8c.xhtml`);
    await picture(page).locator("#arrow_out a").click();
    await page.waitForURL(/wide_8c__incl_org\.svg$/);
    await site(page).locator(".node").nth(1).click();
    await cardWith(page, /Ada Author[^]*wide\.c:1/);
  },

  async "a bitmap's box tells of its arrows, on a phone and under a hostile name"(page) {
    const address = `${server}/+site/HEAD/${encodeURIComponent("odd #?%;'\"<b> name")}/main_8cpp.html`;
    await page.setViewportSize({ width: 375, height: 700 });
    await page.goto(address);
    await site(page).locator(".graphblame-shape.box").last().click();
    await cardWith(page, /Its arrows[^]*Bo Builder/);
    await assertFitsNarrowScreen(page);
    assert.match(await page.locator(".trail").textContent(), /<b> namemain_8cpp\.html$/);
    assert.equal(decodeURIComponent(page.url()), decodeURIComponent(address));
  },

  async "a site's scripts read no other route and reach no other host"(page) {
    const requests = [];
    const other = createServer((request, response) => {
      requests.push(request.url);
      response.end();
    });
    other.on("upgrade", (request) => requests.push(request.url));
    await once(other.listen(0, "127.0.0.1"), "listening");
    // Each refusal is an error on the console, which the watched page would report.
    const own = await page.context().newPage();
    try {
      const address = `${server}/+site/HEAD/docs/hostile.html#${other.address().port}`;
      await own.goto(address);
      await cardWith(own, HOSTILE);
      assert.equal(await own.locator("#card a, #card img").count(), 0);
      const roots = [site(own).frameLocator('[src^="hostile.svg"]'), site(own)].map((frame) =>
        frame.locator(":root"),
      );
      for (const root of roots) {
        assert.deepEqual(await root.evaluate(() => window.leaks), []);
        await root.evaluate(() => void setTimeout(window.leave));
      }
      await own.locator("#refused").waitFor();
      assert.equal(own.url(), address);

      // A window of its own is framed too.
      await own.goto(address.replace(".html", ".svg"));
      assert.deepEqual(
        await site(own)
          .locator(":root")
          .evaluate(() => window.leaks),
        [],
      );
      assert.deepEqual(requests, []);

      // Nor can another site take in a file of this one.
      await own.goto(`http://127.0.0.1:${other.address().port}/embedder`);
      await assert.rejects(own.addScriptTag({ url: `${server}/+site/HEAD/docs/menudata.js` }));
    } finally {
      await own.close();
      other.closeAllConnections();
      other.close();
    }
  },
});
