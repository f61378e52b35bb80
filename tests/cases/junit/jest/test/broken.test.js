
require("./missing");
it("adds", () => {});
