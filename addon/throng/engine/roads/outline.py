"""The ground that junctions cover."""

from collections.abc import Sequence

import numpy as np
import shapely

from .. import planar
from .lines import Lines
from .link import Link
from .polyline import band
from .trim import Space


def outlines(spaces: Sequence[Space], margins: np.ndarray | float, wider: float = 0.0) -> np.ndarray:
    """Each space's roads as one shape, with the corners between them filled to its radius, or `wider`.

    `margins` widens each piece of road on its left and on its right.
    """
    links = [piece.link for space in spaces for piece in space.pieces]
    reaches = np.array([(link.section.half_width,) * 2 for link in links]) + margins
    owners = np.repeat(np.arange(len(spaces)), [len(space.pieces) for space in spaces])
    radius = np.array([space.corner for space in spaces]) + wider
    grown = planar.buffer(shapely.geometrycollections(_ribbons(links, reaches), indices=owners), radius, quad_segs=5)
    return planar.buffer(grown, -radius, quad_segs=5)


def _ribbons(links: list[Link], reaches: np.ndarray) -> np.ndarray:
    """The ground between two distances from each link, cut square at its ends."""
    lines, keep = Lines.of([link.points for link in links]), np.concatenate([link.essential for link in links])
    lines, across = lines.only(keep), np.concatenate([link.left for link in links])[keep]
    left, right = (lines.points + across * lines.each(side)[:, None] for side in (reaches[:, 0], -reaches[:, 1]))
    owners = lines.each(np.arange(len(links)))
    owners = np.concatenate([owners, owners[::-1]])
    order = np.argsort(owners, kind="stable")
    shapes = shapely.polygons(shapely.linearrings(np.vstack([left, right[::-1]])[order, :2], indices=owners[order]))
    for index in np.flatnonzero(~shapely.is_valid(shapes)):  # It folds over in a tight bend.
        here = np.arange(lines.first[index], lines.last[index])
        quads = band(left, right, here)[:, (0, 3, 2, 1)]
        shapes[index] = planar.union_all(shapely.convex_hull(shapely.linestrings(quads[..., :2])))
    return shapes
