#!/usr/bin/env node
// Makes docs/screenshot.png again, from the demo's repository. Run scripts/test first.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { launchChromium } from "../tests/support/browser.js";

const root = join(dirname(process.argv[1]), "..");

/** @param {string} origin */
async function photograph(origin) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1200, height: 435 } });
  await page.goto(`${origin}/+site/v2.0/docs/html/error_8h.html`);
  const site = page.frameLocator("#site");
  await site.locator(".header").evaluate((heading) => heading.scrollIntoView());
  const picture = site.frameLocator('iframe[src="error_8h__incl.svg"]');
  await picture.locator('.node[aria-label$="log.h"]').click();
  await page.locator("#card", { hasText: "Log every error" }).waitFor();
  await page.screenshot({ path: join(root, "docs/screenshot.png") });
  await browser.close();
}

const folder = mkdtempSync(join(tmpdir(), "graphblame-"));
const sketch = join(folder, "sketch");
execFileSync(join(root, "testrepos/sketch.sh"), [sketch]);
const server = spawn(join(root, "build/graphblame"), ["-C", sketch, "serve", "--port", "0"], {
  stdio: ["ignore", "pipe", "inherit"],
});
try {
  const [origin] = await once(createInterface(server.stdout), "line");
  await photograph(origin);
} finally {
  server.kill();
  rmSync(folder, { recursive: true });
}
