"""Corpora: import, sentence cutting, splits and PPG-DTW annotation."""
