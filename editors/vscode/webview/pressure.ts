/** The page of register pressure: live ranges down the lines, against each class's limit. */
import type { Chart, ChartClass, ChartRow, LiveRange } from "../src/page-messages";
import { attempt, html, part, send, start, svg } from "./page";

/** The share of the page's width that the lanes may take. */
const LANES_SHARE = 0.42;
const WIDEST_LANE = 9;
/** A class has room for its heading, however few its lanes. */
const NARROWEST_CLASS = 52;
const COUNT_WIDTH = 28;
const COLOURS = 3;

/** A class at its place in a row. */
interface Column {
  chart: ChartClass;
  left: number;
  width: number;
  lane: number;
}

let chart: Chart | undefined;
let rows: HTMLElement[] = [];
let bars: [LiveRange, SVGElement][] = [];
let cursor: number | undefined;

/** The limit is drawn unless it is so far off that the ranges would shrink to nothing. */
function laneCount({ peak, available }: ChartClass): number {
  return available !== null && available <= Math.max(32, 2 * peak)
    ? Math.max(peak, available)
    : peak;
}

function layOut({ classes, rows }: Chart): Column[] {
  const lanes = classes.reduce((sum, it) => sum + laneCount(it), 0);
  const room = part("chart").clientWidth * LANES_SHARE - classes.length * COUNT_WIDTH;
  const lane = Math.min(WIDEST_LANE, Math.max(room, NARROWEST_CLASS) / lanes);
  let left = 8 * String((rows.at(-1)?.line ?? 0) + 1).length + 12;
  return classes.map((chart) => {
    const width = Math.max(NARROWEST_CLASS, lane * laneCount(chart));
    left += width + COUNT_WIDTH;
    return { chart, left: left - width - COUNT_WIDTH, width, lane: width / laneCount(chart) };
  });
}

function sized(element: HTMLElement, width: number): HTMLElement {
  element.style.width = `${width}px`;
  return element;
}

function heading({ chart: { name, peak, available }, width }: Column): HTMLElement {
  const figure = available === null ? String(peak) : `${peak} of ${available}`;
  const isOver = peak > (available ?? Infinity);
  const words = [html("div", "", name.split(/[- ]/)[0] ?? ""), html("b", "", figure)];
  const element = html("div", isOver ? "heading over" : "heading", ...words);
  element.title = `${name}s at the peak, an estimate from the live values`;
  return sized(element, width + COUNT_WIDTH);
}

function row({ line, text, live, spills, reloads }: ChartRow, columns: Column[]): HTMLElement {
  const counts = columns.map(({ chart, width }, index) => {
    const count = live[index] ?? 0;
    const kind = count > (chart.available ?? Infinity) ? "count over" : "count";
    return sized(html("span", kind, count ? String(count) : ""), width + COUNT_WIDTH);
  });
  const moves = Object.entries({ spill: spills, reload: reloads })
    .filter(([, count]) => count > 0)
    .map(([kind, count]) =>
      html("span", `move ${kind}`, `${count} ${kind}${count > 1 ? "s" : ""}`),
    );
  const number = sized(html("span", "number", String(line + 1)), columns[0]?.left ?? 40);
  const code = html("span", text.startsWith(" ") ? "code" : "code label", text.trim(), ...moves);
  const element = html("div", "row", number, ...counts, code);
  element.addEventListener("click", () => send({ kind: "jump", line }));
  return element;
}

/** The rows' middles, between which a range runs. Text wraps, so rows differ in height. */
function drawColumn(
  { chart: own, left, width, lane }: Column,
  index: number,
  tops: number[],
): SVGElement {
  const group = svg("g", {});
  const at = (row: number): number => (tops[row] ?? 0) + (row < rows.length ? 9 : 0);
  const limit = left + lane * (own.available ?? Infinity);
  chart?.rows.forEach(({ live }, row) => {
    const [count, y, height] = [live[index] ?? 0, at(row), at(row + 1) - at(row)];
    if (own.ranges.length === 0) {
      group.append(svg("rect", { class: "total", x: left, y, width: count * lane, height }));
    }
    if (count > (own.available ?? Infinity)) {
      group.append(
        svg("rect", { class: "excess", x: limit, y, width: left + width - limit, height }),
      );
    }
  });
  const gap = lane > 3 ? 1 : 0;
  for (const range of own.ranges) {
    const [x, y] = [left + range.lane * lane, at(range.first)];
    const size = { width: lane - gap, height: at(range.last + 1) - y - 2, rx: 2 * gap };
    const bar = svg("rect", { class: `range colour${range.line % COLOURS}`, x, y, ...size });
    bar.append(svg("title", {}, range.name));
    bar.addEventListener("click", () => send({ kind: "jump", line: range.line }));
    bar.addEventListener("mouseenter", () => mark(({ name }) => name === range.name));
    bar.addEventListener("mouseleave", () => mark(({ line }) => line === cursor));
    bars.push([range, bar]);
    group.append(bar);
  }
  if (limit <= left + width + 0.5) {
    group.append(svg("line", { class: "limit", x1: limit, x2: limit, y1: 0, y2: at(rows.length) }));
  }
  return group;
}

function draw(): void {
  if (!chart) {
    return;
  }
  const columns = layOut(chart);
  part("title").textContent = chart.function;
  part("summary").replaceChildren(...chart.summary.map((sentence) => html("div", "", sentence)));
  const margin = sized(html("div", "heading"), columns[0]?.left ?? 0);
  const key = html("div", "key", "A bar is a value in a register. Dashes mark the limit.");
  part("columns").replaceChildren(margin, ...columns.map(heading), key);
  rows = chart.rows.map((it) => row(it, columns));
  part("rows").replaceChildren(...rows);
  const tops = [...rows.map((it) => it.offsetTop), part("rows").offsetHeight];
  bars = [];
  part("ranges").replaceChildren(...columns.map((it, index) => drawColumn(it, index, tops)));
  followCursor();
}

function mark(isChosen: (range: LiveRange) => boolean): void {
  bars.forEach(([range, bar]) => bar.classList.toggle("chosen", isChosen(range)));
}

function followCursor(): void {
  const all = chart?.rows ?? [];
  const isInside = cursor !== undefined && cursor <= (all.at(-1)?.line ?? -1);
  const current = isInside ? all.findLastIndex(({ line }) => line <= (cursor ?? 0)) : -1;
  rows.forEach((element, index) => element.classList.toggle("current", index === current));
  rows[current]?.scrollIntoView({ block: "nearest" });
  mark(({ line }) => line === cursor);
  const live = bars.filter(([{ first, last }]) => first <= current && current <= last);
  const names = [...new Set(live.map(([{ name }]) => name))].join(", ");
  part("live").textContent = names && `Live after line ${(all[current]?.line ?? 0) + 1}: ${names}`;
}

window.addEventListener("resize", () => attempt(draw));
start((message) => {
  if (message.kind === "content") {
    [chart, cursor] = [message.data as Chart, message.line];
    draw();
  } else if (message.kind === "cursor") {
    cursor = message.line;
    followCursor();
  }
});
