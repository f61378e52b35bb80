"""Drives the search and the gate: speculation, cache, budgets and confirmation."""
