"""The command line: arguments in, events drawn on a terminal."""

from paredown.cli.commands import main

__all__ = ["main"]
