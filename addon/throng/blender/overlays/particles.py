"""The overlay of particles' capture radii."""

from functools import lru_cache
from pathlib import Path

import bpy
import numpy as np

from ...engine.cache.frames import frame_path, read_frame
from ...engine.errors import ThrongError
from ...engine.tracks import posed
from ..centre import last_space
from ..particles.clusters import clusters_of
from ..playback.modifier import frames_folder
from ..viewport.paint import AMBER, Paint, circles, faded
from .clock import seconds_shown

_MOST = 400  # Of each cluster.


@lru_cache(maxsize=8)
def _largest(folder: Path, number: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the places and masses of the heaviest roots. A damaged frame has none, and the Bake panel names it."""
    try:
        rows = read_frame(folder, number)
    except ThrongError:
        return np.zeros((0, 3)), np.zeros(0)
    rows = rows[(rows["agent"] >= 0) & (rows["agent"] == rows["root"])]
    rows = rows[np.argsort(-rows["mass"], kind="stable")[:_MOST]]
    return np.column_stack([rows[axis] for axis in "xyz"]), rows["mass"]


def radii(scene: bpy.types.Scene, axes: np.ndarray) -> Paint:
    """Before a bake, there is one circle at each emitter. Every particle is taken to have begun with the mean mass."""
    paint, space = Paint(), last_space(scene)
    for obj in clusters_of(scene):
        own, record = obj.throng_particles, obj.throng_population
        number = int(np.clip(round(seconds_shown(scene, obj) * record.fps) + 1, 1, max(record.frames, 1)))
        if record.folder and frame_path(frames_folder(obj), number).is_file():
            places, masses = _largest(frames_folder(obj), number)
            places = posed(space.into_world(obj.matrix_world)[:3].T, places)
        else:
            places, masses = space.to_world([(own.emitter or obj).matrix_world.translation]), np.zeros(1)
        reach = space.unit * (own.absorb_radius + own.capture_growth * np.cbrt((masses - own.mass).clip(0)))
        paint.loops(circles(places, reach, axes), faded(AMBER, 0.7))
    return paint
