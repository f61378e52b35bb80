"""unittest, for projects without pytest."""
