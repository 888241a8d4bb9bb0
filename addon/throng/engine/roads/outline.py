"""The ground that a junction covers."""

import numpy as np
import shapely

from . import polyline
from .links import Link

KERB_RADIUS = 5.0


def ribbon(points: np.ndarray, half_width: float) -> shapely.Polygon:
    """The ground under an evenly sampled line, cut square at its ends."""
    ahead = polyline.tangents(points)
    line = np.vstack([points[0], points[0] + ahead[0] * 0.05, points[1:-1], points[-1] - ahead[-1] * 0.05, points[-1]])
    return shapely.LineString(line[:, :2]).simplify(0.0).buffer(half_width, quad_segs=4, cap_style="flat")


def outline(pieces: list[Link]) -> shapely.Polygon:
    """The pieces' carriageways as one shape, with rounded kerbs between them."""
    paved = shapely.union_all([ribbon(piece.points, piece.section.half_width) for piece in pieces])
    return paved.buffer(KERB_RADIUS, quad_segs=6).buffer(-KERB_RADIUS, quad_segs=6)
