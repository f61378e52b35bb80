"""Source text in, edits out: parsing, names, slices and static guards."""
