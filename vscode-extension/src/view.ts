// The paredown view. The server says what its rows are.

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";

import type { Row } from "./protocol";

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

/** A row is known by the ids that lead to it, as JSON. */
export class View implements vscode.TreeDataProvider<string>, vscode.Disposable {
  private rows = new Map<string, Row>();
  private readonly changed = new vscode.EventEmitter<string[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly tree = vscode.window.createTreeView("paredown.jobs", { treeDataProvider: this });

  /** Only what has changed is drawn again, or a click on a row could be lost. */
  draw(rows: Row[]): void {
    const before = this.rows;
    this.rows = new Map(flattened([], { children: rows } as Row));
    const changed = [...this.rows].filter(([key, row]) => {
      const old = before.get(key);
      return key === "[]" ? !old || !looksTheSame(old, row) : old && !looksTheSame(old, row);
    });
    if (changed.length) {
      this.changed.fire(changed[0]?.[0] === "[]" ? undefined : changed.map(([key]) => key));
    }
  }

  getChildren(key = "[]"): string[] {
    const path = JSON.parse(key) as string[];
    return (this.rows.get(key)?.children ?? []).map(({ id }) => JSON.stringify([...path, id]));
  }

  getTreeItem(key: string): vscode.TreeItem {
    const row = this.rows.get(key);
    const state = row?.children.length ? (row.expanded ? Expanded : Collapsed) : None;
    return Object.assign(new vscode.TreeItem(row?.label ?? "", state), {
      id: key,
      description: row?.description,
      tooltip: row?.tooltip === "" ? undefined : row?.tooltip,
      iconPath: row?.icon ? new vscode.ThemeIcon(row.icon) : undefined,
      command: row?.command ?? undefined,
    });
  }

  dispose(): void {
    this.tree.dispose();
    this.changed.dispose();
  }
}

function* flattened(path: string[], row: Row): Generator<[string, Row]> {
  yield [JSON.stringify(path), row];
  for (const child of row.children) {
    yield* flattened([...path, child.id], child);
  }
}

function looksTheSame(one: Row, other: Row): boolean {
  const own = (row: Row) => ({ ...row, children: row.children.map(({ id }) => id) });
  return isDeepStrictEqual(own(one), own(other));
}
