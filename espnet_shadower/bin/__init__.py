"""One thin entry point a command."""
