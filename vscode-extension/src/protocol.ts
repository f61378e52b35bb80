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
  spare: Range[];
}

export interface Update {
  state: "running" | "finished" | "failed";
  files: [FileUpdate, ...FileUpdate[]];
}

export interface Row {
  id: string;
  label: string;
  description: string;
  tooltip: string;
  icon: string;
  command: Command | null;
  children: Row[];
  expanded: boolean;
}

export interface Overview {
  rows: Row[];
  actions: Record<string, string[]>;
}

/** Handlers for the server's notifications and requests, by method. */
export type Handlers = Record<string, (params: never) => unknown>;
