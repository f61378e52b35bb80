// Passes what terminal commands and tasks print to the server, which finds the tests' verdicts in it.

import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";

const BATCH_MILLISECONDS = 200;
const MOST_UNSENT = 16 * 2 ** 20;
// Once a command is read, VS Code holds all its output until it ends. These go on, and run no tests.
const ENDLESS = /^(?!.*test).*(?:^|\s)(?:ssh|tail|logs|less|h?top|n?vim?|tmux|dev|serve|runserver)(?:\s|$)/;

/** `isReady` waits for a server that is starting, and starts none. */
export function readTerminals(isReady: () => Promise<boolean>): vscode.Disposable {
  return vscode.window.onDidStartTerminalShellExecution(({ execution, terminal }) => {
    const command = execution.commandLine.value;
    const folder = folderOf(execution, terminal);
    const isWanted = vscode.workspace.getConfiguration("paredown").get<boolean>("readTerminal");
    if (folder && isWanted && !ENDLESS.test(command)) {
      const source = { folder, command, stream: randomUUID() };
      void forward(execution.read(), async (output, more) => {
        if (await isReady()) {
          await vscode.commands.executeCommand("paredown.readOutput", { ...source, output, more });
        }
      });
    }
  });
}

function folderOf({ cwd }: vscode.TerminalShellExecution, terminal: vscode.Terminal): string | undefined {
  const options = terminal.creationOptions;
  const folder = cwd ?? ("cwd" in options ? options.cwd : undefined) ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  return typeof folder === "string" ? folder : folder?.fsPath;
}

/** In batches, and one at a time. It gives up on a command that outruns the server. */
async function forward(
  pieces: AsyncIterable<string>,
  send: (output: string, more: boolean) => Promise<void>,
): Promise<void> {
  let unsent = "";
  let sent = Promise.resolve();
  const flush = (more: boolean) => {
    const output = unsent;
    unsent = "";
    return send(output, more).catch(() => undefined);
  };
  for await (const piece of pieces) {
    if (unsent.length > MOST_UNSENT) {
      break;
    }
    if (!unsent) {
      sent = sent.then(() => pause(BATCH_MILLISECONDS)).then(() => flush(true));
    }
    unsent += piece;
  }
  await sent;
  await flush(false);
}
