const { execSync } = require("node:child_process");

// Cases may run side by side.
const port = Number((process.env.PORT ??= 20000 + (process.pid % 10000)));
const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();

module.exports = {
  testDir: "e2e",
  retries: 2,
  expect: { timeout: 2000 },
  use: { actionTimeout: 3000, launchOptions: { executablePath } },
  webServer: { command: "node server.js", port },
};
