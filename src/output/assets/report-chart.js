// A measure over time, as a line of steps. Each step is a commit that can be opened.
"use strict";
/* exported pointOf, trendCharts */

/**
 * @typedef {{x: number[], y: (amount: number) => number, ticks: number[], left: number,
 *   right: number, top: number, bottom: number, xOf: (time: number) => number, times: number[]}}
 *   Scale
 */

/** @typedef {{point: number, label: string, rose: boolean}} Flag */

/**
 * Round amounts that span all of `amounts`. They start at 0 unless that would flatten the line.
 * @param {number[]} amounts
 */
function amountTicks(amounts) {
  const most = amounts.reduce((a, b) => Math.max(a, b));
  const lowest = amounts.reduce((a, b) => Math.min(a, b));
  // A change of a fraction of a percent must not look like a cliff.
  const least = lowest > most * 0.6 && most > 100 ? Math.min(lowest, most * 0.96) : 0;
  const power = 10 ** Math.floor(Math.log10(Math.max((most - least) / 5, 1)));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 5 >= most - least) ?? 10);
  const first = Math.floor(least / step);
  return Array.from(
    { length: Math.max(Math.ceil(most / step) - first, 1) + 1 },
    (_, index) => (first + index) * step,
  );
}

/**
 * The starts of years, months or days.
 * @param {number} first in seconds
 * @param {number} last
 * @param {number} most
 * @returns {[time: number, label: string][]}
 */
function dateTicks(first, last, most) {
  const start = new Date(first * 1000);
  const days = (last - first) / 86400 / most;
  const months = [1, 2, 3, 6].find((count) => count * 30 >= days) ?? 12 * Math.ceil(days / 365);
  const [year, month, day] = [start.getUTCFullYear(), start.getUTCMonth(), start.getUTCDate()];
  return Array.from({ length: most + 14 }, (_, index) =>
    days < 14
      ? Date.UTC(year, month, day + index * Math.ceil(days || 1))
      : Date.UTC(year, index * months),
  )
    .filter((time) => time >= first * 1000 && time <= last * 1000)
    .map((time) => [
      time / 1000,
      new Date(time).toISOString().slice(0, days < 14 ? 10 : months < 12 ? 7 : 4),
    ]);
}

/**
 * Times that never run backwards. One commit with a wild clock must not squeeze the others into a
 * corner, so each takes the median of itself and its neighbours.
 * @param {Point[]} trend
 */
function steadyTimes(trend) {
  let latest = -Infinity;
  return trend.map(({ time }, index) => {
    const [before, after] = [trend[index - 1]?.time ?? time, trend[index + 1]?.time ?? time];
    return (latest = Math.max(latest, [before, time, after].sort((a, b) => a - b)[1]));
  });
}

/**
 * @param {number[]} amounts
 * @param {number} width
 * @param {number} height
 * @param {boolean} large
 * @returns {Scale}
 */
function chartScale(amounts, width, height, large) {
  const [left, right, top, bottom] = [54, width - 10, large ? 24 : 10, height - 20];
  const ticks = amountTicks(amounts);
  const times = steadyTimes(report.overview.trend);
  const span = times[times.length - 1] - times[0];
  const xOf = (/** @type {number} */ time) => left + ((right - left) * (time - times[0])) / span;
  const x = times.map((time, index) =>
    span > 0 ? xOf(time) : left + ((right - left) * index) / Math.max(times.length - 1, 1),
  );
  const y = (/** @type {number} */ amount) =>
    bottom - ((bottom - top) * (amount - ticks[0])) / (ticks[ticks.length - 1] - ticks[0]);
  return { x, y, ticks, left, right, top, bottom, xOf, times };
}

/**
 * @param {Scale} scale
 * @param {(amount: number, isRound: boolean) => string} format
 */
function chartAxes({ y, ticks, left, right, bottom, xOf, times }, format) {
  const [first, last] = [times[0], times[times.length - 1]];
  // A year's label is half as wide as a day's.
  const room = Math.floor((right - left) / (last - first > 3 * 365 * 86400 ? 55 : 75));
  const dates = last > first ? dateTicks(first, last, Math.max(room, 2)) : [];
  return shape(
    "g",
    {},
    ticks.map((tick) => [
      shape("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      shape("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, format(tick, true)),
    ]),
    dates.map(([time, label]) => [
      shape("line", { class: "grid", x1: xOf(time), x2: xOf(time), y1: bottom, y2: bottom + 4 }),
      shape(
        "text",
        {
          x: Math.min(xOf(time), right + 8 - label.length * 3.3),
          y: bottom + 16,
          "text-anchor": "middle",
        },
        label,
      ),
    ]),
  );
}

/**
 * As many lines and names as there is room for, from the newest back.
 * @param {Scale} scale
 * @param {boolean} named
 */
function releaseMarks({ x, top, bottom, right }, named) {
  const marks = shape("g", {});
  let [lastLine, lastName] = [Infinity, right + 18];
  for (let index = x.length - 1; index >= 0; index--) {
    const { release, commit } = report.overview.trend[index];
    // Of the releases that share a fork point, the first names the line.
    const isRepeat = index > 0 && report.overview.trend[index - 1].commit === commit;
    if (!release || isRepeat || x[index] > lastLine - 6) continue;
    const half = release.length * 3.3;
    const middle = Math.min(x[index], right + 8 - half);
    const fits = named && middle + half + 8 < lastName && middle > half;
    marks.append(
      shape("line", {
        class: "release",
        x1: x[index],
        x2: x[index],
        y1: fits ? top - 8 : top,
        y2: bottom,
      }),
    );
    lastLine = x[index];
    if (!fits) continue;
    marks.append(shape("text", { x: middle, y: top - 12, "text-anchor": "middle" }, release));
    lastName = middle - half;
  }
  return marks;
}

/**
 * Each flag colours its commit's step, and has its head at the nearest free place above it.
 * @param {Scale} scale
 * @param {number[]} amounts
 * @param {Flag[]} flags in order of rank
 */
function rankFlags({ x, y, left, right, top, bottom }, amounts, flags) {
  const steps = flags.map(({ point }) => {
    const ends = [y(amounts[point - 1]), y(amounts[point])];
    return { x: x[point], high: Math.min(...ends), low: Math.max(...ends) };
  });
  /** @type {{x: number, y: number}[]} */
  const heads = [];
  const isFree = (/** @type {{x: number, y: number}} */ head) =>
    head.y > top + 4 &&
    head.y < bottom - 8 &&
    head.x > left &&
    head.x <= right &&
    heads.every((other) => Math.hypot(other.x - head.x, other.y - head.y) >= 18) &&
    steps.every(
      (step) => Math.abs(step.x - head.x) > 10 || head.y < step.high - 10 || head.y > step.low + 10,
    );
  const drawn = flags.map(({ point, label, rose }, rank) => {
    const step = steps[rank];
    const side = rose ? -19 : 19;
    const places = [-18, -37, 4, 23, 42, -56, 61, 80].flatMap((down) =>
      [0, side, -side].map((across) => ({ x: step.x + across, y: step.high + down })),
    );
    const head = places.find(isFree) ?? places[0];
    const foot = Math.max(step.high, Math.min(head.y, step.low));
    heads.push(head);
    return shape(
      "g",
      { class: `flag ${rose ? "removed" : "added"}`, "data-point": point },
      shape("line", { class: "step", x1: step.x, x2: step.x, y1: step.low, y2: step.high }),
      shape("line", { x1: step.x, x2: head.x, y1: foot, y2: head.y }),
      shape("circle", { cx: head.x, cy: head.y, r: 8 }),
      shape("text", { x: head.x, y: head.y + 4, "text-anchor": "middle" }, label),
    );
  });
  // Later flags stand further out, so their stems must pass behind the earlier ones.
  return drawn.reverse();
}

/**
 * Many commits share a pixel; the one that moved the line most is the one meant.
 * @param {number[]} x
 * @param {number[]} amounts
 * @param {number} position
 */
function pointNear(x, amounts, position) {
  const near = (/** @type {number} */ index) => Math.abs(x[index] - position);
  const pull = (/** @type {number} */ index) =>
    near(index) > 4 ? -near(index) : Math.abs(amounts[index] - (amounts[index - 1] ?? 0));
  return x.reduce((best, _, index) => (pull(index) > pull(best) ? index : best), 0);
}

/**
 * @param {Measure} measure
 * @param {number} index
 */
function describePoint(measure, index) {
  const { trend } = report.overview;
  const { format } = MEASURES[measure];
  const point = trend[index];
  const change = index > 0 ? point[measure] - trend[index - 1][measure] : 0;
  const [id, author, day, subject] = report.commits[point.commit];
  const release = point.release ? ` \u00b7 ${point.exact ? "" : "near "}${point.release}` : "";
  const amount = format(point[measure]) + (change === 0 ? "" : ` (${signed(change, format)})`);
  return `${amount}${release} \u00b7 ${day} \u00b7 ${id.slice(0, 8)} ${author}: ${subject}`;
}

/**
 * @param {CommitRef} commit
 * @returns {number} its place in the trend, or NONE
 */
function pointOf(commit) {
  return report.overview.trend.findIndex((point) => point.commit === commit);
}

/** @param {Scale} scale */
function lastYearBand({ xOf, times, left, right, top, bottom }) {
  const x = Math.max(xOf(times[times.length - 1] - 365 * 86400) || left, left);
  return shape("rect", { class: "period", x, y: top, width: right - x, height: bottom - top });
}

/**
 * The point that all charts share. The pointer moves it only while it is over one; a click or a key
 * chooses it.
 * @typedef {{chosen: number, show: (index: number) => void, choose: (index: number) => void}} Cursor
 */

/**
 * @param {Measure} measure
 * @param {Flag[] | null} flagged a chart that has them is the large one
 * @param {Cursor} shared
 */
function trendChart(measure, flagged, shared) {
  const { trend, isLastYear } = report.overview;
  const { title, format } = MEASURES[measure];
  const amounts = trend.map((point) => point[measure]);
  const [height, last] = [flagged ? 260 : 150, trend.length - 1];
  const svg = shape("svg", {
    height,
    tabindex: 0,
    role: "slider",
    "aria-label": title,
    "aria-valuemin": 0,
    "aria-valuemax": last,
  });
  const cursor = shape("circle", { class: "cursor", r: 4 });
  const readout = element("p", { class: "readout faint" });
  const figure = element(
    "figure",
    { class: "chart", "data-measure": measure },
    element("figcaption", {}, title),
    svg,
    readout,
  );
  let scale = chartScale(amounts, 600, height, false);

  const show = (/** @type {number} */ index) => {
    cursor.setAttribute("transform", `translate(${scale.x[index]} ${scale.y(amounts[index])})`);
    readout.textContent = describePoint(measure, index);
    svg.setAttribute("aria-valuenow", String(index));
    svg.setAttribute("aria-valuetext", readout.textContent);
  };
  const pointAt = (/** @type {MouseEvent} */ event) => {
    const flag = /** @type {Element} */ (event.target)
      .closest("[data-point]")
      ?.getAttribute("data-point");
    return flag
      ? Number(flag)
      : pointNear(scale.x, amounts, event.clientX - svg.getBoundingClientRect().left);
  };
  const keep = () => {
    const [id] = report.commits[trend[shared.chosen].commit];
    remember({ point: shared.chosen === last ? null : id.slice(0, 12) });
  };
  const open = () => {
    keep();
    location.hash = commitRoute(trend[shared.chosen].commit);
  };
  const draw = () => {
    const width = Math.max(svg.getBoundingClientRect().width, 200);
    scale = chartScale(amounts, width, height, flagged !== null);
    const steps = amounts.map(
      (amount, index) => `H${scale.x[index].toFixed(1)}V${scale.y(amount).toFixed(1)}`,
    );
    const line = `M${scale.left} ${scale.y(amounts[0])}${steps.join("")}H${scale.right}`;
    svg.replaceChildren(
      isLastYear ? lastYearBand(scale) : "",
      chartAxes(scale, format),
      releaseMarks(scale, flagged !== null),
      // Without its zero, an area would mislead.
      scale.ticks[0] === 0
        ? shape("path", { class: "area", d: `${line}V${scale.bottom}H${scale.left}Z` })
        : "",
      shape("path", { class: "line", d: line }),
      ...rankFlags(scale, amounts, flagged ?? []),
      cursor,
    );
    show(shared.chosen);
  };

  svg.addEventListener("pointermove", (event) => shared.show(pointAt(event)));
  svg.addEventListener("pointerleave", () => shared.show(shared.chosen));
  svg.addEventListener("click", (event) => {
    shared.choose(pointAt(event));
    open();
  });
  svg.addEventListener("keydown", (event) => {
    const page = Math.ceil(trend.length / 20);
    /** @type {Record<string, number>} */
    const moves = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageDown: -page,
      PageUp: page,
      Home: -last,
      End: last,
    };
    if (event.key === "Enter") open();
    if (!(event.key in moves) || event.altKey) return;
    event.preventDefault();
    shared.choose(Math.max(0, Math.min(last, shared.chosen + moves[event.key])));
  });
  // Not while a key repeats: browsers limit how often the address may change.
  svg.addEventListener("keyup", keep);
  // The readout has its height before the page is scrolled to its place.
  show(shared.chosen);
  new ResizeObserver(draw).observe(svg);
  return { figure, show };
}

/**
 * @param {Measure[]} measures the first gets the large chart
 * @param {Flag[]} flags
 * @param {number} chosen
 */
function trendCharts(measures, flags, chosen) {
  /** @type {Cursor} */
  const cursor = {
    chosen,
    show: (index) => charts.forEach(({ show }) => show(index)),
    choose: (index) => cursor.show((cursor.chosen = index)),
  };
  const charts = measures.map((measure, index) =>
    trendChart(measure, index === 0 ? flags : null, cursor),
  );
  return charts.map(({ figure }) => figure);
}
