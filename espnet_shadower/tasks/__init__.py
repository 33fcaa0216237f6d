"""Training on the ESPnet trainer."""
