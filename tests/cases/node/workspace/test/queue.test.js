import assert from "node:assert/strict";
import { describe, it, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue, backoff } from "../queue.js";

describe("a queue", () => {
  it("is empty at first", () => {
    assert.equal(new Queue().pop(), undefined);
  });

  it('pops the "most urgent" job', () => {
    const spare = new Queue();
    spare.push("backup");
    assert.equal(spare.pop(), "backup");
    const queue = new Queue();
    queue.push("mail", 9);
    queue.push("alarm", 10);
    assert.equal(queue.pop(), "alarm");
  });
});

test("draining", async (t) => {
  await t.test("can wait", async () => {
    await sleep(1);
  });

  await t.test("gives each result", async () => {
    const queue = new Queue();
    queue.push("mail");
    queue.push("print");
    assert.equal(backoff(0), 1);
    const results = await queue.drain((name) => name.length);
    assert.deepEqual(results, [4, 5]);
  });
});

for (const [attempt, seconds] of [
  [0, 1],
  [2, 4],
  [3, 8],
  [40, 60],
]) {
  test(`attempt ${attempt} waits ${seconds} s`, () => {
    assert.ok(backoff(attempt) > 0);
    assert.equal(backoff(attempt), seconds);
  });
}
