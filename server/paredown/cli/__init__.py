"""The command line: arguments in, events drawn on a terminal."""

import gc
import sys

from paredown.jobs.spawning import spawn_ahead


def main() -> None:
    try:
        if sys.argv[2:] and "--help" not in sys.argv and sys.argv[1] != "lsp":
            spawn_ahead()
        gc.disable()  # imports leave no garbage
        from paredown.cli.app import run  # long enough for a Ctrl-C

        gc.freeze()  # or each collection on the way out would visit every module
        gc.enable()
        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(130)
