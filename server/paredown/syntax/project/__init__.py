"""What can be cut from a whole project: folders, files, manifest entries and source."""
