// "Minimize this file…": asks what fails with the file. The server knows the likely answers.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Command } from "vscode-languageclient/node";

import type { FileChoices } from "./protocol";

export async function minimizeFile(file: vscode.Uri): Promise<void> {
  const uri = file.toString();
  const title = `Minimize ${path.basename(file.fsPath)}`;
  const known = await vscode.commands.executeCommand<FileChoices | null>("paredown.fileChoices", { uri });
  if (!known) {
    return; // the server has said why
  }
  const items = known.choices.map((choice) => ({ label: choice.title, choice }));
  const typed: { label: string; choice?: Command } = { label: "Enter a command…" };
  const picked = items.length
    ? await vscode.window.showQuickPick<typeof typed>([...items, typed], {
        title,
        placeHolder: "What fails with this file?",
      })
    : typed;
  if (picked?.choice) {
    await run(picked.choice);
  } else if (picked) {
    const command = await vscode.window.showInputBox({
      title,
      prompt: "The command that fails. It starts in the workspace folder, without a shell; {} is the file.",
      placeHolder: "python load.py {}",
      value: known.command ?? "",
      ignoreFocusOut: true,
    });
    if (command?.trim()) {
      await vscode.commands.executeCommand("paredown.minimizeFile", { uri, command });
    }
  }
}

export async function run({ command, arguments: given }: Command): Promise<void> {
  await vscode.commands.executeCommand(command, ...((given ?? []) as unknown[]));
}

/** Also of a tab that holds no text, such as a picture's. */
export function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input as { uri?: vscode.Uri } | undefined;
  return input?.uri ?? vscode.window.activeTextEditor?.document.uri;
}
