import assert from "node:assert/strict";
import { assertFitsNarrowScreen, fileUrl, runTests } from "../support/browser.js";

const CIRCLE = "docs/_circle_8h__incl";

await runTests({
  async "the index filters and leads to a page with its picture"(page) {
    await page.goto(fileUrl("plain/index.html"));
    await page.getByRole("searchbox").fill("circle_8h__incl");
    await page.reload();
    assert.equal(await page.locator("tbody tr:visible").count(), 1);
    assert.equal(await page.locator("tbody tr:visible").getByText(".map").count(), 1);
    await assertFitsNarrowScreen(page);
    await page.locator("tbody tr:visible a").first().click();
    await page.waitForURL(/incl\.svg\.html$/);
    assert.equal(await page.title(), `Blame - ${CIRCLE}.svg`);
    assert.equal(await page.locator("figure image").getAttribute("href"), "_circle_8h__incl.svg");
    await assertFitsNarrowScreen(page);
  },

  async "the index sorts by the last change, and the address keeps that"(page) {
    await page.goto(fileUrl("plain/index.html"));
    const dates = async () =>
      (await page.locator("tbody td:nth-child(3)").allTextContents()).map((one) => one.slice(0, 10));
    const before = await dates();
    await page.getByRole("button", { name: "by meaning" }).click();
    await page.reload();
    assert.notDeepEqual(await dates(), before);
    assert.deepEqual(await dates(), before.sort().reverse());
  },

  async "the keyboard switches between the attributions"(page) {
    await page.goto(fileUrl(`plain/${CIRCLE}.map.html`));
    const row = page.locator("tr", { hasText: "Circle.h -> config.h" });
    assert.match(await row.innerText(), /Bo Builder.*Circle\.h -> config\.h/s);
    await page.getByLabel("By meaning").press("ArrowRight");
    assert.doesNotMatch(await page.locator("table").innerText(), /Bo Builder|Circle\.h -> /);
    assert.match(await page.locator("table").innerText(), /Cat Upgrader/);
  },

  async "regions are striped and a box of the picture leads to its line"(page) {
    await page.goto(fileUrl(`plain/${CIRCLE}.map.html`));
    const stripes = await page
      .locator("tr")
      .evaluateAll((rows) => rows.map((row) => getComputedStyle(row).backgroundColor));
    assert.notEqual(stripes[0], stripes[1]);
    assert.equal(stripes[0], stripes[2]);
    await page.locator("figure .node a", { hasText: /^Shape\.h/ }).click();
    assert.match(await page.locator("tr:target").innerText(), /_shape_8h\.html/);
  },

  async "an SVG opens at its first node, and an arrow leads to its lines"(page) {
    // The key to the colours makes that picture larger.
    for (const folder of ["plain", "coloured"]) {
      await page.goto(fileUrl(`${folder}/${CIRCLE}.svg`));
      const arrow = page.locator('[data-blame-meaning="Circle.h -> config.h"] path').first();
      const middle = await arrow.evaluate((path) => {
        const point = path.getPointAtLength(path.getTotalLength() / 2);
        const { x, y } = point.matrixTransform(path.getScreenCTM());
        return { x, y };
      });
      await page.goto(fileUrl(`${folder}/${CIRCLE}.svg.html`));
      assert.match(await page.locator("td.text:visible").first().innerText(), /<!-- Node\d+ -->/);
      const picture = await page.locator("figure image").boundingBox();
      await page.mouse.click(picture.x + middle.x, picture.y + middle.y);
      assert.match(await page.locator("tr:target").innerText(), /Circle\.h -> config\.h/);
      assert.match(await page.locator("figure [aria-current]").textContent(), /Bo Builder/);
    }
  },

  async "the address holds the view and what is unfolded, and Back returns"(page) {
    const first = page.locator("td.text:visible").first();
    await page.goto(fileUrl(`plain/${CIRCLE}.svg.html`));
    await page.getByRole("button", { name: /lines before the first node/ }).click();
    await page.getByText("By line").click();
    assert.match(page.url(), /\?open=top&by=line$/);
    await page.reload();
    assert.ok(await page.getByLabel("By line").isChecked());
    assert.match(await first.innerText(), /<\?xml/);
    await page.goBack();
    await page.locator("td.meaning").first().waitFor();
    await page.goto(fileUrl(`plain/${CIRCLE}.svg.html#2`));
    assert.ok(await page.locator("tr:target").isVisible());
  },

  async "an annotated picture looks as it did, and every shape has a tooltip"(page) {
    await page.goto(fileUrl(`repo/${CIRCLE}.svg`));
    const clip = { x: 0, y: 0, width: 400, height: 400 };
    const original = await page.screenshot({ clip });
    await page.goto(fileUrl(`plain/${CIRCLE}.svg`));
    assert.ok(original.equals(await page.screenshot({ clip })));
    const tooltips = await page.locator(".node text, .edge path").evaluateAll((shapes) =>
      shapes.map((shape) => {
        const link = shape.closest("a");
        return link ? link.getAttribute("xlink:title") : shape.parentNode?.firstChild?.textContent;
      }),
    );
    assert.ok(tooltips.length > 5);
    for (const tooltip of tooltips) assert.match(tooltip ?? "", /2024-01-0\d (Ada|Bo)/);
  },

  async "a new edge has another colour than an old one"(page) {
    await page.goto(fileUrl(`coloured/${CIRCLE}.svg`));
    const strokes = await page
      .locator('[data-blame-meaning^="Circle.h ->"] path')
      .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).stroke));
    assert.equal(new Set(strokes).size, 2);
  },

  async "names, subjects, lines and pictures run nothing"(page) {
    await page.goto(fileUrl("plain/docs/_shape_8h__incl.svg.html"));
    await page.goto(fileUrl("plain/index.html"));
    await page.getByRole("link", { name: "onerror" }).click();
    await page.waitForURL(/map\.html$/);
    assert.match(await page.locator("table").innerText(), /Eve.*<script>alert\(3\)<\/script>/s);
  },
});
