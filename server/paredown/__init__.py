"""paredown. Only the names in `__all__` are public."""

from paredown.api import ddmin, minimize_test, nearest_passing, reduce_rows, reduce_text
from paredown.core.errors import ParedownError

__all__ = [
    "ParedownError",
    "ddmin",
    "minimize_test",
    "nearest_passing",
    "reduce_rows",
    "reduce_text",
]
__version__ = "0.1.0"
