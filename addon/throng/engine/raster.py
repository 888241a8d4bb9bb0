"""Where triangles cross the upright lines through a grid's points."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .ragged import ragged_ranges

_BATCH = 1 << 20  # Pairs of a triangle and a point.
_STRIP = 64  # Points along X that one triangle is tried at in a batch, so that a large one is split up.


class Crossings(NamedTuple):
    points: np.ndarray  # (count, 2) whole coordinates.
    facings: np.ndarray  # 1 where the triangle is anticlockwise, and otherwise -1.
    values: np.ndarray


def crossings(flat: np.ndarray, values: np.ndarray) -> Iterator[Crossings]:
    """From (count, 3, 2) corners, and (count, 3, n) values that blend between them. A point on an edge counts."""
    first, last = np.ceil(flat.min(axis=1)).astype(int), np.floor(flat.max(axis=1)).astype(int)
    triangles, strips = ragged_ranges((last[:, 0] - first[:, 0]) // _STRIP + 1)
    first = first[triangles] + strips[:, None] * (_STRIP, 0)
    sizes = np.minimum(last[triangles] - first + 1, (_STRIP, np.iinfo(int).max))
    counts = sizes.prod(axis=1)
    for batch in np.split(np.arange(len(counts)), np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1):
        own, within = ragged_ranges(counts[batch])
        own = batch[own]
        points = first[own] + np.column_stack(np.divmod(within, sizes[own, 1]))
        x, y = (flat[triangles[own], :, axis].T - points[:, axis] for axis in (0, 1))
        areas = np.array([x[b] * y[c] - y[b] * x[c] for b, c in ((1, 2), (2, 0), (0, 1))])
        totals = areas.sum(axis=0)
        inside = ((areas >= 0).all(axis=0) | (areas <= 0).all(axis=0)) & (totals != 0)
        shares = (areas[:, inside] / totals[inside]).T
        blended = (values[triangles[own[inside]]] * shares[..., None]).sum(axis=1)
        yield Crossings(points[inside], np.sign(totals[inside]).astype(int), blended)
