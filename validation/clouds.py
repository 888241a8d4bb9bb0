"""Particle worlds made from arrays, and their state read back tick by tick."""

from typing import Any

import numpy as np

from throng.engine.compute.device import Device
from throng.engine.packed_shape import Shape
from throng.engine.particles import layout
from throng.engine.particles.cloud import Cloud
from throng.engine.particles.settings import Placed, Settings, Space, particle_populations
from throng.engine.streets import Streets
from throng.engine.world import World


def at_points(points: np.ndarray, **settings: Any) -> Settings:
    """A cluster with one particle at each."""
    shape = Shape.of("Points", np.reshape(points if len(points) else [0, 0, 0], (-1, 1, 3)))
    return Settings(Placed(shape), count=len(points), **settings)


def particle_world(clusters: list[Settings], space: Space, seconds: float = 1, fps: float = 10, seed: int = 0) -> World:
    return World(Streets(), particle_populations(clusters, space), seconds, fps, seed)


def state_of(device: Device, cloud: Cloud) -> dict[str, np.ndarray]:
    """By slot, after the last tick. Places are those at which its claims were made, and masses are in quanta."""
    own = cloud.state
    bodies = device.download(own.bodies, layout.BODY.dtype, own.slots)
    motions = device.download(own.motions, layout.MOTION.dtype, own.slots)
    found = {name: device.download(getattr(own, name), np.uint32, own.slots) for name in ("roots", "swallows")}
    found |= {name: device.download(getattr(own, name), np.uint64, own.slots) for name in ("masses", "accreted")}
    found |= {"places": _vectors(bodies["place"]), "velocities": _vectors(motions["velocity"])}
    return {name: array.astype(np.int64) if array.dtype.kind == "u" else array for name, array in found.items()} | {
        "clusters": bodies["cluster"],
        "keys": bodies["key"],
    }


def _vectors(rows: np.ndarray) -> np.ndarray:
    return np.column_stack([rows[axis] for axis in "xyz"])
