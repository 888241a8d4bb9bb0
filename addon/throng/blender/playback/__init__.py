"""Baked frames as Geometry Nodes instances, or as keyframed objects."""
