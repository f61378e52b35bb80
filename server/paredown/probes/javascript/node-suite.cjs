// Runs each file of a suite in a process of its own, as `node --test` does, but one at a time.
const { spawnSync } = require("node:child_process");
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { beat, files, write } = require("./report.cjs");

const LONGEST_ERROR = 4000;

for (const [number, file] of files.entries()) {
  beat();
  const { status, stderr } = spawnSync(
    process.execPath,
    [...process.execArgv, ...process.argv.slice(2), file],
    {
      env: { ...process.env, PAREDOWN_TEST_FILE: file },
      stdio: ["ignore", "inherit", "pipe"],
      maxBuffer: Infinity,
    },
  );
  const record = join(process.env.PAREDOWN_OUTPUT, `record-${number}`);
  const hasRun = existsSync(record) && readFileSync(record, "utf8").includes('"record":"ran"');
  if (status !== 0 && !hasRun) {
    write("uncollected", { skipped: false, text: String(stderr).slice(-LONGEST_ERROR) }, number);
  }
  write("finished", {}, number);
  if (status !== 0) process.exitCode = 1;
}
