// Builds dist/paredown-VERSION.vsix: the bundled extension, with the server's wheel inside.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const ASSETS = ["README.md", "../LICENSE", "../docs/images/demo.gif"];

const root = path.dirname(import.meta.dirname);
const source = path.join(root, "vscode-extension");
const manifest = JSON.parse(fs.readFileSync(path.join(source, "package.json"), "utf8"));
const vsix = path.join(root, "dist", `paredown-${manifest.version}.vsix`);
const stage = fs.mkdtempSync(path.join(tmpdir(), "paredown-vsix-"));

function buildWheel() {
  const own = [".venv/bin/python", ".venv/Scripts/python.exe"].map((name) => path.join(root, name));
  const python = own.find(fs.existsSync) ?? (process.platform === "win32" ? "python" : "python3");
  const args = ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", stage, root];
  execFileSync(python, args, { stdio: "inherit" });
}

/** Bundles the code, and gathers the licences of the libraries that went into it. */
async function bundle() {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [path.join(source, "src/extension.ts")],
    outfile: path.join(stage, manifest.main),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    metafile: true,
  });
  const libraries = Object.keys(metafile.inputs).flatMap(
    (input) => input.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const notices = [...new Set(libraries)].sort().flatMap((library) =>
    fs
      .readdirSync(path.join(root, library))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${library}\n\n${fs.readFileSync(path.join(root, library, name), "utf8")}`),
  );
  fs.writeFileSync(path.join(stage, "ThirdPartyNotices.txt"), notices.join("\n\n"));
}

/** For each language, a twin that is highlighted alike, and that no other extension knows. */
function withPreviewLanguages(contributes) {
  const scopes = JSON.parse(fs.readFileSync(path.join(source, "preview-languages.json"), "utf8"));
  const grammars = Object.entries(scopes).map(([id, scope]) => {
    const scopeName = `${scope}.paredown`;
    const file = `${id}.tmLanguage.json`;
    fs.writeFileSync(path.join(stage, file), JSON.stringify({ scopeName, patterns: [{ include: scope }] }));
    return { language: `paredown-${id}`, scopeName, path: file };
  });
  const defaults = contributes.configurationDefaults["[paredown-preview]"];
  return {
    ...contributes,
    grammars,
    languages: grammars.map(({ language }) => ({ id: language })),
    configurationDefaults: Object.fromEntries(grammars.map(({ language }) => [`[${language}]`, defaults])),
  };
}

try {
  buildWheel();
  await bundle();
  for (const name of ASSETS) {
    fs.cpSync(path.join(source, name), path.join(stage, name.replace("../", "")));
  }
  const files = ["**"];
  const contributes = withPreviewLanguages(manifest.contributes);
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify({ ...manifest, contributes, files }));
  fs.mkdirSync(path.dirname(vsix), { recursive: true });
  await createVSIX({
    cwd: stage,
    packagePath: vsix,
    dependencies: false,
    allowMissingRepository: true,
    // The page's animation needs a public address, which vsce works out from the repository.
    rewriteRelativeLinks: "repository" in manifest,
  });
} finally {
  fs.rmSync(stage, { recursive: true, force: true });
}
