"""Usage: check.py PARSER.py FILE"""

import sys
from pathlib import Path
from runpy import run_path

settings = run_path(sys.argv[1])["parse"](Path(sys.argv[2]).read_text())
assert settings.get("retries") == "3", f"retries is {settings.get('retries')!r}"
