/** The graph's page: it draws what the extension sends, pans, zooms and reports clicks. */
import { select } from "d3-selection";
import { zoom, zoomTransform, zoomIdentity, type D3ZoomEvent } from "d3-zoom";
import type { FromPage, Graph, ToPage } from "../src/graph-messages";
import { draw, type Drawing } from "./drawing";

const MARGIN = 16;
/** A new graph is not shrunk further than this, as its text could not be read. */
const LEGIBLE_SCALE = 0.6;

const extension = acquireVsCodeApi();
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

function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

function send(message: FromPage): void {
  extension.postMessage(message);
}

async function redraw(keepView: boolean): Promise<void> {
  if (!graph) {
    return;
  }
  const { blocks, function: name } = graph;
  drawing = await draw(graph, current, instructions.checked);
  const { size } = drawing.boxes;
  part("scene").replaceChildren(...drawing.elements);
  part("title").textContent =
    size < blocks.length ? `${name}: ${size} of ${blocks.length} blocks` : name;
  part("legend").hidden = !blocks.some((block) => block.load);
  for (const [block, { element }] of drawing.boxes) {
    element.addEventListener("click", () => send({ kind: "jump", block }));
    element.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") {
        send({ kind: "jump", block });
      }
    });
  }
  if (!keepView) {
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
  if (message.kind === "notice") {
    part("title").textContent = message.text;
    return;
  }
  current = message.current;
  if (message.kind === "graph") {
    const isSameFunction = graph?.function === message.graph.function;
    graph = message.graph;
    await redraw(isSameFunction);
  } else if (current >= 0 && !drawing?.boxes.has(current)) {
    await redraw(false);
  } else {
    markCurrent();
  }
}

function showFailure(error: unknown): void {
  part("title").textContent = `The graph could not be drawn: ${String(error)}`;
}

select(canvas).call(camera).on("dblclick.zoom", null);
part("fit").addEventListener("click", () => fit(0));
instructions.addEventListener("change", () => void redraw(false).catch(showFailure));
window.addEventListener(
  "message",
  ({ data }: MessageEvent<ToPage>) => void receive(data).catch(showFailure),
);
send({ kind: "ready" });
