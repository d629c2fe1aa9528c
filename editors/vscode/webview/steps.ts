/** The page of a pipeline's steps: a timeline to walk along, and the diff of the step on it. */
import type { Step } from "../src/page-messages";
import { drawDiff } from "./diff";
import { html, part, send, start } from "./page";

const list = part("list") as HTMLSelectElement;
const whole = part("whole") as HTMLInputElement;

let steps: Step[] = [];
let current = 0;
let sides: [string, string] = ["", ""];

/** A step's title without its number and its function, which edits and renames change. */
function pass({ title }: Step): string {
  return title.replace(/^\d+\W+/, "").replace(/ on .*/, "");
}

/** The step of `now` that is the same run of the same pass as the current one. */
function counterpart(now: Step[]): number {
  const old = steps[current];
  const runs = (all: Step[]): number[] =>
    all.flatMap((step, index) => (old && pass(step) === pass(old) ? [index] : []));
  return runs(now)[runs(steps).indexOf(current)] ?? current;
}

/** A bar as high as the code is long, whose top shows how much of it is new. */
function bar(step: Step, index: number, longest: number): HTMLElement {
  const pieces = { removed: step.removed, added: step.added, kept: step.lines - step.added };
  const parts = Object.entries(pieces).map(([kind, lines]) => {
    const piece = html("span", kind);
    piece.style.height = `${(100 * lines) / longest}%`;
    return piece;
  });
  const element = html("button", "step", ...parts);
  element.title = element.ariaLabel = `${step.title}: +${step.added} −${step.removed}`;
  element.addEventListener("click", () => walkTo(index));
  return element;
}

function draw(now: Step[]): void {
  const next = counterpart(now);
  steps = now;
  const longest = Math.max(1, ...steps.map(({ lines, removed }) => lines + removed));
  part("timeline").replaceChildren(...steps.map((step, index) => bar(step, index, longest)));
  list.replaceChildren(...steps.map(({ title }) => html("option", "", title)));
  walkTo(next);
}

function walkTo(index: number): void {
  current = Math.max(0, Math.min(index, steps.length - 1));
  list.selectedIndex = current;
  const bars = [...part("timeline").children];
  bars.forEach((element, at) => element.classList.toggle("current", at === current));
  bars[current]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  (part("previous") as HTMLButtonElement).disabled = current === 0;
  (part("next") as HTMLButtonElement).disabled = current >= steps.length - 1;
  if (steps.length > 0) {
    send({ kind: "step", index: current });
  } else {
    part("title").textContent = "No pass changes anything.";
    part("diff").replaceChildren();
  }
}

function showSides(): void {
  const step = steps[current];
  if (step) {
    const figures = ` +${step.added} −${step.removed} lines, step ${current + 1} of ${steps.length}`;
    part("title").replaceChildren(step.title, html("span", "figures", figures));
    part("diff").replaceChildren(drawDiff(...sides, whole.checked));
    part("diff").querySelector(".added, .removed")?.scrollIntoView({ block: "center" });
  }
}

part("previous").addEventListener("click", () => walkTo(current - 1));
part("next").addEventListener("click", () => walkTo(current + 1));
list.addEventListener("change", () => walkTo(list.selectedIndex));
whole.addEventListener("change", showSides);
window.addEventListener("keydown", (event) => {
  const moves = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
  if (event.key in moves && event.target !== list) {
    event.preventDefault();
    walkTo(moves[event.key as keyof typeof moves]);
  }
});
start((message) => {
  if (message.kind === "content") {
    draw((message.data as { steps: Step[] }).steps);
  } else if (message.kind === "sides" && message.index === current) {
    sides = [message.before, message.after];
    showSides();
  }
});
