// Menus, keys and buttons: each says what the user points at, and leaves the rest to the server.

import * as vscode from "vscode";

import { activeFile } from "./documents";
import { PREVIEW_SCHEME } from "./protocol";
import { tabAt } from "./previews";
import type { Server } from "./server";

const { executeCommand, registerCommand } = vscode.commands;

const TEST_COMMANDS = {
  "paredown.minimizeTest": "paredown.minimize",
  "paredown.regressionTest": "paredown.minimizeRegression",
  "paredown.whichChange": "paredown.findChange",
  "paredown.exportProject": "paredown.export",
  "paredown.findFailingTests": "paredown.findFailures",
};

/** By their names in `paredown.act`. */
const ACTIONS = {
  add: "paredown.addToFile",
  confirm: "paredown.confirmTheFix",
  full: "paredown.takeFullVersion",
  more: "paredown.moreActions",
  nearest: "paredown.showNearestPassing",
  regression: "paredown.makeRegressionTest",
  replace: "paredown.replaceFile",
  report: "paredown.copyBugReport",
  resume: "paredown.resumeJob",
  run: "paredown.runReducedTest",
  save: "paredown.saveAsNewFile",
  short: "paredown.takeShortVersion",
  show: "paredown.showDiff",
  stop: "paredown.stopMinimizing",
};

export function registerCommands(server: Server): vscode.Disposable[] {
  async function send(command: string, argument: object | undefined): Promise<void> {
    if (!argument) {
      void vscode.window.showInformationMessage("Open a file first.");
    } else if (await server.start()) {
      await executeCommand(command, argument);
    }
  }

  return [
    ...Object.entries(TEST_COMMANDS).map(([id, command]) =>
      registerCommand(id, async (clicked?: vscode.TestItem | vscode.Uri) =>
        send(command, clicked && "id" in clicked ? await testIn(clicked) : cursor()),
      ),
    ),
    ...Object.entries(ACTIONS).map(([action, id]) =>
      registerCommand(id, (clicked?: unknown) =>
        send("paredown.act", { action, ...(clicked instanceof vscode.Uri ? { uri: named(clicked) } : cursor()) }),
      ),
    ),
    registerCommand("paredown.minimizeThisFile", (clicked?: unknown) => {
      const file = clicked instanceof vscode.Uri ? clicked : activeFile();
      return send("paredown.minimizeFile", file && { uri: file.toString() });
    }),
    registerCommand("paredown.triageFailingTests", (clicked?: vscode.TestItem | vscode.Uri) => {
      const uri = clicked instanceof vscode.Uri ? clicked : clicked?.uri;
      return send("paredown.triage", { uri: uri?.toString() });
    }),
  ];
}

const enabled = new Map<string, string>();

/** `paredown.offers.add` lists the diffs that offer "add", and is unset if there is none. */
export function enableMenus(actions: Record<string, string[]>): void {
  for (const action of Object.keys(ACTIONS)) {
    const previews = actions[action]?.map((preview) => vscode.Uri.parse(preview).toString());
    if (enabled.get(action) !== String(previews)) {
      enabled.set(action, String(previews));
      void executeCommand("setContext", `paredown.offers.${action}`, previews);
    }
  }
}

function cursor(): { uri: string; position: vscode.Position } | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && { uri: named(editor.document.uri), position: editor.selection.active };
}

/** The server knows a diff by its reduced side. */
function named(uri: vscode.Uri): string {
  return (tabAt(uri) ? uri.with({ scheme: PREVIEW_SCHEME }) : uri).toString();
}

async function testIn(item: vscode.TestItem): Promise<object | undefined> {
  const { id, range } = item;
  if (!item.uri) {
    return undefined;
  }
  await vscode.window.showTextDocument(item.uri, range && { selection: range.with({ end: range.start }) });
  const uri = item.uri.toString();
  return { uri, position: range?.start, item: { id, uri, labels: labelsOf(item) } };
}

function labelsOf(item: vscode.TestItem | undefined): string[] {
  return item ? [...labelsOf(item.parent), item.label] : [];
}
