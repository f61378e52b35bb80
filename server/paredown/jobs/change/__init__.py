"""The job that finds which part of a change makes a test or a command fail."""
