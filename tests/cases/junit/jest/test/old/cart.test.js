
describe("till", () => { it("adds", () => {}); });
it("rounds", () => {});
describe("drawer", () => { beforeAll(() => { throw new Error("hook"); }); it("opens", () => {}); });
