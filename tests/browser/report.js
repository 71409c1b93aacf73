// Drives the sites that report.sh wrote.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { assertFitsNarrowScreen, fileUrl, runTests } from "../support/browser.js";

const HOSTILE = "<img src=x onerror=alert(1)>";
const VIEWS = [
  "overview",
  "directories?from=core&to=util",
  "directories?in=core",
  "files?q=img",
  "file?path=core/motor.h",
  "file?path=core/motor.h&show=history",
  "regenerations",
];

async function open(page, view, site = "site") {
  await page.evaluate(() => {
    if (!document.querySelector("#view")) return;
    document.querySelector("#view").replaceChildren();
    history.replaceState(null, "", "#");
  });
  await page.goto(fileUrl(`${site}/index.html#/${view}`));
  await page.waitForSelector("#view h1");
}

const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const column = (page, table, title) =>
  page.locator(`${table} td[data-label="${title}"]`).allInnerTexts();
const textOf = async (page, selector) => (await page.innerText(selector)).replace(/\s+/g, " ");

const tests = {
  async "a guess is marked in every view"(page) {
    await open(page, "", "guessing-site");
    await shows(page, ".note", "1 include in this answer is guessed; -I lib would settle 1");
    for (const section of ["#steps", "#includes", "#violations"])
      assert.match(await textOf(page, section), /lib\/conf.h guessed/);
    assert.match(await textOf(page, "#violations"), /warning r:/);
    for (const view of ["file?path=app/main.c", "directories?from=app&to=lib"]) {
      await open(page, view, "guessing-site");
      await shows(page, ".arrow.guessed", "(guessed)");
      await shows(page, "td .badge", "guessed");
    }
    await open(page, "file?path=app/main.c&show=history", "guessing-site");
    await shows(page, ".badge", "guessed");
    await page.locator("#view a:has(.commit)").first().click();
    await shows(page, "h1", "Guess");
    await shows(page, ".badge", "guessed");
  },

  async "the overview has the findings"(page) {
    await open(page, "");
    await shows(page, "#steps tr", /Bo Builder.*core\/engine.h:4 now includes util\/text.h/);
    assert.match(await textOf(page, "#includes"), /core\/motor.h:4 includes util\/text.h/);
    assert.match(await textOf(page, "#cycles"), /2 files, closed by .* Di Dev/);
    assert.match(await textOf(page, "#violations"), /core-stands-alone: core\/motor.h:4/);
    assert.equal(await page.locator("[data-measure=weight] .release").count(), 4);
  },

  async "the first screen has the verdict of drift, its commits, and cards of the year"(page) {
    await page.setViewportSize({ width: 1280, height: 800 });
    await open(page, "", "heavy-site");
    const [, change, share, total] = (await readFile("heavy.txt", "utf8")).match(
      /^In the year to 2023-02-01, the weight fell (.*) \((.*)\) to (.*)\.$/m,
    );
    assert.equal(
      await textOf(page, ".verdict .sentence"),
      `A full build got ${share} lighter in the year to 2023-02-01.`,
    );
    assert.equal(
      await textOf(page, "[data-slot=cards] .card"),
      `${total} weight −${change} in a year`,
    );
    assert.match(
      await textOf(page, "#leading"),
      /^The commit behind it .* all others \+.* Use a library .* no longer includes <regex>/,
    );
    assert.doesNotMatch(await textOf(page, "#view"), /pull|reach/);

    await open(page, "", "dated-site");
    await shows(page, "#leading h2", "The three commits behind it");
    const subjects = await page.locator("#leading .headline a").allInnerTexts();
    assert.deepEqual(subjects.slice(0, 2), ["Match patterns", "Busy day 4"]);
    const cards = await page.locator("[data-slot=cards]").boundingBox();
    assert(cards.y + cards.height < 800, "the cards end below the first screen");
  },

  async "nothing is compared with an empty project"(page) {
    await open(page, "", "guessing-site");
    await shows(page, ".verdict", /A full build compiles \d+ B of code/);
    await shows(page, "#leading", /ever added most.*Guess/s);
    assert.doesNotMatch(await textOf(page, "[data-slot=cards]"), /\+|since/);
  },

  async "every heading sorts by pointer and keyboard, and the address keeps the order"(page) {
    await open(page, "files", "heavy-site");
    const usual = await column(page, "#view", "File");
    await page.click("th >> text=File");
    const sorted = await column(page, "#view", "File");
    assert.deepEqual(sorted.slice(0, 3), ["a.cpp", "b.cpp", "base.h"]);
    assert.deepEqual(sorted.slice(-2), ["tiny19.h", "tiny20.h"]);
    await page.keyboard.press("Enter");
    await page.reload();
    await shows(page, "th[aria-sort=descending]", "File");
    assert.deepEqual(await column(page, "#view", "File"), sorted.toReversed());
    await page.click("th >> text=File");
    assert.deepEqual(await column(page, "#view", "File"), usual);
    assert.match(page.url(), /#\/files$/);

    for (const view of VIEWS) {
      await open(page, view);
      const unsorted = await page.$$eval("th", (headings) =>
        headings
          .filter((heading) => {
            heading.querySelector("button").click();
            return !heading.ariaSort;
          })
          .map((heading) => heading.textContent),
      );
      assert.deepEqual(unsorted, [], view);
    }
  },

  async "Back and reloading return to the opened lists, the place and the focus"(page) {
    await open(page, "file?path=wide/zbase.h&show=included-by");
    await page.click("text=Show more");
    await page.click("td >> text=part200.h");
    await shows(page, "h1", "part200.h");
    await page.goBack();
    await shows(page, "h1", "zbase.h");
    assert.equal(await textOf(page, ":focus"), "wide/part200.h");
    const { y } = await page.locator(":focus").boundingBox();
    assert(y > 0 && y < 900, `the link is at ${y}`);

    await open(page, "file?path=core/motor.h");
    await page.click("[aria-label='Follow util/text.h']");
    await page.click("[aria-label='Follow util/bytes.h']");
    await page.reload();
    await shows(page, ".tree tr[data-depth='3']", "cycle");

    await open(page, "overview", "heavy-site");
    await page.click("#steps >> text=Show more");
    const rows = await page.locator("#steps tbody tr").count();
    await page.click(".contents >> text=Cycles");
    await page.waitForSelector("#cycles:focus");
    assert.equal(await page.locator("#steps tbody tr").count(), rows);
    const scroll = await page.evaluate(() => (scrollTo(0, 1000), scrollY));
    await page.locator("#steps a").first().dispatchEvent("click");
    await page.waitForSelector("[data-slot=byline]");
    await page.goBack();
    await page.waitForSelector(".chart .line");
    assert.equal(await page.evaluate(() => scrollY), scroll);
  },

  async "the flags stand on the largest rises and cliffs of the line that is drawn"(page) {
    await open(page, "", "heavy-site");
    for (const width of [1300, 375]) {
      await page.setViewportSize({ width, height: 900 });
      await page.reload();
      await page.waitForSelector(".flag");
      const line = await page.getAttribute("[data-measure=weight] .line", "d");
      const corners = [...line.matchAll(/H([\d.]+)V([\d.]+)/g)].map(([, x, y]) => [+x, +y]);
      const moves = corners
        .slice(1)
        .map(([x, y], index) => ({ x, ends: [corners[index][1], y], rise: corners[index][1] - y }))
        .sort((a, b) => b.rise - a.rise);
      const largest = { 1: moves[0], 2: moves[1], 3: moves[2], 4: moves[3], A: moves.at(-1) };
      for (const [label, { x, ends }] of Object.entries(largest)) {
        const drawn = await page
          .locator(".flag", { hasText: label })
          .locator(".step")
          .evaluate((step) => ["x1", "y1", "y2"].map((name) => +step.getAttribute(name)));
        const wanted = [x, Math.max(...ends), Math.min(...ends)];
        assert(
          drawn.every((value, index) => Math.abs(value - wanted[index]) < 0.1),
          `flag ${label} is at ${drawn}, not ${wanted}`,
        );
      }
    }
    await page.locator(".flag text", { hasText: "1" }).click();
    await shows(page, "h1", "Match patterns");
    await shows(page, ".verdict", /weight rose .* All of it .* base.h:1 now includes <regex>/);
  },

  async "the tables rank by weight"(page) {
    const { steps, rebuilds } = JSON.parse(await readFile("heavy.json", "utf8"));
    await open(page, "", "heavy-site");
    const rows = await page.locator("#steps tbody tr").allTextContents();
    for (const [rank, row] of rows.entries()) assert(row.includes(steps[rank].commit.slice(0, 8)));
    await shows(page, "#steps tr", /\+9 B1 new unit.*Busy day 4/);
    await shows(page, "#steps tr", /Keep a map.*merged in.*base.h:2 now includes <map>/);
    await shows(page, "#savings tr", /no longer includes <regex>.*more files now read <pcre9.h>, of unknown/);
    await shows(page, "#includes tr", /d.cpp:1 includes outer.h →\sinner.h →\s<iostream>/);
    await shows(page, "#includes tr", /d.cpp:1 includes outer.h.*can go d.cpp:1\s*saves \d/s);
    assert.equal(await page.locator("#includes tr", { hasText: "<iostream>" }).count(), 1);
    await shows(page, "#rebuilds tr", `${rebuilds[0].file}${rebuilds[0].changes}`);
    await shows(page, "#unweighed", /1 outside header that the profile of GCC .*<pcre9.h>/s);
    await page.locator("#steps tr", { hasText: "Keep a map" }).locator(".commit").first().click();
    await shows(page, ".verdict", /With its merge \w+, the project's weight rose/);
  },

  async "a file has its weight, that of its includes, and its rebuild cost"(page) {
    await open(page, "file?path=base.h", "heavy-site");
    assert.match(
      await textOf(page, ".cards"),
      /^\d+ kB weight .* 3 translation units .* MB rebuild cost recompiled by its 3 changes/,
    );
    await shows(page, ".tree tr", /<map>\s*2\d+ kB[\d.]+ [kM]B/);
    await shows(page, ".tree tr", /<pcre9.h>\s*1unweighed/);
    await page.click("text=History");
    await shows(page, ".entries li", /project \+[\d.]+ MB.*Match patterns/);
  },

  async "dates are in the title, and a project without commits or units says so"(page) {
    await open(page, "", "dated-site");
    await shows(page, "h1", "Dependencies of heavy, from 2021-03-01 to 2022-06-01");
    await shows(page, ".verdict", "heavier from 2021-01-01 to 2022-01-01");
    await open(page, "", "idle-site");
    await shows(page, ".lead", "no commit since 2023-06-01");
    await open(page, "", "headers-site");
    await shows(page, ".verdict", "There is no translation unit");
    assert.equal(await page.locator("#steps, [data-measure=weight]").count(), 0);
  },

  async "a point of a chart opens its commit, by pointer and by keyboard"(page) {
    await open(page, "overview");
    await page.locator(".flag text", { hasText: "1" }).click();
    await shows(page, "h1", "Let the engine print");
    assert.match(
      await textOf(page, "[data-slot=edges]"),
      /engine.h \+ ?util\/text.h app\/main.c − ?util\/text.h/,
    );
    assert.match(
      await page.getAttribute("text=the whole diff", "href"),
      /^https:\/\/example.org\/project\/commit\/(?!0{40})\w{40}$/,
    );
    await page.mouse.move(0, 0);
    await page.goBack();
    await shows(page, "[data-measure=cycles] .readout", "Let the engine print");
    await page.focus("[data-measure=cycles] svg");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Enter");
    await shows(page, "h1", "Close a cycle");
    assert.match(page.url(), /commit\?id=\w+$/);
    await page.goBack();
    await page.reload();
    await shows(page, "[data-measure=weight] .readout", "Close a cycle");
  },

  async "the slider shows what came and went, and has a link for each stop"(page) {
    await open(page, "directories?at=v1");
    assert.equal(await page.locator(".arrow.added, .arrow.removed").count(), 0);
    await page.focus("#release");
    await page.keyboard.press("ArrowRight");
    await shows(page, "output", "v2");
    for (const step of [() => {}, () => page.reload()]) {
      await step();
      await shows(page, "[data-slot=summary]", /1 new core → util\s+1 gone app → util/);
      await shows(page, ".arrow.added", "core → util: 1 include (new)");
      await shows(page, ".arrow.removed", "app → util: 1 include (gone)");
      assert.deepEqual(
        await page
          .locator(".arrow.added text, .arrow.removed text")
          .allTextContents()
          .then((all) => all.sort()),
        ["+1", "−1"],
      );
    }
  },

  async "an arrow opens the includes behind it, and a rename is no change"(page) {
    await open(page, "directories?at=v2");
    await page.click(".arrow.added text");
    await shows(page, "#behind tbody tr", /core\/engine.h.*util\/text.h.*Bo Builder.*added/);
    await page.waitForSelector("#behind:focus");
    await open(page, "directories?at=v3&from=app&to=core");
    assert.equal(await page.locator("#behind tbody tr").count(), 2);
    assert.equal(await page.locator("#behind .badge").count(), 0);
    await page.locator(".box", { hasText: "util" }).click();
    await shows(page, ".trail strong", "util");
  },

  async "an arrow's table has its first release and all authors, and comes into view"(page) {
    await open(page, "directories?at=v3&from=core&to=util");
    await shows(page, ".arrow[aria-current]", "first appeared in v2");
    await shows(page, "#behind p", "1 include at v3. First appeared in v2");
    assert.deepEqual(await column(page, "#behind", "Added by"), ["Bo Builder"]);
    await shows(page, "#behind tr", /core\/motor.h.*Let the engine print/);
    await page.focus("#release");
    await page.keyboard.press("Home");
    await shows(page, "#behind p", "No include at v1. First appeared in v2");
    assert.match(page.url(), /at=v1&from=core&to=util$/);
    await open(page, "directories?at=v1&from=app&to=util");
    await shows(page, "#behind", /Already there in v1.*app\/main.c.*Start/s);
    await open(page, "directories?at=v2&from=app&to=util");
    await shows(page, "#behind tr", /app\/main.c.*Start.*removed.*Bo Builder/);

    await page.setViewportSize({ width: 900, height: 400 });
    await open(page, "directories?at=v2");
    for (let time = 0; time < 2; time++) {
      await page.locator(".arrow.added text").click();
      await page.waitForSelector("#behind:focus");
      const { y, height } = await page.locator("#behind tbody tr").boundingBox();
      assert(y > 0 && y + height < 400, `the row is at ${y}`);
      await page.evaluate(() => scrollTo(0, 0));
    }
  },

  async "a picture zooms, fills the window, and lets the keyboard past"(page) {
    for (const view of ["directories?at=v2", "file?path=wide/zbase.h&show=included-by"]) {
      await open(page, view);
      const width = async () => (await page.locator(".drawing svg").boundingBox()).width;
      const before = await width();
      await page.click("[aria-label='Zoom in']");
      assert((await width()) > before * 1.2);
      assert.match(page.url(), /&zoom=[\d.]+,/);
      await page.click("text=Full size");
      assert.equal((await page.locator(".drawing").boundingBox()).height, 900);
      await page.keyboard.press("Escape");
      await page.press("text=Skip the picture", "Enter");
      await page.keyboard.press("Tab");
      assert.equal(await page.locator(".drawing :focus:not(figcaption *)").count(), 0, view);
    }
  },

  async "the zoom goes with a link within the view, and comes back with Back"(page) {
    const width = async () => (await page.locator(".drawing svg").boundingBox()).width;
    await open(page, "directories?at=v2");
    const usual = await width();
    await page.click("[aria-label='Zoom in']");
    const zoomed = await width();
    await page.locator(".arrow.added text").click();
    await page.waitForSelector("#behind:focus");
    assert.equal(await width(), zoomed);
    await page.click("nav >> text=Directories");
    await shows(page, "output", "v4");
    assert.equal(await width(), usual);
    await page.goBack();
    await shows(page, "output", "v2");
    assert.equal(await width(), zoomed);
  },

  async "on a phone a wide picture opens where the new arrow starts"(page) {
    await page.setViewportSize({ width: 375, height: 700 });
    for (const [stop, box] of [
      ["east", "directory-part-9"],
      ["west", "directory-part-1"],
    ]) {
      await open(page, `directories?at=${stop}`, "broad-site");
      assert((await page.locator(".drawing svg").boundingBox()).width > 750);
      const { x, width } = await page.locator(".box", { hasText: box }).boundingBox();
      assert(x > 0 && x + width < 375, `${box} is at ${x}`);
    }
  },

  async "an arrow to a moved directory tells when it came under the old name"(page) {
    await open(page, "directories?from=directory-part-9&to=spare", "broad-site");
    await shows(page, "#behind p", /in moved .* directory-part-9 . extra: first appeared in east/);
  },

  async "the counts of a bundle of arrows keep clear of each other and of other lines"(page) {
    await open(page, "files", "broad-site");
    const heights = await page.evaluate(`{
      const arrows = Array.from({ length: 12 }, (_, x) => ({ part: arrowPart("M" + x + " 0v300", "") }));
      placeLabels(arrows);
      arrows.map(({ part }) => Number(part.querySelector("text").getAttribute("y")));
    }`);
    heights.sort((a, b) => a - b);
    assert(heights.slice(1).every((y, index) => y - heights[index] >= 12));
    // The second line crosses the first at its label's favourite place.
    const height = await page.evaluate(`{
      const lines = ["M0,0C0,30 0,70 0,100", "M-90,38C-30,38 30,38 90,38"];
      const arrows = lines.map((line) => ({ part: arrowPart(line, "") }));
      placeLabels(arrows);
      Number(arrows[0].part.querySelector("text").getAttribute("y"));
    }`);
    assert(Math.abs(height - 38) > 12);
    // Two lines that run together leave no free place.
    const raised = await page.evaluate(`{
      const arrows = [1, 2].map(() => ({ part: arrowPart("M0,0C0,30 0,70 0,100", "") }));
      arrows.forEach(({ part }, index) => (part.querySelector("text").textContent = index + 7));
      const drawing = assembleDrawing([], arrows, { width: 9, height: 99 });
      showLabels(drawing);
      [...drawing.svg.querySelectorAll(".count")].map((count) => count.textContent);
    }`);
    assert.deepEqual(raised, ["7", "8"]);
  },

  async "opposite arrows keep apart, one can be chosen from beside its line, and Back returns"(page) {
    await open(page, "file?path=util/text.h");
    const gap = await page.$$eval(".arrow .stroke", (lines) => {
      const [a, b] = lines.map((line) => line.getPointAtLength(line.getTotalLength() / 2));
      return Math.hypot(a.x - b.x, a.y - b.y);
    });
    assert(gap > 10, `their middles are ${gap} apart`);

    await open(page, "directories?at=v2");
    const [x, y] = await page.$eval(".arrow.added .stroke", (line) => {
      const point = line.getPointAtLength(line.getTotalLength() * 0.8);
      const { x, y } = point.matrixTransform(line.getScreenCTM());
      return [x, y];
    });
    await page.mouse.click(x + 6, y);
    await shows(page, "#behind h2", "core → util");
    await page.goBack();
    await page.waitForSelector(".arrow.added:focus");
  },

  async "search leads to a file, its includes and its history"(page) {
    await open(page, "overview");
    await page.keyboard.press("/");
    await page.keyboard.type("MOTOR");
    await shows(page, "[role=status]", "1 file matches “MOTOR”");
    await page.keyboard.press("Enter");
    await shows(page, "h1", "motor.h");
    await shows(page, ".tree tr", /util\/text.h.*2024-01-03 Bo Builder/);
    await page.click("[aria-label='Follow util/text.h']");
    await page.click("[aria-label='Follow util/bytes.h']");
    await shows(page, ".tree tr[data-depth='3']", "cycle");
    await page.click("text=Included by (2)");
    await shows(page, ".tree tr", "app/tool.c");
    await page.click("text=History");
    await shows(page, ".entries li", "core/engine.h became core/motor.h");
    await shows(page, ".entries li", /Let the engine print.*util\/text.h/);
    await open(page, "file?path=core/engine.h");
    await shows(page, ".note", "This file became core/motor.h");
  },

  async "a file that was not drawn ahead of time gets a light picture"(page) {
    await open(page, "file?path=wide/zbase.h&show=included-by");
    await shows(page, "figcaption", "each by its shortest route");
    assert.equal(await page.locator(".box").count(), 16);
    await page.click("text=Show more");
    assert.equal(await page.locator(".tree tbody tr").count(), 121);
    await page.click("text=Draw all 122");
    await shows(page, "figcaption", "All 122 files");
    assert.equal(await page.locator(".box").count(), 122);
  },

  async "regenerations lead to pictures side by side, and to blame"(page) {
    await open(page, "regenerations");
    await page.click("text=Regenerate the graphs");
    await page.waitForSelector(".side-by-side img");
    await page.click(".trail >> text=Committed graphs");
    await page.click("text=Blame pages");
    await page.click("a[href$='.map.html']");
    await page.click(".trail >> text=project");
    await shows(page, "h1", "Committed graphs of project");
  },

  async "markup in names, subjects, tags and paths stays text"(page) {
    await open(page, "files?q=onerror");
    await page.click("tbody a");
    await shows(page, "h1", `${HOSTILE}&#?%.h`);
    await page.reload();
    await page.click("text=Included by (1)");
    await shows(page, ".tree tr", 'Eve &amp; "onload=alert(3)" \\u202');
    await shows(page, ".box text", "onerror");
    await page.click(".tree .commit");
    await shows(page, "h1", `</script><script>alert(2)</script> ${HOSTILE}`);
    await shows(page, ".badge", "<b>v4</b>");
    for (const view of VIEWS) {
      await open(page, view);
      assert.equal(await page.locator("#view :is(img, script, b)").count(), 0, view);
    }
  },

  async "every view fits a narrow screen, and has a dark look"(page) {
    await page.emulateMedia({ colorScheme: "dark" });
    for (const view of VIEWS) {
      await open(page, view);
      assert.equal(await page.locator("[role=alert]").count(), 0, view);
      await assertFitsNarrowScreen(page);
    }
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert(
      background.match(/\d+/g).every((channel) => channel < 60),
      background,
    );
  },

  async "a wrong link is explained"(page) {
    for (const [view, words] of Object.entries({
      constructor: "no view constructor",
      "file?path=gone.h": "no file gone.h",
      "file?path=core": "no file core",
      "file?path=app/main.c&show=all": "no tab all",
      "commit?id=zz": "no commit zz",
      commit: "no commit without an id",
      "overview?point=zz": "no commit zz",
      "overview?at=end": "no section end",
      "directories?at=v9": "no release v9",
      "directories?in=cor": "no directory cor",
      "directories?from=util&to=app": "no dependency util → app",
    })) {
      await open(page, view);
      await shows(page, "[role=alert]", words);
    }
    await open(page, "regenerations", "heavy-site");
    await shows(page, "[role=alert]", "never committed");
  },

  async "a shallow clone's boundary is marked"(page) {
    await open(page, "overview", "shallow-site");
    await shows(page, ".note", "git fetch --unshallow");
    await shows(page, "#cycles .badge", "or older");
  },

  async "a branch of only documentation opens on its graphs"(page) {
    await open(page, "", "pages-site");
    await shows(page, "h1", "Committed graphs");
    assert(await page.isHidden("#search"));
  },

  async "it works below any path of a static host"(page) {
    const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
    const server = createServer((request, response) =>
      readFile(`.${request.url}`).then(
        (bytes) => response.setHeader("content-type", types[extname(request.url)]).end(bytes),
        () => response.writeHead(404).end(),
      ),
    );
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    try {
      await page.goto(`http://127.0.0.1:${server.address().port}/site/index.html`);
      await page.click("nav >> text=Directories");
      await page.waitForSelector(".drawing .box");
    } finally {
      server.close();
      server.closeAllConnections();
    }
  },
};

await runTests(tests, { keepsPage: true });
