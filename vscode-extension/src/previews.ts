// The read-only documents on the two sides of a diff.

import * as vscode from "vscode";

import type { Jobs } from "./jobs";
import { type FileUpdate, PREVIEW_SCHEME } from "./protocol";

const EXCERPT_SCHEME = "paredown-original";

export function sidesOf(file: FileUpdate): [excerpt: vscode.Uri, reduced: vscode.Uri] {
  const reduced = vscode.Uri.parse(file.preview);
  return [reduced.with({ scheme: EXCERPT_SCHEME }), reduced];
}

/** The tab that a side of a diff belongs to. */
export function tabAt(uri: vscode.Uri): string | undefined {
  return [EXCERPT_SCHEME, PREVIEW_SCHEME].includes(uri.scheme) ? uri.authority : undefined;
}

/**
 * A read-only file system. With a mere content provider, Ctrl+S in a diff would open Save As, and
 * offer the name of the user's own file.
 */
export class Previews implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  /** VS Code reads a file again only if its time has moved on. */
  private mtime = 0;
  /** The tabs that show the cuts though their job has ended. Elsewhere they would bury the result. */
  private readonly withCuts = new Set<string>();

  constructor(private readonly jobs: Jobs) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      ...[EXCERPT_SCHEME, PREVIEW_SCHEME].map((scheme) =>
        vscode.workspace.registerFileSystemProvider(scheme, this, { isReadonly: true, isCaseSensitive: true }),
      ),
      jobs.onDidChange(({ files }) => {
        this.reread(files);
      }),
      vscode.commands.registerCommand("paredown.toggleCuts", (clicked?: vscode.Uri) => {
        const tab = (clicked ?? vscode.window.activeTextEditor?.document.uri)?.authority ?? "";
        if (!this.withCuts.delete(tab)) {
          this.withCuts.add(tab);
        }
        this.reread(jobs.get(tab)?.files ?? []);
      }),
    );
  }

  readFile(uri: vscode.Uri): Uint8Array {
    const job = this.jobs.get(uri.authority);
    const file = job?.files.find((each) => sidesOf(each)[1].path === uri.path);
    const standsAlone = job?.state === "finished" && job.files.length === 1 && !this.withCuts.has(uri.authority);
    const before = file?.passing ?? (standsAlone ? file?.text : file?.excerpt);
    const text = (uri.scheme === EXCERPT_SCHEME ? before : file?.text) ?? "";
    return Buffer.from(`\uFEFF${text}`); // the mark overrides the user's `files.encoding`
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: this.mtime, size: this.readFile(uri).length };
  }

  readonly watch = () => vscode.Disposable.from();
  readonly readDirectory = () => [];
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  dispose(): void {
    this.subscriptions.dispose();
  }

  private reread(files: FileUpdate[]): void {
    this.mtime += 1;
    this.changed.fire(files.flatMap(sidesOf).map((uri) => ({ type: vscode.FileChangeType.Changed, uri })));
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/** Their own language keeps linters off them, and gives their diffs alone our settings. */
export async function useOwnLanguage(files: FileUpdate[]): Promise<void> {
  const known = await vscode.languages.getLanguages();
  await Promise.all(
    files.flatMap(sidesOf).map(async (side) => {
      const document = await vscode.workspace.openTextDocument(side);
      const twin = `paredown-${document.languageId}`;
      if (known.includes(twin)) {
        await vscode.languages.setTextDocumentLanguage(document, twin);
      }
    }),
  );
}
