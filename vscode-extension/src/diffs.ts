// Opens and closes the diffs, without taking the focus from someone who is typing.

import * as vscode from "vscode";

import type { Jobs } from "./jobs";
import { sidesOf, tabAt, useOwnLanguage } from "./previews";

export class Diffs {
  private opening: Promise<unknown> = Promise.resolve();

  constructor(private readonly jobs: Jobs) {}

  show({ preview, title, takeFocus }: { preview: string; title: string; takeFocus: boolean }): Promise<unknown> {
    const { authority } = vscode.Uri.parse(preview);
    return this.inTurn(async () => {
      const files = this.jobs.get(authority)?.files;
      if (!files) {
        return;
      }
      const [own] = tabsOf((tab) => tab === authority);
      if (own && own.label !== title) {
        await vscode.window.tabGroups.close(own, true);
      } else if (own?.isActive && !takeFocus) {
        return;
      }
      await vscode.commands.executeCommand("vscode.diff", ...sidesOf(files[0]), title, {
        preview: false,
        selection: new vscode.Range(0, 0, 0, 0),
        ...(takeFocus ? besideTheCode() : outOfTheWay()),
      });
      // Afterwards, since VS Code takes a diff's settings only from a change of language.
      await useOwnLanguage(files);
      if (takeFocus && files.length > 1) {
        // VS Code cannot open this without the focus, so it is only done when the user asks.
        const changes = files.map((file) => [vscode.Uri.parse(file.uri), ...sidesOf(file)]);
        await vscode.commands.executeCommand("vscode.changes", title, changes);
      }
    });
  }

  /** Closes the diffs of jobs that were refused or superseded, and those of an earlier window. */
  keepOnly(tabs: Set<string>): Promise<unknown> {
    return this.inTurn(async () => {
      const stale = tabsOf((tab) => !tabs.has(tab));
      await (stale.length ? vscode.window.tabGroups.close(stale, true) : undefined);
    });
  }

  private inTurn(work: () => Promise<void>): Promise<unknown> {
    return (this.opening = this.opening.then(work, work));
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

export function besideTheCode(): vscode.TextDocumentShowOptions {
  const withDiffs = tabsOf(() => true)[0]?.group;
  const isEmpty = !vscode.window.tabGroups.activeTabGroup.tabs.length;
  return { viewColumn: withDiffs?.viewColumn ?? (isEmpty ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside) };
}

export function isOpen(tab: string): boolean {
  return tabsOf((each) => each === tab).length > 0;
}

function tabsOf(wanted: (tab: string) => boolean): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => {
      const tab = input instanceof vscode.TabInputTextDiff && tabAt(input.modified);
      return tab && wanted(tab);
    });
}
