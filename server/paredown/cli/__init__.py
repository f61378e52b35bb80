"""The command line: arguments in, events drawn on a terminal."""

import sys

from paredown.jobs.spawning import spawn_ahead


def main() -> None:
    try:
        if sys.argv[2:] and "--help" not in sys.argv and sys.argv[1] != "lsp":
            spawn_ahead()
        from paredown.cli.app import run  # long enough for a Ctrl-C

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(130)
