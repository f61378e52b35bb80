from stock.report import table
from stock.shelf import Shelf

__all__ = ["Shelf", "table"]
