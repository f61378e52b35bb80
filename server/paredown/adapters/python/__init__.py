"""pytest, unittest and Django."""
