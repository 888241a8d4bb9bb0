"""Picking an agent, taking its fix back, and carrying fixes over to a new bake."""

import contextlib
from collections.abc import Iterable
from typing import TypeAlias

import bpy

from ...engine.cache.manifest import verify
from ...engine.errors import ThrongError
from ..model_parts import Model
from ..playback.fixed import applied, ids_of
from ..playback.keyed import AGENT, hide_keyed_agents, remove_keyed_agents, set_aside
from ..playback.keyframes import convert
from ..playback.modifier import frames_folder
from ..systems import is_linked, own_populations, populations_of
from .cameras import camera_of, has_mount, remove_camera
from .identity import heroes_in, others_of_its_trip, sighting, witness_of, witnessed
from .models import own_models, use_fixed_models
from .painting import show_colour

Fix: TypeAlias = bpy.types.PropertyGroup  # A ThrongFix. Its `id_data` is its population.


def fixes_in(scene: bpy.types.Scene) -> list[Fix]:
    return [fix for obj in own_populations(scene) for fix in obj.throng_agents.fixes]


def picked(scene: bpy.types.Scene) -> Fix | None:
    return next((fix for fix in fixes_in(scene) if fix.picked and fix.applies), None)


def keyed_object(fix: Fix) -> bpy.types.Object | None:
    """Unless the user has deleted it, or the population is a copy of the one that it belongs to."""
    return root if (root := fix.keyed) and root.parent == fix.id_data and root.users_collection else None


def changes_of(fix: Fix) -> list[str]:
    """In words. A fix with none is only a pick."""
    changes = {
        "hidden": fix.hide,
        "recoloured": fix.use_colour,
        "swapped": fix.swap != "NONE",
        "keyframed": keyed_object(fix),
        "ridden" if fix.rides else "followed": camera_of(fix),
    }
    return [word for word, holds in changes.items() if holds]


def pick(scene: bpy.types.Scene, population: bpy.types.Object, agent: int, likely: int = 1) -> Fix:
    """`likely` is a stored frame to look in first."""
    folder, frames = frames_folder(population), population.throng_population.frames
    verify(folder.parent)
    if (seen := sighting(folder, frames, agent, likely)) is None:
        raise ThrongError(f'"{population.name}" has no agent {agent} in its bake.')
    models = own_models(population)
    unpick(populations_of(scene))
    if (fix := next((fix for fix in applied(population) if agent in ids_of(fix)), None)) is None:
        fix = population.throng_agents.fixes.add()
        _attach(fix, agent, seen, models)
    fix.picked = True
    return fix


def unpick(populations: Iterable[bpy.types.Object]) -> None:
    for fixes in (obj.throng_agents.fixes for obj in populations if not is_linked(obj)):
        for index in reversed(range(len(fixes))):
            fixes[index].picked = False
            if not changes_of(fixes[index]):
                fixes.remove(index)


def _attach(fix: Fix, agent: int, seen: tuple[int, int], models: list[Model]) -> None:
    folder, (number, kind) = frames_folder(fix.id_data), seen
    fix.agent, fix.own_kind, fix.applies = agent, kind, True
    fix.witness = witness_of(folder, frames := fix.id_data.throng_population.frames, number)
    fix.other_ids = " ".join(map(str, others_of_its_trip(folder, frames, agent, number)))
    fix.hero = next((name for name, own in heroes_in(folder).items() if own in ids_of(fix)), "")
    fix.name = fix.hero or f"{models[min(kind, len(models) - 1)].name} {agent}"


def carry_over(population: bpy.types.Object, models: list[Model], props: list[Model]) -> None:
    """To the bake that it has just been given, which has these models. A fix whose agent is not in it is set aside."""
    folder, frames = frames_folder(population), population.throng_population.frames
    fixes, heroes, taken = population.throng_agents.fixes, heroes_in(folder), set()
    for fix in sorted(fixes, key=lambda fix: not fix.applies):
        agent, fix.applies = heroes.get(fix.hero), False
        if agent is None and witnessed(fix.witness, [fix.agent], folder, frames):
            fix.applies = fix.agent not in taken
        elif agent is not None and agent not in taken and (seen := sighting(folder, frames, agent)):
            _attach(fix, agent, seen, models)
        taken |= {fix.agent} if fix.applies else set()
    for index in reversed([index for index, fix in enumerate(fixes) if not fix.applies and not changes_of(fix)]):
        fixes.remove(index)
    use_fixed_models(population, (models, props))
    show_fixes(population)


def show_fixes(population: bpy.types.Object) -> None:
    """All but their models."""
    for fix in population.throng_agents.fixes:
        fix.picked &= fix.applies
        if fix.applies:
            show_colour(fix)
        if root := keyed_object(fix):
            set_aside([root], not fix.applies)
            if fix.applies:
                root[AGENT] = fix.agent
    hide_keyed_agents(population)


def make_keyed(scene: bpy.types.Scene, fix: Fix) -> bpy.types.Object:
    if not (made := convert(scene, fix.id_data, lambda agents: agents == fix.agent, alone=fix.name)):
        raise ThrongError(f"{fix.name} is not in the playback during the frame range.")
    fix.keyed = made[0]
    return made[0]


def take_back(fix: Fix) -> None:
    population, had_model = fix.id_data, fix.applies and fix.kind >= 0
    let_go(fix)
    population.throng_agents.fixes.remove(list(population.throng_agents.fixes).index(fix))
    if had_model:
        with contextlib.suppress(ThrongError):  # A model's object was deleted. The next bake drops the fix's model.
            use_fixed_models(population)
    hide_keyed_agents(population)


def let_go(fix: Fix) -> None:
    """Delete the objects that were made for it, unless a take has them too."""
    release_keyed(fix)
    release_camera(fix)


def release_keyed(fix: Fix) -> None:
    root, fix.keyed = keyed_object(fix), None
    if root and any(own.keyed == root for own in every_fix(fix.id_data)):
        set_aside([root], not any(own.keyed == root for own in applied(fix.id_data)))
    elif root:
        remove_keyed_agents(fix.id_data, [root])
    hide_keyed_agents(fix.id_data)


def release_camera(fix: Fix) -> None:
    remove_camera(fix, keep=any(own != fix and own.mount == fix.mount for own in every_fix(fix.id_data)))


def release_deleted_cameras(scene: bpy.types.Scene) -> None:
    """One that the user deletes is kept in the file by its fix, and would go on being the scene's."""
    for fix in (fix for fix in fixes_in(scene) if has_mount(fix) and not camera_of(fix)):
        release_camera(fix)


def every_fix(population: bpy.types.Object) -> list[Fix]:
    held = (population.throng_agents, *(take.agents for take in population.throng_takes))
    return [fix for agents in held for fix in agents.fixes]
