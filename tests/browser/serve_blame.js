import assert from "node:assert/strict";
import { assertFitsNarrowScreen, runTests } from "../support/browser.js";

const [server, map, hostile] = process.argv.slice(2);

/** @param {import("playwright-core").Locator} where */
const follow = async (where, name) => {
  const before = where.page().url();
  await where.getByRole("link", { name, exact: true }).first().click();
  await where.page().waitForURL((url) => url.href !== before);
};

await runTests({
  async "[blame^] leads to the old count, and [diff] to the pictures"(page) {
    const arrow = page.locator("tr", { hasText: "app -> lib (3)" });
    await page.goto(`${server}/+blame/HEAD/${map}`);
    await follow(arrow, "[blame^]");
    assert.match(await page.locator("tr:target").innerText(), /app -> lib \(1\).*title="1"/s);
    await page.goBack();
    await page.setViewportSize({ width: 1280, height: 500 });
    await follow(arrow, "[diff]");
    assert.equal(await page.locator("figure.zoomable").count(), 2);
    assert.equal(await page.evaluate(() => scrollY), 0);
    await page.getByRole("link", { name: /to line \d/ }).click();
    assert.ok((await page.evaluate(() => scrollY)) > 0);
    assert.match(await page.locator("tr.added:target").innerText(), /title="3"/);
    const marked = await page.locator("tr:target mark").allTextContents();
    assert.ok(marked.includes("3") && !marked.includes("title"));
    await assertFitsNarrowScreen(page);
  },

  async "the links keep the view by line"(page) {
    await page.goto(`${server}/+blame/HEAD/${map}`);
    await page.getByText("By line").click();
    await follow(page.locator("td.l", { hasText: "[blame^]" }), "[diff]");
    await follow(page.locator("main"), "[blame]");
    await follow(page.locator("table"), "[blame^]");
    assert.ok(await page.getByLabel("By line").isChecked());
    assert.equal(await page.locator("td.meaning:visible").count(), 0);
  },

  async "a cause leads to its source line, and Back to the open list"(page) {
    await page.goto(`${server}/+blame/HEAD/${map}`);
    await page.getByText("2 causes").click();
    await page.waitForURL(/open=c\d+/);
    await follow(page.locator("details[open]"), "src/app/main.c:4");
    assert.match(await page.locator("tr:target").innerText(), /#include "..\/lib\/c.h"/);
    await page.goBack();
    await page.reload();
    await page.locator("details[open] .commit a").first().click();
    await page.getByRole("heading", { name: "second" }).waitFor();
  },

  async "a line within a region gets links of its own"(page) {
    await page.goto(`${server}/+blame/HEAD/src/app/main.c`);
    await follow(page.locator("table"), "6");
    await follow(page.locator("tr:target"), "[blame^]");
    assert.match(await page.locator("tr:target").innerText(), /int two = 2;/);
    await follow(page.locator("main"), "[file]");
    assert.match(await page.locator("tr:target").innerText(), /int two = 2;/);
  },

  async "names, messages and lines stay text on every page"(page) {
    const main = page.locator("main");
    const steps = [`${hostile}/`, `${hostile}.svg`, "[blame]", "[log]", "[diff]"];
    await page.goto(`${server}/+/HEAD/`);
    for (const step of steps) {
      await follow(main, step);
      assert.ok((await page.locator("h1").innerText()).includes(hostile));
      await assertFitsNarrowScreen(page);
    }
    assert.match(await page.locator("table").innerText(), /<script>alert\(3\)/);
    await page.locator(".commit a").first().click();
    assert.equal(await page.locator("pre").innerText(), "</pre><script>alert(5)</script>\n");
    assert.match(await main.innerText(), /alert\(4\).*Eve" onmouseover/s);
    await assertFitsNarrowScreen(page);
  },
});
