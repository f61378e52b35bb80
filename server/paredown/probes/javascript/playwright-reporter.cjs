const { realpathSync } = require("node:fs");
const { stripVTControlCharacters } = require("node:util");
const { beat, files, finish, raised, tools } = require("./report.cjs");

const NAMED = /^(\w*(?:Error|Exception)): /;
const OUTCOMES = { expected: "passed", unexpected: "failed" };

/** Of its log of calls, only what it waited for is the same in each run. */
function thrown({ message, value, stack, cause }) {
  const [said, log = ""] = stripVTControlCharacters(message ?? value ?? "").split(/^Call log:/m);
  const awaited = /waiting for .*/.exec(log)?.[0] ?? "";
  const isCheck = /^\s*(?:Error: )?expect[.(]/m.test(said);
  return {
    name: isCheck ? "AssertionError" : NAMED.exec(said)?.[1],
    message: `${said.replace(NAMED, "").trim()}\n${awaited}`,
    stack: stack ?? "",
    cause: cause && thrown(cause),
  };
}

/** A test's timeout comes first, and then the error that tells where it was stuck. */
function errorsOf(test) {
  if (test.outcome() !== "unexpected") return [];
  const { errors } = test.results.at(-1);
  const placed = [...errors.filter((e) => e.location), ...errors.filter((e) => !e.location)];
  return (placed.length ? placed : [{ message: "Expected to fail, but passed." }]).map(thrown);
}

function described(test) {
  const outcome = OUTCOMES[test.outcome()] ?? "skipped";
  return {
    names: test.titlePath().slice(3).filter(Boolean),
    line: test.location.line,
    outcome,
    reason: outcome === "skipped" ? "by `skip` or `fixme`, or by a failure before it" : "",
    errors: errorsOf(test).map((error) => raised(error)),
  };
}

module.exports = class Reporter {
  strays = [];

  onBegin({ version }, suite) {
    tools({ playwright: version });
    this.suite = suite;
  }

  onStdOut(chunk) {
    process.stdout.write(chunk);
  }

  onStdErr(chunk) {
    process.stderr.write(chunk);
  }

  onError(error) {
    if (!/No tests found/.test(error.message)) this.strays.push(thrown(error));
  }

  onTestBegin = beat;

  // With several projects a file may run in each. The first that fails counts.
  onEnd() {
    const suites = this.suite?.suites.flatMap((project) => project.suites) ?? [];
    const paths = files.map((path) => realpathSync(path));
    const numberOf = (suite) => paths.indexOf(realpathSync(suite.location.file));
    const others = suites.filter((each) => numberOf(each) < 0).flatMap((each) => each.allTests());
    for (const number of paths.keys()) {
      const own = suites.filter((each) => numberOf(each) === number);
      const runs = own.map((each) => each.allTests().map(described));
      const having = (outcome) => runs.find((tests) => tests.some((t) => t.outcome === outcome));
      const ran = having("failed") ?? having("passed");
      const strays = [...this.strays, ...(ran ? [] : others.flatMap(errorsOf))];
      finish(ran ?? runs[0] ?? [], strays, number);
    }
  }
};
