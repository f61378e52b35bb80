// Writes what the project's own TypeScript objects to in the test's file.
const { spawnSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join, resolve } = require("node:path");
const { write } = require("./report.cjs");

const [folder, ...configurations] = process.argv.slice(2);
const { PAREDOWN_PIPES, PAREDOWN_TEST_FILE: file, PAREDOWN_WORKSPACE } = process.env;
const fromTypeScript = createRequire(join(folder, "package.json"));
const isOurs = (path) => resolve(path) === file;

/** It keeps all but the test's file parsed. Nothing, if the configuration leaves that file out. */
function languageService(configuration) {
  const ts = fromTypeScript("./lib/typescript.js");
  const reader = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const project = ts.getParsedCommandLineOfConfigFile(configuration, {}, reader);
  const name = project?.fileNames.find(isOurs);
  if (!name) return null;
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    getCompilationSettings: () => project.options,
    getProjectReferences: () => project.projectReferences,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => project.fileNames,
    getScriptVersion: (path) => (isOurs(path) ? readFileSync(path, "latin1") : ""),
    getScriptSnapshot: (path) =>
      ts.sys.fileExists(path) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(path)) : undefined,
  });
  return () =>
    [...service.getSyntacticDiagnostics(name), ...service.getSemanticDiagnostics(name)].map(
      ({ code, messageText }) => `TS${code}: ${messageText.messageText ?? messageText}`,
    );
}

/** From version 7 on there is no such service, but the compiler is native and starts quickly. */
function compiler(configuration) {
  const tsc = (...options) => {
    const words = [join(folder, "bin", "tsc"), "--project", configuration, ...options];
    return spawnSync(process.execPath, words, { encoding: "utf8", maxBuffer: Infinity }).stdout;
  };
  if (!tsc("--listFilesOnly").split(/\r?\n/).some(isOurs)) return null;
  const notes = join(PAREDOWN_WORKSPACE, "cache", "tsbuildinfo");
  const options = ["--noEmit", "--pretty", "false", "--incremental", "--tsBuildInfoFile", notes];
  return () => tsc(...options).match(/(?<=\berror )TS\d+: .*/g) ?? [];
}

const checkerFor =
  parseInt(fromTypeScript("./package.json").version) < 7 ? languageService : compiler;
const errors = configurations.reduce((found, each) => found ?? checkerFor(each), null);

function check() {
  if (errors) write("types", { errors: errors() });
  return { passed: true };
}

if (PAREDOWN_PIPES) require("./serve.cjs")(check);
else check();
