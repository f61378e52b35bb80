import { before, describe, it, test } from "node:test";
describe("till", () => { it("adds", () => {}); });
it("rounds", () => {});
describe("drawer", () => { before(() => { throw new Error("hook"); }); it("opens", () => {}); });
