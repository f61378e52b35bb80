import * as vscode from "vscode";

import { offerToAgents } from "./agents";
import { enableMenus, registerCommands } from "./commands";
import { Diffs } from "./diffs";
import { Dimming } from "./dimming";
import { Jobs } from "./jobs";
import { Previews } from "./previews";
import type { Overview } from "./protocol";
import { Server } from "./server";
import { readTerminals } from "./terminal";
import { View } from "./view";
import { windowRequests } from "./window";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("paredown", { log: true });
  const jobs = new Jobs();
  const diffs = new Diffs(jobs);
  const view = new View();

  function draw({ rows, actions }: Overview): void {
    const tabs = new Set(actions.show?.map((preview) => vscode.Uri.parse(preview).authority));
    view.draw(rows);
    enableMenus(actions);
    jobs.keepOnly(tabs);
    void diffs.keepOnly(tabs);
  }
  const clear = draw.bind(null, { rows: [], actions: {} });

  server = new Server(
    context,
    log,
    { "paredown/update": jobs.hear.bind(jobs), "paredown/overview": draw },
    {
      ...windowRequests,
      "paredown/showDiff": diffs.show.bind(diffs),
      "paredown/showLog": () => {
        log.show(true);
      },
      "paredown/showOverview": () => vscode.commands.executeCommand("paredown.jobs.open", { preserveFocus: true }),
    },
  );
  context.subscriptions.push(
    log,
    jobs,
    view,
    new Previews(jobs),
    new Dimming(jobs),
    server.onDidStop(clear),
    ...registerCommands(server),
    ...offerToAgents(server),
    readTerminals(server.isRunning.bind(server)),
  );
  clear();
  void server.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
