// The latest word on each job, handed on no faster than a diff can be drawn.

import * as vscode from "vscode";

import type { Update } from "./protocol";

// VS Code starts to compare 200 ms after the last change, so a faster diff never settles.
const REDRAW_MS = 400;

export class Jobs implements vscode.Disposable {
  private readonly drawn = new Map<string, Update>();
  private readonly waiting = new Map<string, Update>();
  private pause: NodeJS.Timeout | undefined;
  private readonly changed = new vscode.EventEmitter<Update>();
  readonly onDidChange = this.changed.event;

  hear(update: Update): void {
    this.waiting.set(update.job, update);
    if (!this.pause) {
      this.draw();
    }
  }

  /** The server has gone, and its jobs with it. */
  forgetAll(): void {
    for (const update of [...this.drawn.values(), ...this.waiting.values()]) {
      this.hear({ ...update, state: "failed" });
    }
  }

  get(job: string): Update | undefined {
    return this.drawn.get(job);
  }

  newestFirst(): Update[] {
    return [...this.drawn.values()].reverse();
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.changed.dispose();
  }

  private draw(): void {
    const updates = [...this.waiting.values()];
    this.waiting.clear();
    this.pause = updates.length ? setTimeout(this.draw.bind(this), REDRAW_MS) : undefined;
    for (const update of updates) {
      if (update.state === "failed") {
        this.drawn.delete(update.job);
      } else {
        this.drawn.set(update.job, update);
      }
      this.changed.fire(update);
    }
  }
}
