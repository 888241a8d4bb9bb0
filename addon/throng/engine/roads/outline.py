"""The ground that a junction covers."""

from collections.abc import Iterable

import numpy as np
import shapely

from . import polyline
from .trim import KERB_ROOM, Space


def ribbon(points: np.ndarray, half_width: float) -> shapely.Polygon:
    """The ground under an evenly sampled line, cut square at its ends."""
    ahead = polyline.tangents(points)
    inner = points[1:-1][polyline.essential(points)[1:-1]]
    line = np.vstack([points[0], points[0] + ahead[0] * 0.05, inner, points[-1] - ahead[-1] * 0.05, points[-1]])
    return shapely.LineString(line[:, :2]).buffer(half_width, quad_segs=4, cap_style="flat")


def rounded(shapes: Iterable[shapely.Polygon], radius: float) -> shapely.Polygon:
    """The shapes as one, with the corners between them filled to this radius."""
    return shapely.union_all(list(shapes)).buffer(radius, quad_segs=6).buffer(-radius, quad_segs=6)


def outline(space: Space) -> shapely.Polygon:
    return rounded((ribbon(link.points, link.section.half_width) for link, *_ in space.pieces), KERB_ROOM)
