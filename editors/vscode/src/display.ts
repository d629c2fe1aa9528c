/** Opens what the server asks to show, as text or as a picture. */
import * as vscode from "vscode";
import { Decorations } from "./decorations";
import { columnBeside } from "./layout";
import { report } from "./messages";
import { pictureOf, Pictures } from "./pictures";
import type { Content, Shown } from "./protocol";
import type { Server } from "./server";
import { Views } from "./views";

export class Display implements vscode.Disposable {
  readonly views: Views;
  readonly pictures: Pictures;
  /** Views open one at a time, so that each finds the columns that the last one left. */
  private opening: Promise<void> = Promise.resolve();
  private readonly subscriptions: vscode.Disposable;
  private last: Shown | undefined;

  constructor(
    private readonly server: Server,
    extension: vscode.Uri,
  ) {
    this.views = new Views(server);
    this.pictures = new Pictures(server, extension);
    this.subscriptions = vscode.Disposable.from(
      this.views,
      this.pictures,
      new Decorations(this.views),
      server.onShow((shown) => {
        this.last = shown;
        this.opening = this.opening.then(() => this.open(shown)).catch(report);
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** The URI of the view that has the focus. */
  activeView(): string | undefined {
    return this.pictures.active() ?? vscode.window.activeTextEditor?.document.uri.toString();
  }

  /** Runs a command of the server, and gives the text that it opened. */
  async textFrom(command: string, argument: object): Promise<Content | undefined> {
    const before = this.last;
    await this.server.execute(command, argument);
    const shown = this.last;
    await this.opening;
    const isNew = shown !== before && shown?.kind === "view";
    return isNew ? this.views.get(vscode.Uri.parse(shown.uri))?.content : undefined;
  }

  private open(shown: Shown): Promise<void> {
    const column = columnBeside(shown.source, shown.apart);
    const picture = pictureOf(shown);
    return picture && shown.kind !== "diff"
      ? this.pictures.show(picture, shown.uri, column)
      : this.views.show(shown, column);
  }
}
