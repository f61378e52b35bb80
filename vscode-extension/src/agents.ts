// Offers `paredown mcp` to the editor's coding agents.

import * as vscode from "vscode";

import type { Server } from "./server";
import { settingsFor } from "./settings";

interface Definition {
  command: string;
  args: string[];
  cwd?: vscode.Uri | undefined;
}

/** It came with VS Code 1.101, which is newer than the oldest that the extension supports. */
interface Api {
  McpStdioServerDefinition?: new (label: string, command: string) => Definition;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        provideMcpServerDefinitions(): Definition[];
        resolveMcpServerDefinition(definition: Definition): Promise<Definition>;
      },
    ): vscode.Disposable;
  };
}

/** The settings that an agent cannot pass itself. */
const CONFINEMENT = ["allow-write", "network", "no-write-guard", "sandbox", "image"];

export function offerToAgents(server: Server): vscode.Disposable[] {
  const { lm, McpStdioServerDefinition } = vscode as Api;
  if (!lm?.registerMcpServerDefinitionProvider || !McpStdioServerDefinition) {
    return [];
  }
  const registration = lm.registerMcpServerDefinitionProvider("paredown", {
    provideMcpServerDefinitions: () => [new McpStdioServerDefinition("paredown", "paredown")],
    // Only now, when an agent needs it, since finding the program may mean installing it.
    async resolveMcpServerDefinition(definition) {
      const { command, args = [] } = await server.executable("mcp");
      const cwd = vscode.workspace.workspaceFolders?.[0]?.uri;
      const settings = await settingsFor(cwd);
      const flags = CONFINEMENT.flatMap((name) => flagsFor(name, settings[name]));
      return Object.assign(definition, { command, args: [...args, ...flags], cwd });
    },
  });
  return [registration];
}

function flagsFor(name: string, setting: unknown): string[] {
  const values = [setting].flat().filter(Boolean);
  return values.map((value) => (typeof value === "string" ? `--${name}=${value}` : `--${name}`));
}
