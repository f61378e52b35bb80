import { beforeAll, describe, it } from "vitest";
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
let tries = 0;
it("flaky", { retry: 2 }, () => { if (!tries++) throw new Error("once"); });
it("a > b", () => { Promise.reject(new Error("stray")); });
