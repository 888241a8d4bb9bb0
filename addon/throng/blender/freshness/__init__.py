"""Whether a bake is still what its scene would give."""
