"""Runs candidates on the workers of a dask.distributed cluster."""
