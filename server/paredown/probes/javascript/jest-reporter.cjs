const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { stripVTControlCharacters } = require("node:util");
const { beat, files, finish, raised, tools } = require("./report.cjs");

const NAMED = /^([\w$]*(?:Error|Exception|Failure)[\w$]*)(?: \[\w+\])?(?:: |:?$)/m;
const CAUSE = /^\s*(?:\[cause\]|Cause):\s+/m;
const OUTCOMES = { passed: "passed", failed: "failed" };

/** Only the text of an error reaches a reporter whole. */
function thrown(printed, details) {
  const [stack, ...causes] = stripVTControlCharacters(printed).split(CAUSE);
  const named = NAMED.exec(stack)?.index === 0 ? NAMED.exec(stack) : null;
  const unprinted = causes.length ? [] : [details?.cause?.stack].filter(Boolean); // before Jest 30
  return {
    name: details?.matcherResult ? "AssertionError" : named?.[1],
    message: stack.slice(named?.[0].length),
    stack,
    actual: details?.matcherResult?.actual,
    expected: details?.matcherResult?.expected,
    errors: [...causes, ...unprinted].map((cause) => thrown(cause)),
  };
}

function version() {
  try {
    return { jest: createRequire(process.env.PAREDOWN_TEST_FILE)("jest/package.json").version };
  } catch {
    return {};
  }
}

function report(file, number) {
  const tests = (file?.testResults ?? []).map((test) => ({
    names: [...test.ancestorTitles, test.title],
    line: test.location?.line,
    outcome: OUTCOMES[test.status] ?? "skipped",
    reason: OUTCOMES[test.status] ? "" : "by `skip` or `todo`, or by `only` on another test",
    errors: test.failureMessages.map((text, at) => raised(thrown(text, test.failureDetails?.[at]))),
  }));
  const stray = file?.testExecError;
  const isEmpty = /must contain at least one test/.test(stray?.message);
  const text = tests.length ? stray?.stack : stray?.message || stray?.stack;
  finish(tests, stray && !isEmpty ? [thrown(String(text))] : [], number);
}

module.exports = class Reporter {
  static passed = false;

  onTestStart = beat;
  onTestCaseResult = beat;

  // With several projects a file may run in each. The first that fails counts.
  onRunComplete(_, { testResults }) {
    tools(version());
    const paths = testResults.map((each) => realpathSync(each.testFilePath));
    for (const [number, path] of files.map((each) => realpathSync(each)).entries()) {
      const runs = testResults.filter((_, at) => files.length === 1 || paths[at] === path);
      const file = runs.find((each) => each.failureMessage) ?? runs[0];
      Reporter.passed = Boolean(file) && !file.failureMessage;
      report(file, number);
    }
  }
};
