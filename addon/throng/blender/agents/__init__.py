"""Fixing one agent of a bake, with no new bake."""
