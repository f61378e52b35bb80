import { before, describe, it, test } from "node:test";
describe("cart", () => {
  it("adds", () => { throw new Error("cart"); });
  describe("when empty", () => {
    it("adds", () => {});
    it("sums up", () => { throw new Error("sum"); });
  });
  for (const n of [1, 2]) it(`holds ${n} (of 2)`, () => { if (n > 1) throw new Error("two"); });
  it.skip("later", () => {});
  it.todo("one day");
});
it("adds", () => {});
it("rounds", () => { throw new Error("round"); });
test("unfinished", { todo: true }, () => { throw new Error("todo"); });
test("outer", async (t) => {
  await t.test("adds", () => { throw new Error("inner"); });
  await t.test("fine", () => {});
});
test("parent", async (t) => {
  await t.test("fine", () => {});
  throw new Error("itself");
});
test('says "a" & <b>', () => { throw new Error("quote"); });
