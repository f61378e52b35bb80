"""Pure readers, from what a runner leaves behind to a record of the run."""
