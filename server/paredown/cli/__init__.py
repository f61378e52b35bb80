"""The command line: arguments in, events drawn on a terminal."""

import sys


def main() -> None:
    try:
        from paredown.cli.app import run  # long enough for a Ctrl-C

        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(130)
