"""Junction settings, and the markers that control junctions."""
