"""Stock, for people."""


def table(shelves):
    return "\n".join(f"{name}: {shelf.count}" for name, shelf in shelves.items())
