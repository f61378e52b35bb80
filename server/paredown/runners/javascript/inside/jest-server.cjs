// Runs Jest again and again in one process. It gives each run a new module registry itself.
const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const serve = require("./serve.cjs");

const [folder, ...words] = process.argv.slice(2);
const beside = (name, from) => createRequire(from.resolve(name));
const fromJest = createRequire(join(realpathSync(folder), "package.json"));
const { buildArgv } = fromJest("jest-cli");
const { runCLI } = fromJest("@jest/core");
process.env.NODE_ENV ??= "test";

/** It keeps source maps by path, and the test's is another after each edit. */
function forgetSourceMaps() {
  const fromRunner = beside("jest-runner", beside("@jest/core", fromJest));
  try {
    fromRunner("source-map-support").install({
      emptyCacheBetweenOperations: true,
      handleUncaughtExceptions: false,
    });
  } catch (error) {
    if (error.code !== "MODULE_NOT_FOUND") throw error;
  }
}

/** A socket or a child that a test has left open would be there in the next run. */
function handles() {
  return process.getActiveResourcesInfo().filter((kind) => /TCP|UDP|Process/.test(kind)).length;
}

forgetSourceMaps();
serve(async (pattern) => {
  const argv = await buildArgv([`--testNamePattern=${pattern}`, ...words]);
  const { results } = await runCLI(argv, [process.cwd()]);
  return { passed: results.success, spent: handles() > 0 };
});
