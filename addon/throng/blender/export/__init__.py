"""Exporting agents to other programs."""
