"""Outcomes in, verdicts out. Pure."""
