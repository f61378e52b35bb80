// Keeps Vitest and its compiled modules, as watch mode does.
import { mkdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import serve from "./serve.cjs";

const [folder, ...words] = process.argv.slice(2);
const { PAREDOWN_TEST_FILE: file, PAREDOWN_WORKSPACE, TMPDIR } = process.env;
const fromVitest = createRequire(join(realpathSync(folder), "package.json"));
const { exports: entries, version } = fromVitest("./package.json");
const entry = entries["./node"].import ?? entries["./node"].default;
const api = await import(pathToFileURL(fromVitest.resolve(entry.default ?? entry)));
const { options } = api.parseCLI(["vitest", ...words]);
Object.assign(process.env, { TEST: "true", VITEST: "true" });
process.env.NODE_ENV ??= "test";

/** Its own temporary files must outlast a run, which the tests' do not. */
async function create() {
  process.env.TMPDIR = join(PAREDOWN_WORKSPACE, "cache");
  mkdirSync(process.env.TMPDIR, { recursive: true });
  const created = await api.createVitest("test", { ...options, watch: false });
  await (created.standalone?.() ?? created.init());
  process.env.TMPDIR = TMPDIR;
  return created;
}

let vitest;

async function rerun(pattern) {
  vitest ??= await create();
  vitest.invalidateFile(file);
  vitest.state.filesMap.clear();
  vitest.setGlobalTestNamePattern(new RegExp(pattern));
  await vitest.runTestSpecifications(vitest.getModuleSpecifications(file));
}

/** Before version 3 there is no interface for running again. */
async function runAnew(pattern) {
  await api.startVitest("test", [file], { ...options, watch: false, testNamePattern: pattern });
}

serve(async (pattern) => {
  process.exitCode = 0;
  await (parseInt(version) < 3 ? runAnew : rerun)(pattern);
  return { passed: !process.exitCode };
});
