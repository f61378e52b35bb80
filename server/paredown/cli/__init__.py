"""The command line: arguments in, events drawn on a terminal."""

from paredown.cli.app import main

__all__ = ["main"]
