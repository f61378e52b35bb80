"""Python: its table, and the analyses that a table cannot express."""
