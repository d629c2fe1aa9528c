/** Places boxes and routes edges with Graphviz. No text from the file reaches it. */
import { instance } from "@viz-js/viz";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Link {
  from: number;
  to: number;
  back: boolean;
  labelLength: number;
}

export interface Layout extends Size {
  centres: Point[];
  routes: { path: string; label?: Point }[];
}

interface Output {
  bb: string;
  objects: { name: string; pos: string }[];
  edges?: { id: string; pos?: string; lp?: string }[];
}

const POINTS_PER_INCH = 72;
const graphviz = instance();

export async function layOut(boxes: Size[], links: Link[]): Promise<Layout> {
  const output = (await graphviz).renderJSON({
    graphAttributes: { nodesep: 0.35, ranksep: 0.3, nslimit: 5, mclimit: 0.5 },
    nodeAttributes: { shape: "box", fixedsize: true, label: "" },
    edgeAttributes: { fontname: "Courier", fontsize: 12, arrowsize: 0.7 },
    nodes: boxes.map(({ width, height }, index) => ({
      name: String(index),
      attributes: { width: width / POINTS_PER_INCH, height: height / POINTS_PER_INCH },
    })),
    edges: links.map(({ from, to, back, labelLength }, index) => ({
      tail: String(from),
      head: String(to),
      attributes: {
        id: String(index),
        label: "x".repeat(labelLength && labelLength + 2),
        weight: back ? 0 : 1,
      },
    })),
  }) as Output;
  const [, , width = 0, height = 0] = output.bb.split(",").map(Number);
  // Graphviz's y grows upwards.
  const point = (text: string): Point => {
    const [x = 0, y = 0] = text.split(",").map(Number);
    return { x, y: height - y };
  };
  const layout: Layout = { width, height, centres: [], routes: [] };
  for (const { name, pos } of output.objects) {
    layout.centres[Number(name)] = point(pos);
  }
  for (const { id, pos = "", lp } of output.edges ?? []) {
    // A first entry `e,X,Y` is the arrow's tip; the rest are the points of Bézier curves.
    const points = pos.split(" ").filter((entry) => !entry.startsWith("e,"));
    const [start, ...controls] = points.map(point).map(({ x, y }) => `${x} ${y}`);
    layout.routes[Number(id)] = {
      path: `M${start ?? ""}C${controls.join(" ")}`,
      label: lp ? point(lp) : undefined,
    };
  }
  return layout;
}
