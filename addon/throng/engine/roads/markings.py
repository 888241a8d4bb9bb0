"""The paint on the roads."""

from collections import defaultdict

import numpy as np

from ..mesh import Mesh
from . import polyline
from .links import Link
from .network import Network

_LINE_WIDTH = 0.14
_DASH, _DASH_PERIOD = 3.0, 8.0
_STOP_LINE_WIDTH = 0.4
_FREE_FLOWING = 65 / 3.6  # Faster roads merge and part with no stop line.


def mark_road(mesh: Mesh, piece: Link, kerb: int) -> None:
    section = piece.section
    lanes = section.lanes + section.oncoming
    for boundary in range(lanes + 1):
        left = kerb * (section.half_width - boundary * section.lane_width)
        if boundary in (0, lanes):
            _solid(mesh, piece.points, left)
        elif boundary == section.lanes and lanes > 2:
            _solid(mesh, piece.points, left - _LINE_WIDTH)
            _solid(mesh, piece.points, left + _LINE_WIDTH)
        else:
            _dashed(mesh, piece.points, left)


def mark_stop_lines(mesh: Mesh, network: Network) -> None:
    """Across each lane that enters a junction where it may have to wait for another road."""
    entering = defaultdict(set)
    for turn in network.turns:
        entering[turn.junction].add(turn.entry)
    for lanes in entering.values():
        ends = np.array([network.lanes[lane].points[-3:] for lane in sorted(lanes)])
        headings = polyline.unit(ends[:, 2] - ends[:, 1])
        if np.abs(polyline.cross(headings[:, None], headings[None])).max() < 0.5:
            continue
        for lane, end, heading in zip(sorted(lanes), ends[:, 2], headings, strict=True):
            if network.lanes[lane].speed_limit < _FREE_FLOWING:
                across = np.array([-heading[1], heading[0], 0]) * network.lanes[lane].width / 2
                line = np.array([end + heading * 0.01, end + heading * _STOP_LINE_WIDTH])
                mesh.add_strip(line + across, line - across, "Paint")


def _solid(mesh: Mesh, points: np.ndarray, left: float) -> None:
    keep = polyline.essential(points)
    sides = (polyline.offset(points, left + side * _LINE_WIDTH / 2)[keep] for side in (1, -1))
    mesh.add_strip(next(sides), next(sides), "Paint")


def _dashed(mesh: Mesh, points: np.ndarray, left: float) -> None:
    along = polyline.distances(points)
    count = max(1, round(along[-1] / _DASH_PERIOD))
    middles = (np.arange(count) + 0.5) * along[-1] / count
    near, far = (polyline.offset(points, left + side * _LINE_WIDTH / 2) for side in (1, -1))
    corners = [(near, -1), (far, -1), (far, 1), (near, 1)]
    dashes = [polyline.at(side, along, middles + end * min(_DASH, along[-1]) / 2) for side, end in corners]
    mesh.add_polygons(np.stack(dashes, axis=1), "Paint")
