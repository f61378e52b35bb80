// The server's end of runners/served.py.
const { readFileSync, writeSync } = require("node:fs");
const { Socket } = require("node:net");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { getHeapStatistics } = require("node:v8");

const [requests, replies] = process.env.PAREDOWN_PIPES.split(" ").map(Number);
delete process.env.PAREDOWN_PIPES;
const ORDER = join(process.env.PAREDOWN_WORKSPACE, "order.json");
const LARGEST_HEAP = 2 ** 29;

/** `run(pattern)` gives `{passed, spent}`. */
module.exports = async function serve(run) {
  const input = new Socket({ fd: requests, readable: true, writable: false });
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  try {
    while (!(await lines.next()).done) {
      const { passed, spent } = await run(JSON.parse(readFileSync(ORDER, "utf8")));
      const bloated = getHeapStatistics().used_heap_size > LARGEST_HEAP;
      writeSync(replies, `${passed ? 0 : 1} ${spent || bloated ? "spent" : ""}\n`);
    }
  } catch (error) {
    console.error(error);
  }
  process.exit(1);
};
