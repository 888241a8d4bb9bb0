"""The inside of a mesh, as upright columns."""

import numpy as np

from ..ragged import firsts_of
from ..raster import crossings

_COLUMNS = 1 << 16
_OFF_CENTRE = np.array([0.4871, 0.5213])  # So that no column runs down an edge of a regular mesh.


def columns_inside(corners: np.ndarray) -> tuple[np.ndarray, float]:
    """From triangles' corners as in a Shape: the same for each column's middle line, and the columns' width.

    Solids may overlap, and their faces may look in or out. A column that passes through a hole is left out.
    """
    low, high = corners[..., :2].min(axis=(0, 1)), corners[..., :2].max(axis=(0, 1))
    width = max(float(np.sqrt(np.prod(high - low) / _COLUMNS)), float((high - low).max()) / _COLUMNS * 8)
    if not width:
        return np.zeros((0, 2, 7)), 0.0
    flat = (corners[..., :2] - low) / width - _OFF_CENTRE
    points, facings, hits = (np.concatenate(parts) for parts in zip(*crossings(flat, corners), strict=True))
    numbers = points[:, 0] * _COLUMNS + points[:, 1]
    order = np.lexsort((facings, hits[:, 2], numbers))
    _, column, counts = np.unique(numbers[order], return_inverse=True, return_counts=True)
    facings, hits = facings[order], hits[order]
    firsts = firsts_of(counts)[column]
    winding = np.cumsum(facings)
    winding -= (winding - facings)[firsts]
    consistent, closed = (np.bincount(column, facings) == 0)[column], (counts % 2 == 0)[column]
    odd = (np.arange(len(hits)) - firsts) % 2 == 0
    bottoms = np.flatnonzero(np.where(consistent, winding != 0, closed & odd))
    hits[:, 3:6] = 0
    return np.stack([hits[bottoms], hits[bottoms + 1]], axis=1), width
