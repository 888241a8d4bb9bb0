"""Which segments and columns an edit has left as they were."""

from difflib import SequenceMatcher

import numpy as np
from numpy.lib.recfunctions import repack_fields

from .layout import HOPS
from .primitives import Primitives

_OF_RINGS = ["curve", "end", "ways", "sides", "ups", "radius0", "radius1", "steps", "rows", "before", "after"]


def old_numbers(old: Primitives, new: Primitives) -> np.ndarray:
    """For each new segment and then each column, its number among the old ones, or -1. They stay in order."""
    keys = _keys(new)
    numbers = np.full(len(keys), -1)
    for was, now, count in SequenceMatcher(None, _keys(old), keys, autojunk=False).get_matching_blocks():
        numbers[now : now + count] = np.arange(was, was + count)
    return numbers


def _keys(primitives: Primitives) -> list[bytes]:
    """A segment's has the rings of all the others whose relief it can read, but not where any of them is in a table."""
    segments, own = primitives.segments, primitives.segments.copy()
    own["first_row"], own["before"], own["after"] = 0, own["before"] != 0, own["after"] != 0
    read = [np.arange(len(own))]
    for _ in range(HOPS):
        read = [read[0] + segments["before"][read[0]], *read, read[-1] + segments["after"][read[-1]]]
    rings = repack_fields(own[_OF_RINGS])[np.column_stack(read)]
    keys = [row.tobytes() + near.tobytes() for row, near in zip(own, rings, strict=True)]
    return keys + [row.tobytes() for row in primitives.columns]
