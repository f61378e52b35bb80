// Has Mocha run only the chosen tests of the given files, and report them.
const { readFileSync, realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { join } = require("node:path");
const { beat, files, finish, raised, tools } = require("./report.cjs");

const { PAREDOWN_TEST_FILE, PAREDOWN_WORKSPACE } = process.env;
const ours = files.map((path) => realpathSync(path));
const pattern = JSON.parse(readFileSync(join(PAREDOWN_WORKSPACE, "order.json"), "utf8"));
const fromTest = createRequire(realpathSync(PAREDOWN_TEST_FILE));
const exported = fromTest("mocha");
const Mocha = exported.default ?? exported;

const DECLARES_TESTS = /\b(?:describe|suite|it|test)(?:\.\w+)?\s*\(\s*["'`]/;
const SETS_UP = /^(?:(?:before|after)(?:Each)?|setup)\(|^global\w*\.\w+ *=|chai\W*\.use\(|should\(\)/m;
const numberOf = (path) => (path && ours.length > 1 ? ours.indexOf(realpathSync(path)) : 0);
const isOurs = (path) => ours.includes(realpathSync(path));
const strays = ours.map(() => []);
let current = 0;

function isNeeded(path) {
  const text = readFileSync(path, "utf8");
  return !DECLARES_TESTS.test(text) || SETS_UP.test(text);
}

/** The root's hooks stay, whichever file they are from. */
function dropOtherTests(root) {
  for (const list of ["suites", "tests", "_onlySuites", "_onlyTests"]) {
    root[list] = root[list].filter((each) => !each.file || isOurs(each.file));
  }
}

function testsIn(suite) {
  return [...suite.tests, ...suite.suites.flatMap(testsIn)];
}

function Reporter(runner) {
  const ended = new Map();
  function note(test, outcome, ...errors) {
    const reason = outcome === "skipped" ? "by `skip`, or for want of a body" : "";
    const earlier = ended.get(test)?.errors ?? [];
    ended.set(test, { names: test.titlePath(), outcome, reason, errors: [...earlier, ...errors] });
  }
  /** A hook's error is that of the tests which it keeps from running, or of the last that ran. */
  function blame(hook, error) {
    const isChosen = (test) => !ended.has(test) && new RegExp(pattern).test(test.fullTitle());
    const isBefore = hook.type === "hook" && hook.title.startsWith('"before');
    const blocked = isBefore ? testsIn(hook.parent).filter(isChosen) : [];
    for (const test of blocked) note(test, "failed", raised(error, "setup"));
    if (!blocked.length) strays[current].push(error);
  }
  runner.on("pass", (test) => note(test, "passed"));
  runner.on("pending", (test) => note(test, "skipped"));
  runner.on("fail", (failed, error) =>
    failed.type === "test" ? note(failed, "failed", raised(error)) : blame(failed, error),
  );
  runner.on("test", (test) => {
    current = Math.max(numberOf(test.file), 0);
    beat();
  });
  runner.once("end", () => {
    const tests = ours.map(() => []);
    for (const [test, result] of ended) tests[numberOf(test.file)]?.push(result);
    for (const number of ours.keys()) finish(tests[number], strays[number], number);
  });
}

function narrowing(load) {
  return function (...given) {
    this.files = [...this.files.filter((path) => !isOurs(path) && isNeeded(path)), ...ours];
    this.retries(0);
    return load.apply(this, given);
  };
}

/** In a suite, a file that cannot be loaded does not keep the others from running. */
function oneByOne(load) {
  return async function (...given) {
    const all = this.files;
    for (const path of all) {
      this.files = [path];
      await load.apply(this, given).catch((error) => {
        if (!isOurs(path) && !DECLARES_TESTS.test(readFileSync(path, "utf8"))) throw error;
        if (isOurs(path)) strays[numberOf(path)].push(error);
      });
    }
    this.files = all;
  };
}

const { loadFiles, loadFilesAsync, run } = Mocha.prototype;
Object.assign(Mocha.prototype, {
  loadFiles: narrowing(loadFiles),
  loadFilesAsync: loadFilesAsync && narrowing(ours.length > 1 ? oneByOne(loadFilesAsync) : loadFilesAsync),
  run(...given) {
    tools({ mocha: this.version });
    Object.assign(this.options, { grep: new RegExp(pattern), invert: false, forbidOnly: false });
    this.reporter(Reporter).bail(false).fullTrace();
    if (!loadFilesAsync) this.loadFiles(); // before 7.1, `run` itself does so
    dropOtherTests(this.suite);
    return run.apply(this, given);
  },
});

// Mocha may pass over one in silence. A listener would keep Node from ending the run for it.
const { emit } = process;
process.emit = function (event, ...given) {
  if (event === "unhandledRejection") console.error(given[0]);
  return emit.call(this, event, ...given);
};
