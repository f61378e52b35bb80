import { before, describe, it, test } from "node:test";
import "./missing.mjs";
it("adds", () => {});
