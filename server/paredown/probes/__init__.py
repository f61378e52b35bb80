"""Code that runs inside the user's process, with nothing but that language's standard library."""

from pathlib import Path

PROBES = Path(__file__).parent
