"""Differences between versions, in parts that can be undone one by one."""
