"""Zones in Blender. They are stored on their roads."""
