import * as vscode from "vscode";

import { registerCommands } from "./commands";
import { Diffs } from "./diffs";
import { Dimming } from "./dimming";
import { Jobs } from "./jobs";
import { Previews } from "./previews";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("paredown", { log: true });
  const jobs = new Jobs();
  const diffs = new Diffs(jobs);
  server = new Server(context, log, (update) => {
    jobs.hear(update);
  });
  context.subscriptions.push(
    log,
    jobs,
    new Previews(jobs),
    diffs,
    new Dimming(jobs),
    server.onDidStop(() => {
      jobs.forgetAll();
    }),
    ...registerCommands(server, jobs, diffs),
  );
  void server.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
