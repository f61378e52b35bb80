"""What can be cut from a whole project: folders, files, tests and source."""
