// Dims what has been cut in the user's own file, for as long as the job runs or its diff is open.

import * as vscode from "vscode";

import { isOpen } from "./diffs";
import type { Jobs } from "./jobs";
import type { FileUpdate } from "./protocol";

export class Dimming implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({ opacity: "0.3" });
  private readonly outdated = new WeakSet<FileUpdate>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly jobs: Jobs) {
    const draw = this.draw.bind(this);
    this.subscriptions = vscode.Disposable.from(
      this.style,
      jobs.onDidChange(draw),
      vscode.window.onDidChangeVisibleTextEditors(draw),
      vscode.window.tabGroups.onDidChangeTabs(draw),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        const file = this.fileFor(document);
        if (file && contentChanges.length) {
          this.outdated.add(file);
          draw();
        }
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const file = this.fileFor(editor.document);
      const ranges = (file && !this.outdated.has(file) ? file.cut : []).map(
        ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character),
      );
      editor.setDecorations(this.style, ranges);
    }
  }

  private fileFor(document: vscode.TextDocument): FileUpdate | undefined {
    return this.jobs
      .newestFirst()
      .filter((update) => update.state === "running" || isOpen(update))
      .flatMap((update) => update.files)
      .find((file) => vscode.Uri.parse(file.uri).toString() === document.uri.toString());
  }
}
