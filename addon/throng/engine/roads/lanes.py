"""Open road to lanes."""

from dataclasses import dataclass

import numpy as np

from . import polyline
from .links import Link


@dataclass(frozen=True)
class Lane:
    points: np.ndarray
    speed_limit: float
    width: float


@dataclass(frozen=True)
class Carriageway:
    """One direction of a piece of open road."""

    piece: int
    link: Link  # Pointing the way that traffic goes.
    lanes: range  # From the kerb.


def lay_lanes(pieces: list[Link], kerb: int) -> tuple[list[Lane], list[Carriageway]]:
    """`kerb` is 1 where traffic keeps left, and -1 where it keeps right."""
    lanes: list[Lane] = []
    carriageways = []
    for index, piece in enumerate(pieces):
        for link in (piece, piece.reversed()):
            section = link.section
            if section.lanes:
                carriageways.append(Carriageway(index, link, range(len(lanes), len(lanes) + section.lanes)))
            for lane in range(section.lanes):
                points = polyline.even(polyline.offset(link.points, kerb * section.toward_kerb(lane)))
                lanes.append(Lane(points, section.speed_limit, section.lane_width))
    return lanes, carriageways
