// The parts of docs/protocol.md that the extension uses.

import type { Command, Range } from "vscode-languageclient/node";

export const PREVIEW_SCHEME = "paredown";

export interface FileUpdate {
  uri: string;
  text: string | null;
  excerpt: string;
  cut: Range[];
  preview: string;
}

export interface Update {
  job: string;
  state: "running" | "finished" | "failed";
  title: string;
  files: [FileUpdate, ...FileUpdate[]];
  actions: Command[];
  progress: { message: string };
}
