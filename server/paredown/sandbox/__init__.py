"""Private copies of the project, and supervised processes."""
