// The real Python extension is only to be had from a marketplace. This offers what paredown uses
// of it: the selected interpreter, and test items with pytest's ids.

const vscode = require("vscode");

exports.activate = () => {
  const controller = vscode.tests.createTestController("python-tests", "Python Tests");
  controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, () => {}, true);

  function listTests(editor) {
    const document = editor?.document;
    if (!document?.uri.path.endsWith("/test_explored.py") || document.uri.scheme !== "file") {
      return;
    }
    const items = [...document.getText().matchAll(/^def (test\w+)/gm)].map((match) => {
      const name = match[1] === "test_quantity" ? "test_quantity[11]" : match[1];
      const item = controller.createTestItem(`${document.uri.fsPath}::${name}`, name, document.uri);
      item.range = document.lineAt(document.positionAt(match.index).line).range;
      return item;
    });
    controller.items.replace(items);
  }
  vscode.window.onDidChangeActiveTextEditor(listTests);
  listTests(vscode.window.activeTextEditor);

  return {
    environments: {
      getActiveEnvironmentPath: (resource) => ({
        path: vscode.workspace.getConfiguration("python", resource).get("defaultInterpreterPath"),
      }),
      resolveEnvironment: async ({ path }) =>
        path ? { executable: { uri: vscode.Uri.file(path) } } : undefined,
    },
  };
};
