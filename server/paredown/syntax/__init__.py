"""Parses files, and turns edits into patches that leave them well-formed."""
