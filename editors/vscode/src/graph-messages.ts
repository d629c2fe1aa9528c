/** What the extension and the graph's page say to each other. */

interface Position {
  line: number;
  character: number;
}

export interface Block {
  name: string;
  range: { start: Position; end: Position };
  lines: string[];
  loopDepth: number;
  loopHeader: boolean;
  reachable: boolean;
  /** The most registers that live values take at once. */
  pressure?: number | null;
  /** The same as a share of the fullest register class: 1 is full. */
  load?: number | null;
  pressureText?: string | null;
}

export interface Edge {
  from: number;
  to: number;
  label?: string | null;
  back: boolean;
}

export interface Graph {
  function: string;
  range: { start: Position; end: Position };
  blocks: Block[];
  edges: Edge[];
}

export type ToPage =
  | { kind: "graph"; graph: Graph; current: number }
  | { kind: "cursor"; current: number }
  | { kind: "notice"; text: string };

export type FromPage = { kind: "ready" } | { kind: "jump"; block: number };
