"""`paredown file`: reduces what a command or a test reads, or a script."""
