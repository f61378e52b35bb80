"""One package for each test framework: find its tests, run one, read what happened."""
