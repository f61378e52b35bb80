import { resolve } from "node:path";
import report from "./report.cjs";

const OUTCOMES = { pass: "passed", fail: "failed" };

/** A hook that fails before a group's tests leaves its error on the group, and skips them. */
function* testsIn(group, names, strays, inherited = []) {
  const errors = group.result?.errors ?? [];
  const ran = (task) => (task.tasks ? task.tasks.some(ran) : task.result?.state in OUTCOMES);
  const blocked = group.tasks.length > 0 && !ran(group);
  if (!blocked) strays.push(...errors);
  const before = blocked ? [...inherited, ...errors] : inherited;
  for (const task of group.tasks) {
    if (task.tasks) {
      yield* testsIn(task, [...names, task.name], strays, before);
      continue;
    }
    const outcome = before.length ? "failed" : (OUTCOMES[task.result?.state] ?? "skipped");
    yield {
      names: [...names, task.name],
      line: task.location?.line,
      outcome,
      reason: outcome === "skipped" ? "by `skip` or `todo`, or by `only` on another test" : "",
      errors: [
        ...before.map((error) => report.raised(error, "setup")),
        ...(task.result?.errors ?? []).map((error) => report.raised(error)),
      ],
    };
  }
}

export default class Reporter {
  onInit(vitest) {
    this.vitest = vitest;
    for (const { config } of [vitest, ...vitest.projects]) {
      config.snapshotOptions.updateSnapshot = "none";
      config.includeTaskLocation = true;
    }
    // The copy's packages are links, which lead out of the folders that Vite would serve.
    for (const project of vitest.projects) {
      (project.vite ?? project.server).config.server.fs.strict = false;
    }
  }

  onTaskUpdate = report.beat;

  onUserConsoleLog({ content }) {
    process.stdout.write(content);
  }

  // Vitest 3 calls both of these; earlier versions call the first, and later ones the second.
  onFinished() {
    if (parseInt(this.vitest.version ?? "1") < 3) this.onTestRunEnd();
  }

  // With several projects a file may run in each. The first that fails counts.
  onTestRunEnd() {
    const { state, version } = this.vitest;
    report.tools({ vitest: version });
    for (const [number, path] of report.files.entries()) {
      const runs = state.getFiles().filter((file) => resolve(file.filepath) === resolve(path));
      const file = runs.find((each) => each.result?.state === "fail") ?? runs[0];
      const isOwn = (error) =>
        report.files.length === 1 || resolve(error.VITEST_TEST_PATH ?? "") === resolve(path);
      const strays = state.getUnhandledErrors().filter(isOwn);
      const tests = file ? [...testsIn(file, [], strays)] : [];
      const errors = strays.filter((error) => !/^No test (suite )?found in/.test(error.message));
      report.finish(tests, errors, number);
    }
  }
}
