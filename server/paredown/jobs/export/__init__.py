"""The job that reduces a whole project to a reproducer that stands alone."""
