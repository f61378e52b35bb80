"""Python, with pytest and unittest. `language.py` has its table, and the rest its hooks."""
