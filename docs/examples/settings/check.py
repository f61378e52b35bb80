"""Usage: check.py PARSER FILE"""

import sys
from importlib import import_module
from pathlib import Path

settings = import_module(sys.argv[1]).parse(Path(sys.argv[2]).read_text())
assert settings.get("retries") == "3", f"retries is {settings.get('retries')!r}"
