"""The values that all the other packages share."""
