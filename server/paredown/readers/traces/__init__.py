"""Pure readers of what programs print when they fail.

Each module has `read(text, site) -> Failure | None`, for text that has been through `plain`.
"""

from paredown.readers.traces.site import Site, plain

__all__ = ["Site", "plain"]
