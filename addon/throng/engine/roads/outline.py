"""The ground that a junction covers."""

from collections.abc import Iterable

import numpy as np
import shapely

from .link import Link
from .trim import KERB_ROOM, Space


def ribbon(link: Link, left: float, right: float) -> shapely.Polygon:
    """The ground between two distances from a link, cut square at its ends."""
    points, across = link.sparse
    sides = points + across * left, points - across * right
    if (shape := shapely.polygons(np.vstack([sides[0], sides[1][::-1]])[:, :2])).is_valid:
        return shape
    quads = np.stack(
        [sides[0][:-1], sides[0][1:], sides[1][1:], sides[1][:-1]], axis=1
    )  # It folds over in a tight bend.
    return shapely.union_all(shapely.convex_hull(shapely.linestrings(quads[..., :2])))


def rounded(shapes: Iterable[shapely.Polygon], radius: float) -> shapely.Polygon:
    """The shapes as one, with the corners between them filled to this radius."""
    grown = shapely.buffer(shapely.geometrycollections(list(shapes)), radius, quad_segs=5)
    return shapely.buffer(grown, -radius, quad_segs=5)


def outline(space: Space) -> shapely.Polygon:
    return rounded(
        (ribbon(link, link.section.half_width, link.section.half_width) for link, *_ in space.pieces), KERB_ROOM
    )
