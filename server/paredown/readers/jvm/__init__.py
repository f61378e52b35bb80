"""Reads what a run of JUnit leaves."""
