"""Any command, judged by its exit status and by what it prints."""
