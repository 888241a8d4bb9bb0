"""What must hold before a bake is rendered or exported: that it is intact, current and long enough."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

import bpy
import numpy as np
from bpy.props import BoolProperty

from ..engine.cache.played import check_whole
from ..engine.errors import ThrongError
from .damage import check_used
from .dependencies import check_libraries
from .freshness.judging import is_current
from .freshness.migration import add_provenance
from .playback.modifier import frames_folder
from .playback.times import playback_inputs, stored_numbers, unclamped_times
from .playback.tree import FRAME_TOLERANCE
from .space import scene_of
from .systems import baked_populations, is_linked

BY_TICKING = "tick Allow Stale Bake to go ahead"


def allow_stale_property() -> object:
    """Return the property by which an operator that exports lets the user go ahead on purpose."""
    return BoolProperty(
        name="Allow Stale Bake",
        description="Go ahead though the scene has changed since the bake, or has frames that the bake does not cover",
        options={"SKIP_SAVE"},
    )


def check_deliverable(
    scene: bpy.types.Scene,
    populations: Sequence[bpy.types.Object],
    frames: Sequence[int],
    allow_stale: bool,
    way_round: str,
) -> None:
    """Raise ThrongError unless these frames of the scene show what they should. Damage is never allowed.

    `way_round` finishes the sentence that refuses, and says how to allow a stale bake.
    """
    scene_frames = np.array(frames)
    shortfalls = []
    for population in populations:
        check_whole(frames_folder(population))
        inputs = playback_inputs(scene, population, scene_frames)
        numbers, _ = stored_numbers(scene, population, scene_frames, inputs)
        check_used(population, numbers.tolist())
        shortfalls.append(shortfall(scene, population, scene_frames, inputs))
    if allow_stale:
        return
    check_current(scene, populations, way_round)
    for text in filter(None, shortfalls):
        raise ThrongError(f"{text}, so bake again with these frames in the range, or {way_round}.")


def check_current(scene: bpy.types.Scene, populations: Iterable[bpy.types.Object], way_round: str) -> None:
    """Raise ThrongError if the scene has changed since one of these was baked. A linked one answers to its own file."""
    with _unless_unreadable(way_round):
        check_libraries(scene)  # What is missing may be a population.
    judged: set[str] = set()
    for population in populations:
        record = population.throng_population
        homes = [scene] if scene in population.users_scene else population.users_scene
        if is_linked(population) or not homes or record.inputs in judged:
            continue
        judged.add(record.inputs)
        for home in homes:
            add_provenance(home)
        with _unless_unreadable(way_round):
            is_stale = not any(is_current(home, record) for home in homes)
        if is_stale:
            raise ThrongError(f"{stale_text(population)}, so bake again, or {way_round}.")


@contextlib.contextmanager
def _unless_unreadable(way_round: str) -> Iterator[None]:
    try:
        yield
    except ThrongError as error:
        raise ThrongError(f"The bake can't be checked: {str(error).rstrip('.')}; or {way_round}.") from error


def stale_text(population: bpy.types.Object) -> str:
    """Name every population of its bake, since an edit to one makes the whole out of date."""
    inputs = population.throng_population.inputs
    together = [obj for obj in baked_populations(scene_of(population)) if obj.throng_population.inputs == inputs]
    names = " and ".join(f'"{obj.name}"' for obj in together)
    return f"The bake of {names} is out of date, as the scene has changed since"


def shortfall(scene: bpy.types.Scene, population: bpy.types.Object, frames: np.ndarray, inputs: np.ndarray) -> str:
    """Say which of these frames is the first that the bake does not cover, or nothing. Agents would freeze there."""
    record = population.throng_population
    if record.loop:
        return ""
    times = unclamped_times(scene, population, frames, inputs)
    is_keyed = np.broadcast_to(inputs[2] > 0, frames.shape)
    # The last stored frame lasts until the bake's end. A keyed time may come to rest on that very moment.
    end = record.frames + np.where(is_keyed, FRAME_TOLERANCE, -FRAME_TOLERANCE)
    if len(late := frames[times > end]):
        seconds = record.frames / record.fps
        asked = times[times > end][0] / record.fps
        where = " in its own file" if is_linked(population) else ""
        bake = f'the bake of "{population.name}"{where}'
        return f"Frame {late[0]} is past the end of {bake}: it plays second {asked:.4g} of {seconds:.4g}"
    is_before_the_bake = (frames >= scene.frame_start) & (frames < record.start)
    if len(early := frames[is_before_the_bake & ~is_keyed & (times < -FRAME_TOLERANCE)]):
        return f'Frame {early[0]} is before the bake of "{population.name}", which starts at frame {record.start}'
    return ""
