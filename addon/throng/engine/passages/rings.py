"""Where the rows of the relief table lie: in rings along the route, on frames that do not twist about it."""

import numpy as np

from ..compute.layout import as_vecs
from .layout import ANGLES, RING, ROW_STEP
from .route import norm, unit
from .settings import BOX, Passage

_MOST_LEAN = 0.5  # Of a ring from its segment's chord, in radians. At a sharper kink the noise is read instead.
# The fewest entries that hold a wave's shape. The table is only linear along the wall.
_ROUND_A_WAVE, _ALONG_A_WAVE = 2.5, 5


def lay_rings(rows: np.ndarray, ways: np.ndarray, axes: np.ndarray, radii: np.ndarray, passage: Passage) -> None:
    """Fills in a passage's segments, from its direction and radius at each node and their chords' directions.

    Each segment carries its frame along with no rotation, and then turns it by under half a column, so that its columns
    meet those of the next node. A node's columns depend on its own direction alone, so an edit moves no far ring.
    """
    sides = unit(np.where(np.abs(ways[:, 2:]) < 0.99, np.cross((0, 0, 1), ways), np.cross((1, 0, 0), ways)))
    ups, halfway = np.cross(ways, sides), unit(ways[:-1] + ways[1:])
    carried = sides[:-1] - 2 * _along(sides[:-1], halfway)[:, None] * halfway
    cosines, sines = RING
    shifts = (np.outer(_along(carried, sides[1:]), cosines) + np.outer(_along(carried, ups[1:]), sines)).argmax(axis=1)
    ends = sides[1:] * cosines[shifts, None] + ups[1:] * sines[shifts, None]
    rows["ways"], rows["sides"], rows["ups"] = (
        as_vecs(np.stack(pair, axis=1))
        for pair in ((ways[:-1], ways[1:]), (sides[:-1], ends), (ups[:-1], np.cross(ways[1:], ends)))
    )
    tabled = (np.maximum(norm(ways[:-1] - axes), norm(ways[1:] - axes)) < _MOST_LEAN) & (rows["relief"] > 0)
    tabled &= _fine_enough(passage, widest := np.maximum(radii[:-1], radii[1:]))
    numbers = np.arange(len(rows))
    for name, step in (("before", -1), ("after", 1)):
        other = (numbers + step) % len(rows)
        rows[name] = (other - numbers) * (tabled & tabled[other] & (passage.closed | (other - numbers == step)))
    # They are no further apart round the outside of a bend.
    outside = rows["length"] + norm(np.diff(ways, axis=0)) * widest
    rows["steps"] = np.rint(outside / ROW_STEP).clip(1) * tabled
    rows["rows"] = (rows["steps"] + ((rows["after"] != 1) | (shifts != 0))) * tabled


def _fine_enough(passage: Passage, radii: np.ndarray) -> np.ndarray:
    """Whether rings can hold its shortest waves. Their entries are furthest apart in a corner or under a high roof."""
    wave = min(
        (own for own, weight in zip(passage.wavelengths, passage.weights, strict=True) if weight), default=np.inf
    )
    tall = max(passage.height, 1)
    steps = radii * (2 * np.pi / ANGLES) * tall * np.sqrt(tall) * (2 if passage.profile == BOX else 1)
    return np.maximum(steps * _ROUND_A_WAVE, ROW_STEP * _ALONG_A_WAVE) <= wave


def _along(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(axis=1)
