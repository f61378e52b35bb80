"""Runs plans, here or on a cluster."""
