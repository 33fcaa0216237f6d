"""The metrics of the paper, and their tables."""
