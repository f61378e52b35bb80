"""The result folder and its report."""
