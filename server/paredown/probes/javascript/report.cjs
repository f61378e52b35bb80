// Writes the lines that runners/titled.py reads.
const { createHash } = require("node:crypto");
const { appendFileSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { inspect, stripVTControlCharacters } = require("node:util");

const { PAREDOWN_OUTPUT, PAREDOWN_SUITE, PAREDOWN_TEST_FILE, PAREDOWN_WORKSPACE } = process.env;

/** Those that are to be run. In a suite each has a record of its own, which bears its number. */
const files = PAREDOWN_SUITE ? JSON.parse(readFileSync(PAREDOWN_SUITE, "utf8")) : [PAREDOWN_TEST_FILE];
const FRAME = /^\s+at .*$/gm;
const FOREIGN = /[\\/]node_modules[\\/]|[( ]node:|<anonymous>\)?$/;
const QUOTED_SOURCE = /^\s*(?:>\s*)?\d+ \|.*$|^\s+\|\s+\^+$/gm;
const FROM_A_MATCHER = /^(?:expect[.(]|assert[.(]|Snapshot .*mismatched)/;
const LONGEST_MESSAGE = 100_000;
const MOST_CAUSES = 20;
const WHOLE = { depth: 20, maxArrayLength: null, maxStringLength: null, sorted: true };

// A test may have replaced these by now.
const { stringify } = JSON;

function write(record, fields, number = files.indexOf(PAREDOWN_TEST_FILE)) {
  const line = stringify({ record, ...fields }, (_, value) =>
    typeof value === "string" ? Buffer.from(value).toString() : value,
  );
  appendFileSync(join(PAREDOWN_OUTPUT, PAREDOWN_SUITE ? `record-${number}` : "record"), `${line}\n`);
}

/** A suite that gives no sign of life for too long is taken to hang. */
function beat() {
  if (PAREDOWN_SUITE) appendFileSync(join(PAREDOWN_OUTPUT, "begun"), ".");
}

function tools(versions) {
  write("tools", { versions: { "Node.js": process.versions.node, ...versions } });
}

/** Without the frames and the source that it quotes, which move with every edit. */
function words(text) {
  const plain = stripVTControlCharacters(String(text));
  return plain.replace(FRAME, "").replace(QUOTED_SOURCE, "").replace(/\n{3,}/g, "\n\n").trim();
}

function digest(compared) {
  if (compared?.actual === undefined && compared?.expected === undefined) return "";
  const shown = [compared.actual, compared.expected].map((value) =>
    typeof value === "string" ? value : inspect(value, WHOLE),
  );
  const text = words(shown.join("\n")).replaceAll(PAREDOWN_WORKSPACE, "");
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

function causesOf(error, seen = new Set([error])) {
  for (const cause of [error?.cause, ...(Array.isArray(error?.errors) ? error.errors : [])]) {
    if (typeof cause?.stack === "string" && !seen.has(cause) && seen.size <= MOST_CAUSES) {
      causesOf(cause, seen.add(cause));
    }
  }
  return [...seen].slice(1);
}

function alone(error) {
  const frames = stripVTControlCharacters(String(error?.stack ?? "")).match(FRAME) ?? [];
  const name = String(error?.name ?? "Error");
  const message = words(error?.message ?? `thrown: ${inspect(error)}`).slice(0, LONGEST_MESSAGE);
  return {
    type: name === "Error" && FROM_A_MATCHER.test(message) ? "AssertionError" : name,
    message,
    stack: frames.filter((frame) => !FOREIGN.test(frame) && !frame.includes(__dirname)).join("\n"),
  };
}

/** Vitest brings its own. Chai's message abbreviates the values, and leaves them to the reporter. */
function difference(error) {
  if (typeof error?.diff === "string" && error.diff.includes("\n")) return error.diff;
  if (!error?.showDiff || typeof error.actual !== "object") return "";
  return `expected: ${inspect(error.expected, WHOLE)}\nactual: ${inspect(error.actual, WHOLE)}`;
}

function raised(error, phase = "call") {
  return {
    ...alone(error),
    phase,
    values: digest(error),
    causes: causesOf(error).map(alone),
    difference: difference(error).slice(0, LONGEST_MESSAGE),
  };
}

/** Errors that belong to no test go to the last one that ran, or else show that none could. */
function finish(tests, strays, number) {
  const last = tests.findLast((test) => test.outcome !== "skipped");
  last?.errors.push(...strays.map((error) => raised(error, "teardown")));
  for (const test of tests) write("ran", test, number);
  if (!last && strays.length) {
    const { type, message } = alone(strays[0]);
    write("uncollected", { skipped: false, text: `${type}: ${message}` }, number);
  }
  write("finished", {}, number);
}

module.exports = { beat, files, finish, raised, tools, write };
