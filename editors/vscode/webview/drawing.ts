/** Turns a graph into SVG elements. Text from the file is only ever an element's text. */
import type { Block, Edge, Graph } from "../src/page-messages";
import { layOut, type Layout, type Point, type Size } from "./layout";
import { svg } from "./page";

export interface Drawing extends Size {
  elements: SVGElement[];
  /** By the block's index. */
  boxes: Map<number, { element: SVGElement; centre: Point } & Size>;
}

/** Graphviz takes seconds beyond these, so only the blocks around the cursor are drawn. */
const MOST_BLOCKS = 300;
const MOST_EDGES = 900;
const MOST_LINES = 12;
const LONGEST_LINE = 52;
const MOST_WRAPS = 3;
const LONGEST_LABEL = 16;
const LINE_HEIGHT = 16;
const PADDING = 8;
/** The opacity of a block whose registers are full. Text stays legible on it. */
const HOTTEST = 0.36;

export async function draw(
  graph: Graph,
  current: number,
  withInstructions: boolean,
): Promise<Drawing> {
  const first = Math.max(0, Math.min(current - MOST_BLOCKS / 2, graph.blocks.length - MOST_BLOCKS));
  const blocks = graph.blocks.slice(first, first + MOST_BLOCKS);
  const edges = graph.edges
    .map((edge) => ({
      ...edge,
      from: edge.from - first,
      to: edge.to - first,
      label: shorten(edge.label ?? "", LONGEST_LABEL),
    }))
    .filter(({ from, to }) => blocks[from] && blocks[to])
    .slice(0, MOST_EDGES);

  const measure = textMeasure();
  const boxes = blocks.map((block) => box(block, withInstructions, measure));
  const layout = await layOut(
    boxes,
    edges.map((edge) => ({ ...edge, labelLength: edge.label.length })),
  );
  const drawing: Drawing = {
    width: layout.width,
    height: layout.height,
    elements: [],
    boxes: new Map(),
  };
  drawing.elements = edges.map((edge, index) => arrow(edge, layout.routes[index]));
  boxes.forEach((drawn, index) => {
    const centre = layout.centres[index] ?? { x: 0, y: 0 };
    drawn.element.setAttribute(
      "transform",
      `translate(${centre.x - drawn.width / 2} ${centre.y - drawn.height / 2})`,
    );
    drawing.boxes.set(first + index, { ...drawn, centre });
    drawing.elements.push(drawn.element);
  });
  return drawing;
}

function box(
  block: Block,
  withInstructions: boolean,
  measure: (text: string) => number,
): { element: SVGElement } & Size {
  const name = shorten(block.name, LONGEST_LINE);
  const notes = [
    block.reachable ? "" : "unreachable",
    block.loopHeader ? `loop, depth ${block.loopDepth}` : "",
    typeof block.pressure === "number" ? `pressure ${block.pressure}` : "",
  ]
    .filter((note) => note)
    .join(" · ");
  const lines = withInstructions ? excerpt(block.lines) : [];
  const width = Math.max(...[`${name}   ${notes}`, ...lines].map(measure)) + 2 * PADDING;
  const height = (lines.length + 1) * LINE_HEIGHT + (lines.length > 0 ? 2 : 1) * PADDING;
  const group = svg("g", {
    class: block.reachable ? "block" : "block unreachable",
    role: "button",
    tabindex: 0,
    "aria-label": block.name,
  });
  const baseline = LINE_HEIGHT;
  group.append(
    svg("title", {}, block.pressureText ?? block.name),
    svg("rect", { class: "paper", width, height, rx: 4 }),
    svg("rect", {
      class: "heat",
      width,
      height,
      rx: 4,
      "fill-opacity": HOTTEST * Math.min(1, block.load ?? 0) ** 1.5,
    }),
    svg("text", { class: "name", x: PADDING, y: baseline }, name),
    svg("text", { class: "notes", x: width - PADDING, y: baseline }, notes),
    ...lines.map((line, index) =>
      svg("text", { x: PADDING, y: baseline + PADDING / 2 + (index + 1) * LINE_HEIGHT }, line),
    ),
  );
  return { element: group, width, height };
}

/** The start of a long block, and its end, which says where it goes. */
function excerpt(lines: string[]): string[] {
  const hidden = lines.length - MOST_LINES + 1;
  const shown =
    hidden > 1
      ? [...lines.slice(0, MOST_LINES - 3), `⋮ ${hidden} more`, ...lines.slice(-2)]
      : lines;
  return shown.flatMap((line) => wrapped(line.trim()));
}

/** Breaks a line between words. */
function wrapped(text: string): string[] {
  const piece = new RegExp(`\\S.{0,${LONGEST_LINE - 1}}(?= |$)|\\S{${LONGEST_LINE}}`, "g");
  const pieces = shorten(text, MOST_WRAPS * LONGEST_LINE).match(piece) ?? [];
  return pieces.map((line, index) => (index > 0 ? `    ${line}` : line));
}

function arrow(edge: Edge, route?: Layout["routes"][number]): SVGElement {
  const group = svg("g", { class: edge.back ? "edge back" : "edge" });
  group.append(svg("path", { d: route?.path ?? "" }));
  if (route?.label) {
    group.append(svg("text", { ...route.label }, edge.label ?? ""));
  }
  return group;
}

function textMeasure(): (text: string) => number {
  const context = document.createElement("canvas").getContext("2d");
  const { fontSize, fontFamily } = getComputedStyle(document.querySelector("svg") ?? document.body);
  if (context) {
    context.font = `${fontSize} ${fontFamily}`;
  }
  return (text) => context?.measureText(text).width ?? text.length * 8;
}

function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}
