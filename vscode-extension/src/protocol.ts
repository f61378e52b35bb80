// The parts of docs/dev/protocol.md that the extension uses.

import type { Command, Range } from "vscode-languageclient/node";

export const PREVIEW_SCHEME = "paredown";

export interface FileUpdate {
  uri: string;
  text: string | null;
  excerpt: string;
  cut: Range[];
  preview: string;
  passing: string | null;
}

export interface Update {
  job: string;
  state: "running" | "finished" | "failed";
  kind: "test" | "file" | "change" | "project";
  title: string;
  files: [FileUpdate, ...FileUpdate[]];
  actions: Command[];
  progress: { message: string };
  report?: { path: string };
}

export interface FileChoices {
  choices: Command[];
  command: string | null;
}

export function hasDiff({ kind }: Update): boolean {
  return kind === "test" || kind === "file";
}
