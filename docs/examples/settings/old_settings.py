"""settings.py as it was before the refactoring."""


def parse(text):
    settings = {}
    for line in text.splitlines():
        if line and not line.startswith("#"):
            key, value = line.split("=", 1)
            settings[key] = value
    return settings
