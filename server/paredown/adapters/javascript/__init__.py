"""Jest, Vitest, node:test, Mocha and Playwright Test."""
