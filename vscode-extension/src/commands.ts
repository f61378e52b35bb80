// Menus, keys and buttons: each works out what the user points at, and calls the server.

import * as vscode from "vscode";
import type { Command } from "vscode-languageclient/node";

import type { Diffs } from "./diffs";
import { activeFile, minimizeFile, run } from "./files";
import type { Jobs } from "./jobs";
import { jobAt } from "./previews";
import { hasDiff, type Update } from "./protocol";
import type { Server } from "./server";

const BUTTONS_IN_A_MESSAGE = 2;

const TEST_COMMANDS = {
  "paredown.minimizeTest": "paredown.minimize",
  "paredown.regressionTest": "paredown.minimizeRegression",
  "paredown.whichChange": "paredown.findChange",
  "paredown.exportProject": "paredown.export",
};

const RESULT_COMMANDS: Record<string, [command: string, fields?: object]> = {
  "paredown.addToFile": ["paredown.apply", { mode: "add" }],
  "paredown.replaceFile": ["paredown.apply", { mode: "replace", ask: true }],
  "paredown.saveAsNewFile": ["paredown.save"],
  "paredown.copyBugReport": ["paredown.report"],
  "paredown.runReducedTest": ["paredown.run"],
  "paredown.showNearestPassing": ["paredown.nearestPassing"],
  "paredown.confirmTheFix": ["paredown.confirmFix"],
};

export function registerCommands(server: Server, jobs: Jobs, diffs: Diffs): vscode.Disposable[] {
  const { executeCommand, registerCommand } = vscode.commands;

  async function send(command: string, argument: object | undefined): Promise<void> {
    if (!argument) {
      void vscode.window.showInformationMessage("Open a test file first.");
    } else if (await server.start()) {
      await executeCommand(command, argument);
    }
  }

  /** The job in the diff or the file that the user is in, else the newest. */
  function forJob(states: Update["state"][], act: (update: Update) => unknown) {
    return (clicked?: unknown) => {
      const uri = clicked instanceof vscode.Uri ? clicked : vscode.window.activeTextEditor?.document.uri;
      const candidates = jobs.newestFirst().filter(({ state }) => states.includes(state));
      const update =
        candidates.find(({ job }) => uri && job === jobAt(uri)) ??
        candidates.find(({ files }) => files[0].uri === uri?.toString()) ??
        candidates[0];
      return update ? act(update) : vscode.window.showInformationMessage("Minimize a test first.");
    };
  }

  return [
    ...Object.entries(TEST_COMMANDS).map(([id, command]) =>
      registerCommand(id, async (clicked?: vscode.TestItem | vscode.Uri) =>
        send(command, clicked && "id" in clicked ? await testIn(clicked) : testAtCursor()),
      ),
    ),
    registerCommand("paredown.minimizeThisFile", async (clicked?: unknown) => {
      const file = clicked instanceof vscode.Uri ? clicked : activeFile();
      if (!file) {
        void vscode.window.showInformationMessage("Open a file first.");
      } else if (await server.start()) {
        await minimizeFile(file);
      }
    }),
    registerCommand("paredown.findFailingTests", () => {
      const here = testAtCursor();
      return send("paredown.findFailures", here && { uri: here.uri });
    }),
    registerCommand(
      "paredown.stopMinimizing",
      forJob(["running"], ({ job }) => send("paredown.stop", { job })),
    ),
    registerCommand(
      "paredown.showDiff",
      forJob(["running", "finished"], (update) =>
        hasDiff(update) ? diffs.show(update) : send("paredown.show", { job: update.job }),
      ),
    ),
    ...Object.entries(RESULT_COMMANDS).map(([id, [command, fields]]) =>
      registerCommand(
        id,
        forJob(["finished"], ({ job }) => send(command, { job, ...fields })),
      ),
    ),
    jobs.onDidChange(async (update) => {
      await enableMenus(jobs);
      if (update.state === "finished") {
        await announce(update);
      }
    }),
  ];
}

function testAtCursor(): { uri: string; position: vscode.Position } | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && { uri: editor.document.uri.toString(), position: editor.selection.active };
}

async function testIn({ id, uri, range }: vscode.TestItem): Promise<object | undefined> {
  if (!uri) {
    return undefined;
  }
  await vscode.window.showTextDocument(uri, range && { selection: range.with({ end: range.start }) });
  // The Python extension's ids are pytest's own, and only they tell one case from another.
  return { uri: uri.toString(), position: range?.start, test: id.includes(".py::") ? id : undefined };
}

async function enableMenus(jobs: Jobs): Promise<void> {
  for (const [state, any] of [
    ["running", "anyRunning"],
    ["finished", "anyFinished"],
  ] as const) {
    const previews = jobs
      .newestFirst()
      .filter((update) => update.state === state)
      .map(({ files }) => vscode.Uri.parse(files[0].preview).toString());
    await vscode.commands.executeCommand("setContext", `paredown.${state}`, previews);
    await vscode.commands.executeCommand("setContext", `paredown.${any}`, previews.length > 0);
  }
  const tests = jobs.newestFirst().filter(({ state, kind }) => state === "finished" && kind === "test");
  const previews = tests.map(({ files }) => vscode.Uri.parse(files[0].preview).toString());
  await vscode.commands.executeCommand("setContext", "paredown.reducedTests", previews);
}

async function announce({ progress, actions, files, kind, report }: Update): Promise<void> {
  const more: Command = { title: "More…", command: "" };
  const showAll: Command = {
    title: `Show all ${String(files.length)} files`,
    command: "paredown.showDiff",
    arguments: [vscode.Uri.parse(files[0].preview)],
  };
  const openProject: Command = {
    title: "Open in a new window",
    command: "vscode.openFolder",
    arguments: [vscode.Uri.file(`${report?.path ?? ""}/files`), { forceNewWindow: true }],
  };
  const first = [...(files.length > 1 ? [showAll] : kind === "project" ? [openProject] : []), ...actions];
  const buttons = [...first.slice(0, BUTTONS_IN_A_MESSAGE), more];
  let choice = await vscode.window.showInformationMessage(progress.message, ...buttons);
  if (choice === more) {
    choice = await vscode.window.showQuickPick(actions.map((each) => ({ ...each, label: each.title })));
  }
  if (choice) {
    await run(choice);
  }
}
