"""unittest, and Django's runner on top of it, for projects without pytest."""
