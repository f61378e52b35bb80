// Shows the user's files and the reports where they belong, and never in two tabs.

import * as vscode from "vscode";
import type { ShowDocumentParams } from "vscode-languageclient/node";

import { besideTheCode, outOfTheWay } from "./diffs";

const RENDERED = "vscode.markdown.preview.editor";

/** The report that each job's tab last showed. */
const reports = new Map<string, string>();

export async function showDocument({ uri, takeFocus, selection: lines }: ShowDocumentParams): Promise<void> {
  const file = vscode.Uri.parse(uri);
  const selection = lines && new vscode.Range(lines.start.line, 0, lines.end.line, 0);
  const tab = tabsShowing(file.toString()).find(({ input }) => input instanceof vscode.TabInputText);
  if (takeFocus) {
    const viewColumn = tab?.group.viewColumn ?? vscode.ViewColumn.One;
    await vscode.window.showTextDocument(file, { viewColumn, selection });
  } else if (!tab?.isActive) {
    // `showTextDocument` would take the keys from the editor that has them.
    await vscode.commands.executeCommand("vscode.open", file, { ...outOfTheWay(), selection });
  }
}

export async function showReport(report: { uri: string; tab: string; takeFocus: boolean }): Promise<void> {
  const file = vscode.Uri.parse(report.uri);
  const earlier = reports.get(report.tab);
  reports.set(report.tab, file.toString());
  const open = tabsShowing(earlier).at(0);
  const place = open ? { viewColumn: open.group.viewColumn } : besideTheCode();
  const options = { preview: false, ...(report.takeFocus ? place : outOfTheWay()) };
  await vscode.commands.executeCommand("vscode.openWith", file, RENDERED, options);
  if (earlier !== file.toString()) {
    await vscode.window.tabGroups.close(tabsShowing(earlier), true);
  }
}

/** Also of a tab that holds no text, such as a picture's. */
export function activeFile(): vscode.Uri | undefined {
  return fileIn(vscode.window.tabGroups.activeTabGroup.activeTab) ?? vscode.window.activeTextEditor?.document.uri;
}

function tabsShowing(uri: string | undefined): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter((tab) => uri && fileIn(tab)?.toString() === uri);
}

function fileIn(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return (tab?.input as { uri?: vscode.Uri } | undefined)?.uri;
}
