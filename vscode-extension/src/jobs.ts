// The latest word on each diff, announced no faster than one can be drawn.

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";

import type { Update } from "./protocol";

// VS Code starts to compare 200 ms after the last change, so a faster diff never settles.
const REDRAW_MS = 400;

export class Jobs implements vscode.Disposable {
  private readonly latest = new Map<string, Update>();
  private readonly waiting = new Map<string, Update>();
  private pause: NodeJS.Timeout | undefined;
  private readonly changed = new vscode.EventEmitter<Update>();
  readonly onDidChange = this.changed.event;

  hear(update: Update): void {
    const tab = tabOf(update);
    const drawn = this.latest.get(tab);
    if (drawn?.state === update.state && isDeepStrictEqual(drawn.files, update.files)) {
      return;
    }
    this.latest.delete(tab); // so that it counts as the newest
    this.latest.set(tab, update);
    this.waiting.set(tab, update);
    if (!this.pause) {
      this.announce();
    }
  }

  keepOnly(tabs: Set<string>): void {
    for (const [tab, update] of this.latest) {
      if (!tabs.has(tab)) {
        this.latest.delete(tab);
        this.changed.fire(update);
      }
    }
  }

  get(tab: string): Update | undefined {
    return this.latest.get(tab);
  }

  newestFirst(): Update[] {
    return [...this.latest.values()].reverse();
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.changed.dispose();
  }

  private announce(): void {
    const updates = [...this.waiting.values()];
    this.waiting.clear();
    this.pause = updates.length ? setTimeout(this.announce.bind(this), REDRAW_MS) : undefined;
    for (const update of updates) {
      this.changed.fire(update);
    }
  }
}

/** What the jobs that share a diff have in common. */
export function tabOf({ files }: Update): string {
  return vscode.Uri.parse(files[0].preview).authority;
}
