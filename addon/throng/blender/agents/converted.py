"""The objects of Convert to Keyframes. Like fixes, they are set aside while a bake with other agents plays."""

import contextlib
from collections import defaultdict
from functools import cache, partial

import bpy

from ...engine.cache.manifest import verify
from ...engine.errors import ThrongError
from ..playback.keyed import (
    AGENT,
    BAKE,
    agents_aside,
    hide_keyed_agents,
    keyed_agents,
    remove_keyed_agents,
    set_aside,
)
from ..playback.modifier import frames_folder
from .fixes import keyed_object, release_keyed
from .identity import sightings, witness_of, witnessed

WITNESS = "throng_witness"


def note_bake(population: bpy.types.Object) -> None:
    """Give a witness to those that were keyed from the bake that it plays. A file in format 1 or 2 has none."""
    record, folder = population.throng_population, frames_folder(population)
    roots = [root for root in keyed_agents(population) if WITNESS not in root and root.get(BAKE) == record.inputs]
    if roots and record.folder:
        with contextlib.suppress(ThrongError):  # The bake is gone, so only its inputs can tell.
            verify(folder.parent)
            seen = sightings(folder, range(1, record.frames + 1), [root[AGENT] for root in roots])
            witness = cache(partial(witness_of, folder, record.frames))
            for root in (root for root in roots if root[AGENT] in seen):
                root[WITNESS] = witness(seen[root[AGENT]])


def waiting(population: bpy.types.Object) -> dict[bpy.types.Object, int]:
    """Those that are set aside, and that no fix or take would bring back."""
    aside = agents_aside(population)
    held = _of_takes(population) | _of_fixes(population) if aside else set()
    return {root: agent for root, agent in aside.items() if root not in held}


def carry_over_converted(population: bpy.types.Object) -> None:
    """To the bake that it has just been given, once its fixes are."""
    fixed, aside = _of_fixes(population), waiting(population)
    shown = {root: root[AGENT] for root in keyed_agents(population) if root not in fixed}
    same = _in_its_bake(population, shown | aside)
    set_aside(shown.keys() - same)
    taken = {root[AGENT] for root in keyed_agents(population)}
    set_aside((root for root, agent in aside.items() if root in same and agent not in taken), False)
    hide_keyed_agents(population)


def return_to_playback(population: bpy.types.Object) -> None:
    """Delete the objects of all its keyframed agents, but for those that a take has too."""
    for fix in (fix for fix in population.throng_agents.fixes if fix.applies and keyed_object(fix)):
        release_keyed(fix)
    set_aside(_of_takes(population).intersection(keyed_agents(population)))
    remove_keyed_agents(population, keyed_agents(population))


def _in_its_bake(population: bpy.types.Object, agents: dict[bpy.types.Object, int]) -> set[bpy.types.Object]:
    record, groups = population.throng_population, defaultdict(list)
    for root in agents:
        groups[root.get(WITNESS)].append(root)
    same = {root for root in groups.pop(None, ()) if root.get(BAKE) == record.inputs}
    for witness, roots in groups.items():
        found = witnessed(witness, [agents[root] for root in roots], frames_folder(population), record.frames)
        same.update(root for root in roots if agents[root] in found)
    return same


def _of_fixes(population: bpy.types.Object) -> set[bpy.types.Object]:
    return {fix.keyed for fix in population.throng_agents.fixes}


def _of_takes(population: bpy.types.Object) -> set[bpy.types.Object]:
    """That are not playing."""
    takes = population.throng_takes
    converted = {own.root for take in takes for own in take.keyed}
    return converted | {fix.keyed for take in takes for fix in take.agents.fixes}
