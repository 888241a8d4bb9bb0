"""Roads to lanes, junctions, turns, conflicts and a surface."""
