// Drives pages in the Chromium that $CHROMIUM names, or else in the one on PATH.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launchChromium() {
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  assert(executablePath, "no chromium on PATH; install it, or set CHROMIUM");
  return chromium.launch({ executablePath, args: QUIET });
}

/**
 * @param {string} path of a file, which may be followed by `#fragment`
 * @returns {string}
 */
export function fileUrl(path) {
  const at = path.includes("#") ? path.indexOf("#") : path.length;
  return pathToFileURL(path.slice(0, at)).href + path.slice(at);
}

/**
 * @param {Page} page
 * @returns {Promise<string[]>} grows with whatever no page of ours may do
 */
async function watch(page) {
  const problems = [];
  page.on("console", (message) => {
    if (message.type() === "error") problems.push(`console: ${message.text()}`);
  });
  page.on("pageerror", (error) => problems.push(`exception: ${error.stack || error.message}`));
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  await page.route(
    (url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1",
    (route) => {
      problems.push(`request to another site: ${route.request().url()}`);
      route.abort();
    },
  );
  return problems;
}

/**
 * Runs each test in a new page. A console error, an exception, a dialog or a request to another
 * site fails it. BROWSER_FILTER picks tests by a part of the name.
 * @param {Record<string, (page: Page) => Promise<void>>} tests
 * @param {{keepsPage?: boolean}} [options] A new page costs a second. With `keepsPage`, a test gets
 *   the one that the test before it has passed in, with the usual size, colours and pointer.
 */
export async function runTests(tests, { keepsPage = false } = {}) {
  const filter = process.env.BROWSER_FILTER ?? "";
  const chosen = Object.entries(tests).filter(([name]) => name.includes(filter));
  assert(chosen.length > 0, `no test has '${filter}' in its name`);
  const browser = await launchChromium();
  const viewport = { width: 1300, height: 900 };
  const context = await browser.newContext({ viewport });
  let page, problems;
  for (const [name, test] of chosen) {
    if (page?.isClosed() === false) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme: "light" });
      await page.mouse.move(0, 0);
    } else {
      page = await context.newPage();
      problems = await watch(page);
    }
    await test(page).catch((error) => problems.push(error.stack));
    if (!keepsPage || problems.length > 0) await page.close();
    console.log(problems.length > 0 ? "FAILED" : "ok", name);
    for (const problem of problems) console.error(problem);
    if (problems.length > 0) process.exitCode = 1;
  }
  await browser.close();
}

/**
 * Fails if the page as a whole scrolls sideways on a phone.
 * @param {Page} page
 */
export async function assertFitsNarrowScreen(page) {
  await page.setViewportSize({ width: 375, height: 700 });
  const excess = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return document.documentElement.scrollWidth - document.documentElement.clientWidth;
  });
  assert.equal(excess, 0, `${page.url()} is wider than a narrow screen`);
}
