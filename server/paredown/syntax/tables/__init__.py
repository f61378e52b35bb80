"""One table for each language. Node names are those of the grammars in the pinned pack."""
