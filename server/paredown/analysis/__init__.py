"""Names, effects, the slice and what must stay, for all languages alike."""
