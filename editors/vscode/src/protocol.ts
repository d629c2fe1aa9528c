/** What the server and the extension say to each other, beyond standard LSP. */
import { NotificationType, RequestType } from "vscode-languageclient/node";
import type { Position, Range } from "vscode-languageclient/node";
import type { Graph } from "./graph-messages";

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

export interface Step {
  title: string;
  before: string;
  after: string;
}

export type Shown = { source: string } & (
  | { kind: "view"; uri: string; live: boolean }
  | ({ kind: "diff" } & Step)
  | { kind: "steps"; title: string; steps: Step[] }
);

export interface Content {
  text: string;
  source: string;
  /** For each line, the line of the source that it comes from. */
  sourceLines: (number | null)[];
  marks: [line: number, kind: string][];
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
export const status = new NotificationType<Status>("irlens/status");
export const content = new RequestType<{ uri: string }, Content, void>(
  "workspace/textDocumentContent",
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
  "irlens.pickPasses",
  "irlens.pickCompileTarget",
  "irlens.pickArguments",
  "irlens.showGraph",
];
