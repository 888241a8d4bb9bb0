"""Giving a whole bake to the populations that are to play it."""

import contextlib
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import bpy

from ..engine.errors import ThrongError
from . import storage
from .agents.cameras import key_cameras
from .agents.converted import carry_over_converted, note_bake
from .agents.fixes import carry_over
from .freshness.provenance import Baked
from .model_parts import Model
from .playback.modifier import show_bake
from .roads.surface import update_surface
from .shared_populations import part_from_other_scenes
from .takes.keeping import leave_take


class Heir(NamedTuple):
    population: bpy.types.Object
    frames: Path
    models_and_props: list[list[Model]]


def adopt(scene: bpy.types.Scene | None, baked: Baked, heirs: list[Heir], parted: Collection[bpy.types.Object]) -> None:
    """Have the heirs play the bake. The `parted` keep theirs for other scenes, and this one gets copies of them.

    There is no scene if it was deleted meanwhile.
    """
    if scene:
        with contextlib.suppress(ThrongError):  # The roads were edited meanwhile. The problems list says why.
            update_surface(scene)
    for population, frames, models_and_props in heirs:
        if population not in parted:
            _play(population, baked, frames, models_and_props)
            continue
        show_bake(population)  # In place of the preview.
        if scene:
            _play(part_from_other_scenes(population, scene), baked, frames, models_and_props)


def _play(population: bpy.types.Object, baked: Baked, frames: Path, models_and_props: list[list[Model]]) -> None:
    note_bake(population)
    leave_take(population)
    record = population.throng_population
    record.folder = storage.path_for(frames)
    record.inputs = baked.fingerprint.inputs
    record.provenance = baked.provenance.to_json()
    record.frames, record.fps = baked.world.frame_count, baked.world.fps
    record.start, record.rate = baked.start, baked.rate
    record.origin, record.unit = baked.world.origin, baked.unit
    record.loop = baked.world.loop
    carry_over(population, *models_and_props)
    carry_over_converted(population)
    show_bake(population)
    key_cameras(population)
