"""Where each track passes over a crossing."""

from collections import defaultdict

import numpy as np
import shapely

from ..compute.layout import quantise
from ..ragged import ranks
from ..roads.crossings import STRIDE, swept_bodies
from ..roads.lines import Lines
from ..roads.polyline import rectangles
from ..roads.tracks import Tracks
from ..shape_tree import ShapeTree
from .layout import SPAN

_LEVEL = 2.5


def find_spans(
    tracks: Tracks, lanes: int, turns: int, crossings: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The spans in the order of their tracks, and each track's first."""
    counts = tracks.tracks["steps"] + 1
    points = tracks.points[np.repeat(tracks.tracks["first"], counts) + ranks(counts)]
    lines = Lines(np.column_stack([points[axis] for axis in "xyz"]).astype(float), counts)
    middle, axis = (np.column_stack([crossings[x], crossings[y]]) for x, y in (("x", "y"), ("dx", "dy")))
    crosswise = axis[:, ::-1] * (-1, 1) * crossings["half_width"][:, None]
    tree = ShapeTree(shapely.polygons(rectangles(middle, axis * crossings["half_length"][:, None], crosswise)))
    near = np.unique(tree.query(lines.boxes(np.full(len(counts), sizes["length"][-1])))[0])
    own = Lines.of(list(map(lines.split().__getitem__, near)))
    bodies, through = swept_bodies(own, sizes), set(map(tuple, tree.query(own.shapes(), "intersects").T.tolist()))
    body, crossing = tree.query(shapely.polygons(bodies.corners[..., :2]), "intersects")
    level = np.abs(bodies.corners[body, :, 2].mean(axis=1) - crossings["z"][crossing]) < _LEVEL
    touching = defaultdict(list)
    for one, number in zip(body[level].tolist(), crossing[level].tolist(), strict=True):
        touching[int(bodies.track[one]), number].append(one)

    rows = []
    for (index, number), found in sorted(touching.items()):
        track, clear = near[index], bodies.tail[max(found)] + STRIDE
        # A lane stops short of its junction's crossing, and counts only if it runs through one.
        if track >= lanes or (index, number) in through:
            clear = min(clear, own.lengths[index]) if lanes <= track < lanes + turns else clear
            rows.append((track, (number, max(bodies.nose[min(found)] - STRIDE, 0), quantise(clear))))
    firsts = np.searchsorted([track for track, _ in rows], np.arange(len(counts) + 1))
    return np.array([span for _, span in rows], SPAN.dtype), firsts.astype(np.int32)
