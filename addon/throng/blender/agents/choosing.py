"""Telling which population some ids are meant for. Each numbers its own agents from 0, so an id alone may not say."""

from collections.abc import Callable
from itertools import combinations

import bpy
import numpy as np

from ...engine.cache.frames import read_frame
from ...engine.cache.manifest import verify
from ...engine.errors import ThrongError
from ..playback.modifier import frames_folder
from ..systems import fixable


def populations_meant(
    context: bpy.types.Context, name: str, is_listed: Callable[[np.ndarray], np.ndarray]
) -> list[bpy.types.Object]:
    """Return the population with this name, or else the selected one, or else those that have the listed ids.

    An id that two of those have is refused.
    """
    populations = fixable(context.scene)
    if name:
        named = [obj for obj in populations if obj.name == name]
        if not named:
            raise ThrongError(f'This scene has no baked population of its own called "{name}".')
        return named
    if len(populations) == 1:
        return populations
    if selected := selected_population(context):
        return [selected]
    agents = {obj: _listed_agents(obj, is_listed) for obj in populations}
    for first, second in combinations(populations, 2):
        if in_both := agents[first] & agents[second]:
            raise ThrongError(
                f'Both "{first.name}" and "{second.name}" have an agent {min(in_both)}, so name the population.'
            )
    return [obj for obj in populations if agents[obj]]


def selected_population(context: bpy.types.Context) -> bpy.types.Object | None:
    """Return the baked population that is selected, if only one is."""
    selected = [obj for obj in fixable(context.scene) if obj.select_get()]
    return selected[0] if len(selected) == 1 else None


def _listed_agents(population: bpy.types.Object, is_listed: Callable[[np.ndarray], np.ndarray]) -> set[int]:
    folder = frames_folder(population)
    verify(folder.parent)
    found: set[int] = set()
    for number in range(1, population.throng_population.frames + 1):
        agents = read_frame(folder, number)["agent"]
        found.update(agents[is_listed(agents)].tolist())
    return found
