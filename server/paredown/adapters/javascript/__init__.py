"""Jest, Vitest and node:test."""
