"""What zones do to the road: their paint, and the recesses that they cut in the kerb."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..mesh import Mesh
from ..roads.link import Link
from ..roads.network import Network
from ..shapes import box
from ..zones.hooks import box_of
from ..zones.placing import BERTH_WIDTH, FEEDER_SIDE, Placed
from ..zones.zone import KERBSIDE, REFUGE, SCOOTER_BOX, TWO_STAGE
from .bands import LINE, ZEBRA_BAR

KERB = 0.12
_HALF_ROOM = {"scooter": 0.55, "car": 1.15, "van": 1.25, "bus": BERTH_WIDTH / 2}


class Recess(NamedTuple):
    side: int  # 1 at the link's own kerb, -1 at the other.
    start: float
    end: float
    taper: float
    depth: float


def recesses(network: Network, zones: list[Placed]) -> dict[Link, tuple[Recess, ...]]:
    found, forward = defaultdict[Link, tuple[Recess, ...]](tuple), set(network.open)
    for own in zones:
        link = own.way.link
        for side, start, end, taper, depth in _recesses(own, network.kerb):
            start, end = (at * link.length / own.lane.length for at in (start, end))
            if depth > 0.05 and link in forward:
                found[link] += (Recess(side, start, end, taper, depth),)
            elif depth > 0.05:
                found[link.reversed] += (Recess(-side, link.length - end, link.length - start, taper, depth),)
    return found


def recess_depths(link: Link, recesses: tuple[Recess, ...]) -> np.ndarray:
    """At each point of the link: in row 1 at its kerb, and in row -1 at the other."""
    along, depths = np.linspace(0, link.length, len(link.points)), np.zeros((3, len(link.points)))
    for side, start, end, taper, depth in recesses:
        depths[side] = np.maximum(depths[side], depth * np.minimum(np.minimum(along - start, end - along) / taper, 1))
    return depths


def _recesses(own: Placed, kerb: int) -> list[Recess]:
    if own.zone.is_for_people or own.zone.kind == TWO_STAGE:
        return []
    if own.zone.kind == SCOOTER_BOX:
        depth = FEEDER_SIDE + _HALF_ROOM["scooter"] - own.to_kerb(1)
        return [Recess(1, own.feeder_start, own.start + 6, 3.0, depth)] if own.feeder_start < own.start else []
    half = max(_HALF_ROOM[user] for user in own.zone.users)
    taper = max(1.0, min(own.cells[:, 0].min() - own.start, own.end - own.cells[:, 0].max()) * 0.45)
    depths = ((side * kerb * own.cells[:, 1]).max() + half - own.to_kerb(side) for side in (1, -1))
    return [Recess(side, own.start, own.end, taper, float(depth)) for side, depth in zip((1, -1), depths, strict=True)]


def mark_zone(own: Placed, kerb: int) -> Mesh:
    mesh, zone = Mesh(), own.zone
    if zone.kind == TWO_STAGE:
        own = box_of(own, kerb)
    along, left = own.cells.T
    if zone.is_for_people:
        half = zone.column_spacing / 2 + 0.1
        low, high, height = left.min() - half, left.max() + half, KERB + 0.006
        _patch(mesh, own, own.start, own.end, low, high, height, "Waiting Area")
        if zone.kind == REFUGE:
            _refuge(mesh, own, float(left.mean()), kerb)
        elif zone.kind == KERBSIDE:
            _outline(mesh, own, own.start, own.end, low, high, height + 0.003)
    elif own.is_box:
        half = own.lane.width / 2 - LINE / 2
        _patch(mesh, own, own.start, own.end, -half - LINE / 2, half + LINE / 2, -0.008, "Scooter Box")
        _outline(mesh, own, own.start, own.end, -half, half, 0.002)
        _patch(mesh, own, own.start - 0.3, own.start, -half, half, 0.002, "Paint")
        if zone.kind == SCOOTER_BOX and own.index == 0 and own.feeder_start < own.start:
            right, left_edge = sorted(kerb * (FEEDER_SIDE + reach) for reach in (-0.45, 0.45))
            _patch(mesh, own, own.feeder_start + 3, own.start, right, left_edge, -0.008, "Scooter Box")
    else:
        half = max(_HALF_ROOM[user] for user in zone.users) - LINE
        ends = along.min() - zone.row_spacing / 2, along.max() + zone.row_spacing / 2
        _outline(mesh, own, *ends, left.min() - half, left.max() + half, 0.002)
        if "bus" in zone.users:
            for at in np.unique(along)[1:] - zone.row_spacing / 2:
                _patch(mesh, own, at - LINE, at + LINE, left.min() - half, left.max() + half, 0.003, "Paint")
            _stop_sign(mesh, own, ends[1], kerb * max(own.to_kerb(1), (kerb * left).max() + half + LINE) + kerb * 0.4)
    return mesh


def _patch(
    mesh: Mesh, own: Placed, start: float, end: float, right: float, left: float, height: float, material: str
) -> None:
    along = np.linspace(start, end, 2 + int(end - start))
    mesh.add_strip(own.points(along, left) + (0, 0, height), own.points(along, right) + (0, 0, height), material)


def _outline(mesh: Mesh, own: Placed, start: float, end: float, right: float, left: float, height: float) -> None:
    for edge in (right, left):
        _patch(mesh, own, start + LINE, end - LINE, edge - LINE / 2, edge + LINE / 2, height, "Paint")
    for at in (start, end - LINE):
        _patch(mesh, own, at, at + LINE, right - LINE / 2, left + LINE / 2, height, "Paint")


def _refuge(mesh: Mesh, own: Placed, middle: float, kerb: int) -> None:
    """A bollard at each end, and a zebra across the road."""
    for foot in own.points(np.array([own.start - 0.4, own.end + 0.4]), middle):
        box(mesh, foot + (0, 0, 0.5), (0.22, 0.22, 0.9), "White")
        box(mesh, foot + (0, 0, 0.8), (0.24, 0.24, 0.2), "Waiting Area")
    centre = (own.start + own.end) / 2
    for left in kerb * np.arange(0.4 - own.to_kerb(-1), own.to_kerb(1) - ZEBRA_BAR, 2 * ZEBRA_BAR) + kerb * 0.25:
        _patch(mesh, own, centre - 1.3, centre + 1.3, left - ZEBRA_BAR / 2, left + ZEBRA_BAR / 2, 0.004, "Paint")


def _stop_sign(mesh: Mesh, own: Placed, along: float, left: float) -> None:
    sign, (foot, beyond) = Mesh(), own.points(np.array([along - 1, along]), left)
    box(sign, (0, 0, 1.4), (0.07, 0.07, 2.8), "Pole")
    box(sign, (0, 0, 2.6), (0.09, 0.5, 0.6), "Bus Sign")
    mesh.extend(sign.placed(foot, (beyond - foot) / np.linalg.norm(beyond - foot)))
