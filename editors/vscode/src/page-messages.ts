/** What the extension and the pages of its pictures say to each other. */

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

/** Register pressure. Lines count from 0. */
export interface Chart {
  function: string;
  summary: string[];
  classes: ChartClass[];
  rows: ChartRow[];
}

export interface ChartClass {
  name: string;
  available: number | null;
  peak: number;
  /** Empty for a function that is too large for them. */
  ranges: LiveRange[];
}

export interface ChartRow {
  line: number;
  text: string;
  /** For each class, the registers that are live after the row. */
  live: number[];
  spills: number;
  reloads: number;
}

/** One register's worth of a value, live after each row from `first` to `last`. */
export interface LiveRange {
  name: string;
  line: number;
  lane: number;
  first: number;
  last: number;
}

/** A pass that changed something. The figures count lines. */
export interface Step {
  title: string;
  before: string;
  after: string;
  added: number;
  removed: number;
  lines: number;
}

export type ToPage =
  | { kind: "content"; data: unknown; line?: number }
  | { kind: "cursor"; line?: number }
  | { kind: "notice"; text: string; isStale: boolean }
  | { kind: "sides"; index: number; before: string; after: string };

export type FromPage =
  | { kind: "ready" }
  | { kind: "jump"; line: number; character?: number }
  | { kind: "step"; index: number };
