// The private environment in which the bundled server runs.

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

import { selectedPython } from "./settings";

const MINORS = ["15", "14", "13", "12", "11"];
const PYTHONS = ["python3", "python", "py", ...MINORS.map((minor) => `python3.${minor}`)];
const IS_SUITABLE = "import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))";
const KEEP_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** The interpreter that has the server installed. Installs it the first time. */
export async function privatePython(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<string> {
  const wheel = await bundledWheel(context);
  const digest = createHash("sha256").update(await fs.readFile(wheel));
  const home = path.join(context.globalStorageUri.fsPath, digest.digest("hex").slice(0, 12));
  if (await works(home)) {
    await fs.utimes(home, new Date(), new Date());
  } else {
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Setting up paredown" },
      (progress) => install(wheel, home, progress, log),
    );
    await removeUnused(path.dirname(home)).catch((error: unknown) => {
      log.warn(`Could not remove an old environment: ${String(error)}`);
    });
  }
  return pythonIn(home);
}

async function install(
  wheel: string,
  home: string,
  progress: vscode.Progress<{ message: string }>,
  log: vscode.LogOutputChannel,
): Promise<void> {
  progress.report({ message: "looking for Python…" });
  const python = await suitablePython();
  log.info(`Making an environment in ${home} with ${python}`);
  await fs.mkdir(path.dirname(home), { recursive: true });
  // Built aside and then renamed, so that no window ever starts a half-installed server.
  const draft = await fs.mkdtemp(`${home}-`);
  try {
    progress.report({ message: "making a private environment (only this once)…" });
    await run(python, "-m", "venv", draft);
    progress.report({ message: "downloading its libraries (only this once)…" });
    await run(pythonIn(draft), "-m", "pip", "install", "--no-input", wheel).catch(
      (error: unknown) => {
        log.error(String(error));
        throw new Error(whyPipFailed(String(error)));
      },
    );
    if (!(await works(home))) {
      await fs.rm(home, { recursive: true, force: true });
      await fs.rename(draft, home);
    }
  } finally {
    await fs.rm(draft, { recursive: true, force: true });
  }
}

function whyPipFailed(output: string): string {
  if (/Failed building wheel|Failed to build|subprocess-exited-with-error/.test(output)) {
    return (
      `one of its libraries has no ready-made build for this system (${process.platform}, ` +
      `${process.arch}), and pip could not compile it. Install a C compiler and Python's headers.`
    );
  }
  return "pip could not download its libraries. Check your network, proxy and pip settings.";
}

async function suitablePython(): Promise<string> {
  // The project's interpreter comes last: its environment may be deleted at any time.
  for (const python of [...PYTHONS, await selectedPython()]) {
    if (python && (await succeeds(python, "-c", IS_SUITABLE))) {
      return python;
    }
  }
  throw new Error(
    "it needs Python 3.11 or newer with the venv module, and found none on PATH. " +
      "Install one; your project can stay on its own version.",
  );
}

async function removeUnused(storage: string): Promise<void> {
  for (const name of await fs.readdir(storage)) {
    const folder = path.join(storage, name);
    if (Date.now() - (await fs.stat(folder)).mtimeMs > KEEP_UNUSED_MS) {
      await fs.rm(folder, { recursive: true, force: true });
    }
  }
}

async function bundledWheel(context: vscode.ExtensionContext): Promise<string> {
  const wheel = (await fs.readdir(context.extensionPath)).find((name) => name.endsWith(".whl"));
  if (!wheel) {
    throw new Error("the extension's copy of the server is missing. Install the extension again.");
  }
  return context.asAbsolutePath(wheel);
}

function pythonIn(home: string): string {
  return path.join(home, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
}

function works(home: string): Promise<boolean> {
  return succeeds(pythonIn(home), "-c", "import paredown.lsp, msgspec");
}

function succeeds(python: string, ...args: string[]): Promise<boolean> {
  return run(python, ...args).then(
    () => true,
    () => false,
  );
}

/** `-I` keeps the user's project and PYTHONPATH out of it. */
async function run(python: string, ...args: string[]): Promise<void> {
  await promisify(execFile)(python, ["-I", ...args], { cwd: __dirname, maxBuffer: 64 << 20 });
}
