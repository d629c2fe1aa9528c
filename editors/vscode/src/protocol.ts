/** What the server and the extension say to each other, beyond standard LSP. */
import { NotificationType, RequestType } from "vscode-languageclient/node";
import type { Command, Position, Range } from "vscode-languageclient/node";
import type { Graph, Step } from "./page-messages";

export type { Range };

/** A document, and the function at `position` or else the whole module. */
export interface Place {
  uri: string;
  position?: Position;
}

/** In `initializationOptions`, beside the settings. */
export interface Permissions {
  trusted: boolean;
  sourceRoots: string[];
  llvmBin: string;
  llvmUtils: string;
  ptxas: string;
}

export interface Target {
  triple?: string;
  cpu?: string;
}

/** The kind of a view, and the URIs of its pages. */
export type Outline =
  | { kind: "view"; uri: string }
  | { kind: "diff"; title: string; before: string; after: string }
  | { kind: "steps"; uri: string; title: string; steps: Step[] };

/** With `apart`, the view stands next to the last one. */
export type Shown = Outline & { source: string; apart: boolean };

export interface ContentParams {
  uri: string;
  /** From the last content. With it, a server that has just started can make the view. */
  recipe?: string | null;
  /** A place whose function is wanted instead of the view's own. */
  at?: Place;
}

export interface Content {
  /** The page's URI from now on, which changes with its function's name. */
  uri: string;
  text: string;
  source: string;
  function: string | null;
  /** For each line, the line of the source that it comes from. */
  sourceLines: (number | null)[];
  marks: [line: number, kind: string][];
  /** A `Graph`, a `Chart`, or the `Origins` of assembly. */
  data: unknown;
  /** Comes with a view's first page. */
  outline?: Outline;
  /** What makes the view again. One that never changes has none. */
  recipe: string | null;
  /** Why the content is that of an earlier text. */
  failure: string | null;
  caveat: string | null;
}

/** Where lines of IR were compiled from. */
export interface Origins {
  files: string[];
  lines: [irLine: number, file: number, sourceLine: number][];
}

/** An entry of the picker of tools. */
export interface Tool extends Command {
  group: string;
  /** Why it cannot be chosen now. */
  disabled: string | null;
}

export interface Status {
  uri: string;
  triple: string | null;
  cpu: string | null;
  features: string | null;
  chosen: boolean;
  /** The release of LLVM that the file is for. */
  release: number;
  /** Where the release comes from, in words. */
  releaseSource: string;
  /** The release of the user's own build, if that is in use. */
  build: number | null;
  /** The RUN line that the user chose, from 1. */
  runLine: number | null;
  llvm: "working" | "ready" | "unverified" | "unavailable";
  reason?: string;
}

export interface Pass {
  name: string;
  description?: string | null;
  kind: string;
}

export interface BackEnd {
  name: string;
  triple: string;
  description: string;
}

export interface RunLine {
  runLine: number;
  command: string;
}

/** A lit test, or its checks of one function. */
export interface Test {
  uri: string;
  function?: string;
}

export interface TestResult {
  verdict: "passed" | "failed" | "expected-failure" | "unsupported";
  failures: { message: string; range: Range }[];
  /** All that lit says about a failure. */
  output: string;
}

export interface TestFunctions {
  /** The first RUN line. */
  range: Range;
  functions: { name: string; range: Range }[];
}

export const show = new NotificationType<Shown>("irlens/show");
export const outdated = new NotificationType<{ source: string }>("irlens/outdated");
export const status = new NotificationType<Status>("irlens/status");
export const content = new RequestType<ContentParams, Content, void>(
  "workspace/textDocumentContent",
);
export const tools = new RequestType<Place, Tool[], void>("irlens/tools");
/** The response says whether the part of the file that the server sends has moved. */
export const viewport = new RequestType<{ uri: string; line: number }, boolean, void>(
  "irlens/viewport",
);
export const passes = new RequestType<{ uri: string }, Pass[], void>("irlens/passes");
export const targets = new RequestType<object, BackEnd[], void>("irlens/targets");
export const cpus = new RequestType<{ triple: string }, string[], void>("irlens/cpus");
export const runLines = new RequestType<{ uri: string }, RunLine[], void>("irlens/runLines");
export const tests = new RequestType<object, string[], void>("irlens/tests");
export const testFunctions = new RequestType<{ uri: string }, TestFunctions | null, void>(
  "irlens/testFunctions",
);
export const runTests = new RequestType<{ tests: Test[] }, TestResult[], void>("irlens/runTests");
export const graph = new RequestType<Place, Graph | null, void>("irlens/cfg");
export const disassemble = new RequestType<{ path: string }, { text: string }, void>(
  "irlens/disassemble",
);

/** The commands that the server's actions and lenses may leave to the extension. */
export const ownCommands = [
  "irlens.debug",
  "irlens.pickTool",
  "irlens.passes.compare",
  "irlens.assembly.compare",
  "irlens.assembly.withSource",
  "irlens.pickPasses",
  "irlens.pickCompileTarget",
  "irlens.pickArguments",
  "irlens.showGraph",
];
