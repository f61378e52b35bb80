// Dims what has been cut in the user's own file, for as long as the job runs or its diff is open;
// and in the diff, what the failure does not need.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";

import { isOpen } from "./diffs";
import { type Jobs, tabOf } from "./jobs";
import type { FileUpdate } from "./protocol";

export class Dimming implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({ opacity: "0.4" });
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
      const ranges = this.rangesIn(editor.document).map(
        ({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character),
      );
      editor.setDecorations(this.style, ranges);
    }
  }

  private rangesIn(document: vscode.TextDocument): Range[] {
    const files = this.jobs.get(document.uri.authority)?.files;
    const reduced = files?.find(({ preview }) => vscode.Uri.parse(preview).toString() === document.uri.toString());
    const file = this.fileFor(document);
    return reduced?.spare ?? (file && !this.outdated.has(file) ? file.cut : []);
  }

  private fileFor(document: vscode.TextDocument): FileUpdate | undefined {
    return this.jobs
      .newestFirst()
      .filter((update) => update.state === "running" || isOpen(tabOf(update)))
      .flatMap((update) => update.files)
      .find((file) => vscode.Uri.parse(file.uri).toString() === document.uri.toString());
  }
}
