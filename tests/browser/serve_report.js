// The report under `serve`, in the repository that serve_report.sh makes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { assertFitsNarrowScreen, runTests } from "../support/browser.js";

const REPORT = `${process.argv[2]}/+report/`;
const HOSTILE = "<img src=x onerror=alert(1)>";

/** @param {...string} words */
function git(...words) {
  return execFileSync("git", words, { encoding: "utf8" }).trim();
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name of a link
 */
function addressOf(page, name) {
  return page.getByRole("link", { name, exact: true }).first().getAttribute("href");
}

await runTests({
  async "the page waits calmly for its data"(page) {
    let release = () => {};
    const held = new Promise((resolve) => (release = () => resolve(null)));
    await page.route("**/data/overview*", (route) => held.then(() => route.continue()));
    await page.goto(REPORT);
    assert(await page.getByRole("heading", { name: "Reading the history" }).isVisible());
    assert.equal(await addressOf(page, "project"), "/");
    await assertFitsNarrowScreen(page);
    release();
    await page.locator("#view .verdict").waitFor();
    assert(await page.locator("#waiting").isHidden());
    assert.doesNotMatch(await page.locator(".colophon").innerText(), /500/);
  },

  async "a file is drawn, and leads to the server's pages"(page) {
    const path = `${HOSTILE}/&#?%.h`;
    await page.goto(`${REPORT}#/file?path=${encodeURIComponent(path)}&show=included-by`);
    await page.locator(".drawing").waitFor();
    assert.deepEqual(await page.locator(".drawing .box title").allTextContents(), [
      path,
      "lib/a.h",
      "app/main.c",
    ]);
    assert.doesNotMatch(await page.locator(".drawing figcaption").innerText(), /shortest route/);
    const place = `${git("rev-parse", "HEAD")}/${path.split("/").map(encodeURIComponent).join("/")}`;
    assert.equal(await addressOf(page, "blame"), `/+blame/${place}`);
    assert.equal(await addressOf(page, "its whole graph"), `/+graph/${place}`);
    await page.locator("#view .commit").first().click();
    await page.getByRole("heading", { name: `</script>${HOSTILE}` }).waitFor();
    assert.equal(await addressOf(page, "the whole diff"), `/+/${git("rev-parse", "HEAD")}`);
    assert.equal(await page.locator("#view img").count(), 0);
  },

  async "the directories have their picture and authors"(page) {
    await page.goto(`${REPORT}#/directories?from=lib&to=${encodeURIComponent(HOSTILE)}`);
    await page.locator("#behind").getByText("Bo Builder").first().waitFor();
    assert.equal(await page.locator(".drawing .box").count(), 3);
  },

  async "a picture that leaves boxes out leads to the whole one"(page) {
    for (const [view, usual] of [
      ["directories?in=many", 24],
      ["file?path=many/base/b.h&show=included-by", 16],
    ]) {
      await page.goto(`${REPORT}#/${view}`);
      await page.getByRole("link", { name: "Draw all" }).waitFor();
      assert.equal(await page.locator(".drawing .box").count(), usual);
      await page.getByRole("link", { name: "Draw all" }).click();
      await page.getByRole("link", { name: "Draw only" }).waitFor();
      assert.equal(await page.locator(".drawing .box").count(), 26);
      assert.doesNotMatch(await page.innerText("figcaption"), /Only the table|shortest/);
    }
    assert.equal(await page.locator(".box text", { hasText: "part25/p.h" }).count(), 1);
  },

  async "the server makes the other releases before the reader comes to them"(page) {
    const farthest = page.waitForRequest("**/snapshot?number=0");
    await page.goto(`${REPORT}#/directories`);
    assert.equal((await farthest).method(), "HEAD");
  },

  async "a drag over the slider asks only for where it ends"(page) {
    await page.goto(`${REPORT}#/directories`);
    await page.locator("#view output").getByText("v2").waitFor();
    /** @type {(string | null)[]} */
    const asked = [];
    page.on("request", (request) => {
      if (request.method() === "GET") asked.push(new URL(request.url()).searchParams.get("number"));
    });
    await page.locator("#release").evaluate((/** @type {HTMLInputElement} */ slider) => {
      for (const value of ["4", "3", "2", "1", "0"]) {
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
      }
    });
    await page.locator("#view output").getByText("v1", { exact: true }).waitFor();
    assert.deepEqual(asked, ["0"]);
  },

  async "all regenerations arrive, and lead to their reviews"(page) {
    await page.goto(`${REPORT}#/regenerations`);
    await page.getByRole("link", { name: "Regenerate 1", exact: true }).waitFor();
    assert.equal(await addressOf(page, "Regenerate 30"), `/+review/${git("rev-parse", "HEAD~")}`);
    assert.equal(await page.locator("#view .note").count(), 0);
    assert.equal(await addressOf(page, "docs"), `/+site/${git("rev-parse", "HEAD")}/docs/`);
  },

  async "a commit that changed no dependency opens the server's page"(page) {
    const id = git("rev-parse", "HEAD~2");
    await page.goto(`${REPORT}#/commit?id=${id}`, { waitUntil: "commit" });
    await page.waitForURL(`**/+/${id}`);
  },

  async "another revision has its own report"(page) {
    await page.goto(`${REPORT}?rev=v1#/files`);
    await page.locator("#view tbody").waitFor();
    assert.equal(await page.locator("#view tbody tr").count(), 2);
    await page.goto(`${REPORT}?rev=v1#/regenerations`);
    await page.getByRole("alert").getByText("graphs were never committed").waitFor();
  },

  async "an open page starts again when the refs have moved"(page) {
    await page.goto(`${REPORT}#/files`);
    await page.locator("#view tbody").waitFor();
    writeFileSync("app/main.c", '#include "a_new.h"\n');
    writeFileSync("app/a_new.h", "int fresh;\n");
    git("add", "-A");
    git("commit", "-qm", "Change under the page");
    await page.getByRole("link", { name: "app/main.c" }).click();
    await page.locator("#view tbody").getByText("a_new.h").waitFor();
    assert.deepEqual(await page.locator(".drawing .box title").allTextContents(), [
      "app/main.c",
      "app/a_new.h",
    ]);
  },
});
