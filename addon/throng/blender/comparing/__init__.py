"""Comparing two scenes."""
