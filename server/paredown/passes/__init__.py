"""Lists the edits that are worth a run, and applies those that the guards allow."""
