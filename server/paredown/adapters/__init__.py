"""How each test runner is found, started and read."""
