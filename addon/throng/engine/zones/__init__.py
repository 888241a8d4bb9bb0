"""Waiting zones: where they lie and what their cells are. Traffic and crowds each use them in their own way."""
