/** Works out which lines of the visible source files, IR and views belong together. */
import * as vscode from "vscode";
import { editorOf } from "./layout";
import type { Content, Origins } from "./protocol";

/** For each line of IR, its lines in one editor. */
type Lines = Map<number, number[]>;

/** A view, its IR, and the source files that the IR was compiled from. */
export class Link {
  /** The URI of the IR. */
  readonly source: string;
  private readonly editors = new Map<vscode.TextEditor, Lines>();
  /** For each line of IR that has one, the number of its source line among those of the view. */
  private readonly bands = new Map<number, number>();

  constructor(view: vscode.TextEditor, { source, sourceLines, data }: Content) {
    this.source = source;
    const ir = editorOf(source);
    sourceLines.forEach((origin, line) => {
      if (origin !== null) {
        this.add(view, origin, line);
        this.add(ir, origin, origin);
      }
    });
    const { files, lines } = (data as Origins | null) ?? { files: [], lines: [] };
    const sources = files.map(editorOf);
    const numbers = new Map<string, number>();
    for (const [origin, file, line] of lines) {
      const place = [file, line].join();
      const band = numbers.get(place) ?? numbers.size;
      numbers.set(place, band);
      this.bands.set(origin, band);
      this.add(sources[file], origin, line);
      this.add(ir, origin, origin);
    }
  }

  /** The lines of IR behind a line of an editor. */
  origins(editor: vscode.TextEditor, line: number): number[] {
    const all = [...(this.editors.get(editor) ?? [])];
    return all.filter(([, lines]) => lines.includes(line)).map(([origin]) => origin);
  }

  lines(editor: vscode.TextEditor, origins: number[]): number[] {
    return origins.flatMap((origin) => this.editors.get(editor)?.get(origin) ?? []);
  }

  /** Each line of an editor that comes from a source line, with that line's number in the view. */
  banded(editor: vscode.TextEditor): [line: number, band: number][] {
    return [...this.bands].flatMap(([origin, band]) =>
      this.lines(editor, [origin]).map((line): [number, number] => [line, band]),
    );
  }

  private add(editor: vscode.TextEditor | undefined, origin: number, line: number): void {
    if (editor) {
      const all = this.editors.get(editor) ?? new Map<number, number[]>();
      const lines = all.get(origin) ?? [];
      if (lines.at(-1) !== line) {
        lines.push(line);
      }
      this.editors.set(editor, all.set(origin, lines));
    }
  }
}
