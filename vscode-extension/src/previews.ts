// The read-only documents on the two sides of a diff.

import * as vscode from "vscode";

import type { Jobs } from "./jobs";
import { type FileUpdate, PREVIEW_SCHEME } from "./protocol";

const EXCERPT_SCHEME = "paredown-original";

export function sidesOf(file: FileUpdate): [excerpt: vscode.Uri, reduced: vscode.Uri] {
  const reduced = vscode.Uri.parse(file.preview);
  return [reduced.with({ scheme: EXCERPT_SCHEME }), reduced];
}

/** The job that a side of a diff belongs to. */
export function jobAt(uri: vscode.Uri): string | undefined {
  return [EXCERPT_SCHEME, PREVIEW_SCHEME].includes(uri.scheme) ? uri.authority : undefined;
}

export class Previews implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly jobs: Jobs) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.registerTextDocumentContentProvider(EXCERPT_SCHEME, this),
      vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, this),
      jobs.onDidChange(({ files }) => {
        for (const side of files.flatMap(sidesOf)) {
          this.changed.fire(side);
        }
      }),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const file = this.jobs.get(uri.authority)?.files.find((each) => sidesOf(each)[1].path === uri.path);
    return (uri.scheme === EXCERPT_SCHEME ? (file?.passing ?? file?.excerpt) : file?.text) ?? "";
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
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
