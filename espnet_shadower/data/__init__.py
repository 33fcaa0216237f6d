"""File formats: each is read and written here alone."""
