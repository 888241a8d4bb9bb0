"""Overlays of passages' floors and headroom."""

import contextlib
from collections.abc import Iterator

import numpy as np

from ...engine.errors import ThrongError
from ...engine.passages.route import floor_of, nodes_of, unit
from ...engine.passages.settings import Passage
from ...engine.problems import grades_of
from ..viewport.paint import BLUE, Paint
from .streets import by_grade


def _floors(passages: list[Passage]) -> Iterator[tuple[Passage, np.ndarray]]:
    for passage in passages:
        with contextlib.suppress(ThrongError):  # The list of problems has it.
            yield passage, floor_of(passage, nodes_of(passage))


def grades(passages: list[Passage]) -> Paint:
    paint = Paint()
    for passage, floor in _floors(passages):
        paint.bars(floor[:-1], floor[1:], 2 * passage.capsule_radius, by_grade(grades_of(floor) / passage.max_grade))
    return paint


def clearance(passages: list[Passage]) -> Paint:
    """The outline of the capsule's path, at each node."""
    paint, angles = Paint(), (np.arange(16) + 0.5) * np.pi / 8
    for own, floor in _floors(passages):
        aside = own.capsule_radius * np.cos(angles) + own.capsule_play * np.sign(np.cos(angles))
        up = own.capsule_radius * (1 + np.sin(angles)) + 2 * own.capsule_half * (angles < np.pi)
        left = unit(np.cross((0, 0, 1), np.gradient(floor, axis=0)))
        paint.loops(floor[:, None] + left[:, None] * aside[:, None] + np.outer(up, (0, 0, 1)), BLUE)
    return paint
