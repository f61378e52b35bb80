"""Runs plans on a Dask cluster."""
