"""Which code of a whole project ran, and which of it must stay."""
