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
  // A task's terminal does not always know its command line, which may choose among the tests.
  const tasks = new Map<number | undefined, string | undefined>();

  async function read({ execution, terminal }: vscode.TerminalShellExecutionStartEvent): Promise<void> {
    const typed = execution.commandLine.value;
    const folder = folderOf(execution, terminal);
    const isWanted = vscode.workspace.getConfiguration("paredown").get<boolean>("readTerminal");
    if (!folder || !isWanted || ENDLESS.test(typed)) {
      return;
    }
    const stream = randomUUID();
    let command: string | undefined;
    await forward(execution.read(), async (output, more) => {
      command ??= tasks.get(await terminal.processId) ?? (typed || `unknown command ${stream}`);
      if (await isReady()) {
        await vscode.commands.executeCommand("paredown.readOutput", { output, folder, command, stream, more });
      }
    });
  }

  return vscode.Disposable.from(
    vscode.tasks.onDidStartTaskProcess(({ processId, execution }) => {
      tasks.set(processId, commandOf(execution.task));
    }),
    vscode.window.onDidStartTerminalShellExecution(read),
  );
}

function commandOf({ execution }: vscode.Task): string | undefined {
  if (!execution || !("args" in execution)) {
    return undefined;
  }
  if ("commandLine" in execution && execution.commandLine) {
    return execution.commandLine;
  }
  const text = (word: string | vscode.ShellQuotedString = "") => (typeof word === "string" ? word : word.value);
  const quoted = execution.args.map(text).map((word) => (/[\s|&;()<>]/.test(word) ? `'${word}'` : word));
  return [text("process" in execution ? execution.process : execution.command), ...quoted].join(" ");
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
