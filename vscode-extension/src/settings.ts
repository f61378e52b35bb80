import { PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";

interface Manifest {
  contributes: { configuration: { properties: Record<string, { scope: string } | undefined> } };
}

/** What a cloned project must not decide. */
function isTheUsersOwn(name: string): boolean {
  const manifest = vscode.extensions.getExtension("paredown.paredown")?.packageJSON as Manifest;
  return manifest.contributes.configuration.properties[`paredown.${name}`]?.scope === "machine";
}

/** Only what the user has set: a default must not override the project's paredown.toml. */
export async function settingsFor(resource?: vscode.Uri): Promise<Record<string, unknown>> {
  const configuration = vscode.workspace.getConfiguration("paredown", resource);
  const settings: Record<string, unknown> = {
    // The Python extension can be slow to answer, so it is only asked for a job's file.
    "default-python": resource && (await selectedPython(resource)),
  };
  for (const name of Object.keys(configuration)) {
    const levels = configuration.inspect(name);
    const local = isTheUsersOwn(name) ? undefined : (levels?.workspaceFolderValue ?? levels?.workspaceValue);
    settings[name] = local ?? levels?.globalValue;
  }
  return settings;
}

/** The interpreter chosen in the Python extension, if that is installed and working. */
export async function selectedPython(resource?: vscode.Uri): Promise<string | undefined> {
  try {
    const { environments } = await PythonExtension.api();
    const selected = environments.getActiveEnvironmentPath(resource);
    return (await environments.resolveEnvironment(selected))?.executable.uri?.fsPath;
  } catch {
    return undefined;
  }
}
