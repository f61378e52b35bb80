"""The entries of manifests, and which of them the remaining code needs."""
