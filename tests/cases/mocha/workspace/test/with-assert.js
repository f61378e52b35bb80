global.assert = require("node:assert/strict");
