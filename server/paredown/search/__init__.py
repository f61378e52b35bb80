"""Which candidate to try next. Pure and deterministic: no I/O and no clock."""
