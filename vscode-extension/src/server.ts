// Finds the language server, starts it, and says what to do when that fails.

import { access, constants } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  type Executable,
  LanguageClient,
  type Middleware,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";

import { showDocument } from "./documents";
import { privatePython } from "./environment";
import { type Handlers, PREVIEW_SCHEME } from "./protocol";
import { settingsFor } from "./settings";

const ownCapabilities: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { paredownUpdates: true, paredownWindow: true };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

// Each keystroke sends a whole text. The server reads larger files than this from disk.
const LONGEST_SYNCED = 2 * 2 ** 20;
const unsynced = new WeakSet<vscode.TextDocument>();

const middleware: Middleware = {
  async didOpen(document, next) {
    if (document.offsetAt(new vscode.Position(document.lineCount, 0)) > LONGEST_SYNCED) {
      unsynced.add(document);
    } else {
      await next(document);
    }
  },
  didChange: (event, next) => (unsynced.has(event.document) ? Promise.resolve() : next(event)),
  didClose: (document, next) => (unsynced.delete(document) ? Promise.resolve() : next(document)),
  provideCodeLenses: (document, token, next) => (unsynced.has(document) ? [] : next(document, token)),
  provideCodeActions: (document, range, context, token, next) =>
    unsynced.has(document) ? [] : next(document, range, context, token),
  workspace: {
    configuration: ({ items }) =>
      Promise.all(
        items.map(({ scopeUri }) => settingsFor(scopeUri ? vscode.Uri.parse(scopeUri) : undefined)),
      ),
  },
  window: {
    // The client would open it over the file that the user is typing in.
    async showDocument(params) {
      await showDocument(params);
      return { success: true };
    },
  },
};

export class Server {
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private readonly stopped = new vscode.EventEmitter<void>();
  readonly onDidStop = this.stopped.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly notifications: Handlers,
    private readonly requests: Handlers,
  ) {
    context.subscriptions.push(
      this.stopped,
      vscode.workspace.onDidChangeConfiguration((event) => this.reconfigure(event)),
    );
  }

  /** Whether it runs. If it does not, this tries again, and the user is told what went wrong. */
  async start(): Promise<boolean> {
    this.client = this.client.then(async (client) => {
      if (client?.state === State.Starting) {
        // It is restarting after a crash, and has no commands until that is done.
        await client.start().catch(() => undefined);
      }
      return client?.state === State.Running ? client : this.launch();
    });
    return (await this.client) !== undefined;
  }

  /** It waits for one that is starting, and starts none. */
  async isRunning(): Promise<boolean> {
    return (await this.client)?.state === State.Running;
  }

  async stop(): Promise<void> {
    this.client = this.client.then(async (client) => {
      await client?.dispose().catch(() => undefined);
      return undefined;
    });
    await this.client;
  }

  private async reconfigure(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (event.affectsConfiguration("paredown.serverPath")) {
      await this.stop();
      await this.start();
    } else if (event.affectsConfiguration("paredown")) {
      const client = await this.client;
      await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
    }
  }

  private async launch(): Promise<LanguageClient | undefined> {
    try {
      const executable = await this.executable("lsp");
      this.log.info(`Starting ${executable.command}`);
      const client = new LanguageClient("paredown", executable, {
        documentSelector: [{ scheme: "file" }, { scheme: PREVIEW_SCHEME }],
        outputChannel: this.log,
        middleware,
      });
      client.registerFeature(ownCapabilities);
      for (const [method, handle] of Object.entries(this.notifications)) {
        client.onNotification(method, (params) => void handle(params as never));
      }
      for (const [method, handle] of Object.entries(this.requests)) {
        client.onRequest(method, (params) => handle(params as never));
      }
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Stopped) {
          this.stopped.fire();
        }
      });
      await client.start();
      return client;
    } catch (error) {
      void this.offerRemedies(error instanceof Error ? error.message : String(error));
      return undefined;
    }
  }

  async executable(subcommand: "lsp" | "mcp"): Promise<Executable> {
    const setting = vscode.workspace.getConfiguration("paredown").get<string>("serverPath");
    if (!setting) {
      const command = await privatePython(this.context, this.log);
      return { command, args: ["-I", "-m", "paredown", subcommand] };
    }
    if (path.basename(setting) === setting) {
      return { command: setting, args: [subcommand] };
    }
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    const expanded = setting.replace(/^~/, homedir).replace("${workspaceFolder}", () => folder);
    const command = path.resolve(folder, expanded);
    await access(command, constants.X_OK).catch(() => {
      throw new Error("the setting paredown.serverPath names no executable. Correct or clear it.");
    });
    return { command, args: [subcommand] };
  }

  private async offerRemedies(cause: string): Promise<void> {
    const remedies = new Map<string, () => unknown>([
      ["Try again", () => this.start()],
      [
        "Use my own server",
        () => vscode.commands.executeCommand("workbench.action.openSettings", "paredown.serverPath"),
      ],
      ["Show log", this.log.show.bind(this.log)],
    ]);
    const message = `paredown could not start: ${cause}`;
    const choice = await vscode.window.showErrorMessage(message, ...remedies.keys());
    await remedies.get(choice ?? "")?.();
  }
}
