// Runs Jest again and again in one process. It gives each run a new module registry itself.
const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const Reporter = require("./jest-reporter.cjs");
const serve = require("./serve.cjs");

const [folder, ...words] = process.argv.slice(2);
const beside = (name, from) => createRequire(from.resolve(name));
const fromJest = createRequire(join(realpathSync(folder), "package.json"));
const { run } = fromJest("jest-cli");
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

/** A socket, a child or a timer that a test has left would be there in the next run. */
function hasLeftovers() {
  return process.getActiveResourcesInfo().some((kind) => /TCP|UDP|Process|Timeout/.test(kind));
}

forgetSourceMaps();
serve(async (pattern) => {
  await run([`--testNamePattern=${pattern}`, ...words]);
  process.removeAllListeners("exit");
  return { passed: Reporter.passed, spent: hasLeftovers() };
});
