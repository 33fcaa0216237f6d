"""Conversion networks, and the ESPnet model that wraps them."""
