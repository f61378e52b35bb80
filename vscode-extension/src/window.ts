// What the server may ask of the window beyond LSP: lists, boxes, the clipboard and the like.

import * as vscode from "vscode";

import { showReport } from "./documents";
import type { Handlers } from "./protocol";

const { executeCommand } = vscode.commands;

export const windowRequests: Handlers = {
  async "paredown/pick"({ title, choices }: { title: string; choices: vscode.QuickPickItem[] }) {
    const picked = await vscode.window.showQuickPick(choices, { placeHolder: title, ignoreFocusOut: true });
    return picked ? choices.indexOf(picked) : null;
  },
  async "paredown/input"({ example, ...options }: vscode.InputBoxOptions & { example?: string }) {
    return (await vscode.window.showInputBox({ ...options, placeHolder: example, ignoreFocusOut: true })) ?? null;
  },
  async "paredown/saveAs"({ title, path }: { title: string; path: string }) {
    return (await vscode.window.showSaveDialog({ title, defaultUri: vscode.Uri.file(path) }))?.fsPath ?? null;
  },
  "paredown/copy": ({ text }: { text: string }) => vscode.env.clipboard.writeText(text),
  "paredown/showReport": showReport,
  async "paredown/showSetting"({ name }: { name: string }) {
    await executeCommand("workbench.action.openSettings", `@id:${name}`);
  },
  "paredown/openFolder": ({ path }: { path: string }) =>
    executeCommand("vscode.openFolder", vscode.Uri.file(path), { forceNewWindow: true }),
};
