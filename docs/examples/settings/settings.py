"""Reads `key=value` lines. The last assignment should win, but a refactoring lets the first."""


def parse(text):
    settings = {}
    for line in text.splitlines():
        if line and not line.startswith("#"):
            key, value = line.split("=", 1)
            settings.setdefault(key, value)
    return settings
