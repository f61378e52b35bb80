"""Sets the engine up for a request, in a process of its own that speaks in events."""
