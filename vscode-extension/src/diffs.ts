// Opens and closes each job's diff, without taking the focus from someone who is typing.

import * as vscode from "vscode";

import type { Jobs } from "./jobs";
import { jobAt, sidesOf, useOwnLanguage } from "./previews";
import { hasDiff, type Update } from "./protocol";

export class Diffs implements vscode.Disposable {
  private readonly opened = new Map<string, Promise<void>>();
  private readonly subscriptions: vscode.Disposable;

  constructor(jobs: Jobs) {
    this.subscriptions = jobs.onDidChange((update) => this.draw(update));
    // An earlier window's diffs come back empty.
    void closeTabs(() => true);
  }

  /** Shows all the job's files, and takes the focus. */
  async show(update: Update): Promise<void> {
    await openDiff(update, { viewColumn: tabsOf(() => true)[0]?.group.viewColumn ?? vscode.ViewColumn.Beside });
    if (update.files.length > 1) {
      // VS Code cannot open this without the focus, so it is only done when the user asks.
      const changes = update.files.map((file) => [vscode.Uri.parse(file.uri), ...sidesOf(file)]);
      await vscode.commands.executeCommand("vscode.changes", titleOf(update), changes);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async draw(update: Update): Promise<void> {
    if (update.state === "failed") {
      await this.opened.get(update.job);
      await closeTabs((job) => job === update.job);
    } else if (hasDiff(update) && !this.opened.has(update.job)) {
      this.opened.set(update.job, openDiff(update, outOfTheWay()));
    }
  }
}

/**
 * Where to open what the user has not just asked for. It must be `Beside`: a group that is named by
 * its number becomes the active one even with `preserveFocus`, and Ctrl+S would then go there.
 */
export function outOfTheWay(): vscode.TextDocumentShowOptions {
  const isInADiff = tabsOf(() => true).some((tab) => tab.isActive && tab.group.isActive);
  return { viewColumn: isInADiff ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside, preserveFocus: true };
}

async function openDiff(update: Update, options: vscode.TextDocumentShowOptions): Promise<void> {
  await vscode.commands.executeCommand("vscode.diff", ...sidesOf(update.files[0]), titleOf(update), {
    preview: false,
    selection: new vscode.Range(0, 0, 0, 0),
    ...options,
  });
  // Afterwards, since VS Code takes the width of the two sides only from a change of language.
  await useOwnLanguage(update.files);
}

function titleOf(update: Update): string {
  return `${update.title} (minimized)`;
}

function tabsOf(wanted: (job: string) => boolean): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => {
      const job = input instanceof vscode.TabInputTextDiff && jobAt(input.modified);
      return job && wanted(job);
    });
}

async function closeTabs(wanted: (job: string) => boolean): Promise<void> {
  await vscode.window.tabGroups.close(tabsOf(wanted), true);
}

export function isOpen(update: Update): boolean {
  return tabsOf((job) => job === update.job).length > 0;
}
