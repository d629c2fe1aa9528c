/** The graph's page: it draws what the extension sends, pans, zooms and reports clicks. */
import { select } from "d3-selection";
import { zoom, zoomTransform, zoomIdentity, type D3ZoomEvent } from "d3-zoom";
import type { Graph, ToPage } from "../src/page-messages";
import { draw, type Drawing } from "./drawing";
import { attempt, part, send, start } from "./page";

const MARGIN = 16;
/** A new graph is not shrunk further than this, as its text could not be read. */
const LEGIBLE_SCALE = 0.6;

const canvas = part("canvas");
const instructions = part("instructions") as HTMLInputElement;
const camera = zoom<HTMLElement, unknown>()
  .scaleExtent([0.02, 3])
  .clickDistance(4)
  .on("zoom", ({ transform }: D3ZoomEvent<HTMLElement, unknown>) =>
    part("scene").setAttribute("transform", transform.toString()),
  );

let graph: Graph | undefined;
let drawing: Drawing | undefined;
let current = -1;
/** Counts the layouts begun, so that a slow one does not cover a later one. */
let turns = 0;
let needsFit = false;

async function redraw(keepView: boolean): Promise<void> {
  if (!graph) {
    return;
  }
  const { blocks, function: name } = graph;
  needsFit ||= !keepView;
  const turn = ++turns;
  const drawn = await draw(graph, current, instructions.checked);
  if (turn !== turns) {
    return;
  }
  drawing = drawn;
  const { size } = drawing.boxes;
  part("scene").replaceChildren(...drawing.elements);
  part("title").textContent =
    size < blocks.length ? `${name}: ${size} of ${blocks.length} blocks` : name;
  part("legend").hidden = !blocks.some((block) => block.load);
  for (const [block, { element }] of drawing.boxes) {
    const jump = (): void => send({ kind: "jump", line: 0, ...blocks[block]?.range.start });
    element.addEventListener("click", jump);
    element.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") {
        jump();
      }
    });
  }
  if (needsFit) {
    needsFit = false;
    fit(LEGIBLE_SCALE);
  }
  markCurrent();
}

function fit(smallestScale: number): void {
  if (drawing) {
    const { clientWidth: width, clientHeight: height } = canvas;
    const fitting = Math.min(
      1,
      (width - 2 * MARGIN) / drawing.width,
      (height - 2 * MARGIN) / drawing.height,
    );
    const scale = Math.max(fitting, smallestScale);
    camera.transform(
      select(canvas),
      zoomIdentity.translate((width - drawing.width * scale) / 2, MARGIN).scale(scale),
    );
  }
}

/** Pans only if the block is out of sight. */
function markCurrent(): void {
  drawing?.boxes.forEach(({ element }, block) =>
    element.classList.toggle("current", block === current),
  );
  const centre = drawing?.boxes.get(current)?.centre;
  if (centre) {
    const [x, y] = zoomTransform(canvas).apply([centre.x, centre.y]);
    if (x < 0 || y < 0 || x > canvas.clientWidth || y > canvas.clientHeight) {
      camera.translateTo(select(canvas), centre.x, centre.y);
    }
  }
}

async function receive(message: ToPage): Promise<void> {
  if (message.kind !== "content" && message.kind !== "cursor") {
    return;
  }
  const name = graph?.function;
  graph = message.kind === "content" ? (message.data as Graph) : graph;
  const line = message.line ?? -1;
  const blocks = graph?.blocks ?? [];
  current = blocks.findLastIndex(({ range }) => range.start.line <= line && line <= range.end.line);
  if (message.kind === "content") {
    await redraw(name === graph?.function);
  } else if (current >= 0 && drawing && !drawing.boxes.has(current)) {
    await redraw(false);
  } else {
    markCurrent();
  }
}

select(canvas).call(camera).on("dblclick.zoom", null);
part("fit").addEventListener("click", () => fit(0));
instructions.addEventListener("change", () => attempt(() => redraw(false)));
start(receive);
