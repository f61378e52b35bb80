import { beforeAll, describe, it } from "vitest";
import "./missing.js";
it("adds", () => {});
