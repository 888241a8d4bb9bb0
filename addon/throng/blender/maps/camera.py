"""A first camera for an imported map."""

from typing import TYPE_CHECKING

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...engine.roads import polyline
from .. import staging
from ..roads.buildings import is_buildings

if TYPE_CHECKING:
    from ...engine.roads.network import Network

_DISTANCE = 105.0
_SUBJECT = 45.0  # The radius of what it should see.


def frame_busiest_place(scene: bpy.types.Scene, network: "Network") -> np.ndarray:
    """Look at wherever most lanes are, from the lowest angle at which buildings and hills hide little of them.

    Returns that place.
    """
    lines = [way.points for way in network.lanes] + [turn.points for turn in network.turns]
    points = np.vstack([line[::8] for line in lines or [network.junctions[0].layout.space.pieces[0].link.points]])
    depsgraph = bpy.context.evaluated_depsgraph_get()
    solids = [
        BVHTree.FromObject(obj, depsgraph) for obj in scene.objects if is_buildings(obj) or obj == scene.throng.terrain
    ]

    def seen(places: np.ndarray, eye: np.ndarray) -> float:
        starts = places[:: max(1, len(places) // 40)] + (0, 0, 1.5)
        return float(
            np.mean([all(solid.ray_cast(start, eye - start)[0] is None for solid in solids) for start in starts])
        )

    _, cell, counts = np.unique(points[:, 0] // 50 * 1e6 + points[:, 1] // 50, return_inverse=True, return_counts=True)
    cells = [points[cell == index] for index in np.argsort(-counts, kind="stable")[:24]]
    # In the open, and not a stack of ramps.
    target = max(cells, key=lambda own: len(own) * seen(own, own[0] + (0, 0, 1e4)) / (1 + own[:, 2].std())).mean(axis=0)
    for _ in range(5):
        near = points[polyline.norm(points - target) < _SUBJECT]
        target = near.mean(axis=0)
    views = [
        (target + _DISTANCE * np.array([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)]), up)
        for up in np.radians([34, 46, 60])
        for around in np.radians(np.arange(-54, 306, 24))
    ]
    eye, _ = max(views, key=lambda view: round(seen(near, view[0]) - 0.4 * view[1], 1))
    staging.add_camera(scene, eye, target, lens=40)
    return target
