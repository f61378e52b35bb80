import report from "./report.cjs";

const BLAMELESS = new Set(["subtestsFailed", "cancelledByParent"]);

function errorsOf({ details: { error } }) {
  if (!error || BLAMELESS.has(error.failureType)) return [];
  return [error.code === "ERR_TEST_FAILURE" && error.cause?.stack ? error.cause : error];
}

/** A group's hook fails the tests that it kept from running, or else the last that ran. */
function blame(group, errors) {
  const cancelled = group.filter((test) => test.outcome === "failed" && !test.errors.length);
  for (const test of cancelled) test.errors = errors.map((error) => report.raised(error, "setup"));
  const last = group.findLast((test) => test.outcome === "passed");
  if (!cancelled.length) last?.errors.push(...errors.map((e) => report.raised(e, "teardown")));
}

/** A test is listed after its subtests, and not at all if only they failed. */
function ended(data, names, inside) {
  const errors = errorsOf(data);
  if (data.details.type === "suite") {
    blame(inside, errors);
    return inside;
  }
  if (data.details.error?.failureType === "subtestsFailed") return inside;
  const aside = data.skip || data.todo;
  const outcome = aside ? "skipped" : data.details.error ? "failed" : "passed";
  const reason = aside ? "by `skip` or `todo`" : (data.details.error?.message ?? "");
  const raised = aside ? [] : errors.map((error) => report.raised(error));
  return [...inside, { names, outcome, reason: raised.length ? "" : reason, errors: raised }];
}

export default async function* reporter(events) {
  report.tools({});
  const open = [];
  for await (const { type, data } of events) {
    if (type === "test:start") {
      open.length = data.nesting;
      open.push({ name: data.name, inside: [] });
    } else if (type === "test:pass" || type === "test:fail") {
      const outer = open.slice(0, data.nesting);
      const names = [...outer.map((each) => each?.name ?? ""), data.name];
      const tests = ended(data, names, open[data.nesting]?.inside.splice(0) ?? []);
      if (outer.at(-1)) outer.at(-1).inside.push(...tests);
      else for (const test of tests) report.write("ran", test);
    } else if (type === "test:diagnostic" && /^(Error|Warning):/.test(data.message)) {
      yield `${data.message}\n`;
    }
  }
}
