/** Keeps every view, text or picture, in step with its source. */
import * as vscode from "vscode";
import { describe } from "./messages";
import * as protocol from "./protocol";
import type { Server } from "./server";

/** How long changes must pause before a view is made again. */
const FOLLOW_DELAY_MS = 250;

export class LiveView implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** The last content that came. */
  content: protocol.Content | undefined;
  /** Whether the source has changed since. */
  isBehind = false;
  /** Why the newest source gave no content. */
  failure: string | undefined;
  private timer: NodeJS.Timeout | undefined;
  private request: vscode.CancellationTokenSource | undefined;
  private readonly subscriptions: vscode.Disposable;

  /** A view that is hidden stays behind until `wake` finds it visible. */
  constructor(
    private readonly server: Server,
    public uri: string,
    private readonly isVisible: () => boolean,
  ) {
    this.subscriptions = vscode.Disposable.from(
      server.onStart(() => this.outdate()),
      server.onOutdated((source) => {
        if (!this.content || source === this.content.source) {
          this.outdate();
        }
      }),
    );
  }

  dispose(): void {
    this.stop();
    this.subscriptions.dispose();
  }

  /** The content, if it is that of the source as it stands. */
  get current(): protocol.Content | undefined {
    return this.isBehind || this.failure ? undefined : this.content;
  }

  /** What the reader must be told. */
  get notice(): string | undefined {
    if (this.failure) {
      return `Out of date: ${this.failure}`;
    }
    return this.isBehind ? "Updating…" : (this.content?.caveat ?? undefined);
  }

  wake(): void {
    if (this.isBehind && !this.timer && !this.request && this.isVisible()) {
      void this.fetch();
    }
  }

  /** With a place, the view moves to the function there. */
  async fetch(place?: protocol.Place): Promise<void> {
    this.stop();
    const request = (this.request = new vscode.CancellationTokenSource());
    const params = { uri: this.uri, recipe: this.content?.recipe, at: place };
    let content: protocol.Content | undefined;
    let failure: string | undefined;
    try {
      content = await this.server.request(protocol.content, params, request.token);
      content.source = vscode.Uri.parse(content.source).toString();
    } catch (error) {
      failure = describe(error);
    }
    if (request === this.request) {
      this.request = undefined;
      this.content = content ?? this.content;
      this.failure = failure ?? content?.failure ?? undefined;
      this.isBehind = false;
      this.changed.fire();
    }
  }

  private outdate(): void {
    if (this.content && !this.content.recipe) {
      return;
    }
    // The first content is awaited, so its request must run to its end.
    if (this.content) {
      this.stop();
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      if (this.content) {
        this.isBehind = true;
        this.wake();
      } else if (this.request) {
        this.outdate();
      }
    }, FOLLOW_DELAY_MS);
    this.isBehind = true;
    this.changed.fire();
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.request?.cancel();
    this.timer = this.request = undefined;
  }
}
