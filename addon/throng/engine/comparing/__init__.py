"""Comparing two designs on the same seeds."""
