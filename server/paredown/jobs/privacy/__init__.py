"""What must stay out of a result: which values are secrets, and which files are private."""
