"""Keeping, renaming, switching and deleting takes. None of it copies a frame, or deletes one."""

import itertools
import secrets
from collections.abc import Collection

import bpy

from ...engine.cache.manifest import read_manifest
from ...engine.errors import ThrongError
from ..agents.cameras import camera_of, give_back_the_view, use_path
from ..agents.converted import note_bake
from ..agents.fixes import let_go, show_fixes, unpick
from ..playback.keyed import AGENT, keyed_agents, remove_keyed_agents, set_aside
from ..playback.modifier import frames_folder, models_tree_of, show_bake, use_models_tree
from ..records import copy_record
from ..systems import fixable, own_populations

MAX_NAME = 200
_NOT_OF_A_BAKE = ("name", "system", "image")

Take = list[bpy.types.PropertyGroup]  # A ThrongTake of each population that has a bake in it.


def records_of(population: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    """Of the bake that it plays, and of each that it keeps."""
    return [population.throng_population, *(take.bake for take in population.throng_takes)]


def takes_of(scene: bpy.types.Scene) -> dict[str, Take]:
    """By key, from the oldest."""
    parts = sorted((part for obj in own_populations(scene) for part in obj.throng_takes), key=lambda part: part.key)
    return {key: list(take) for key, take in itertools.groupby(parts, lambda part: part.key)}


def is_playing(take: Take) -> bool:
    return all(part.playing for part in take)


def unkept(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The populations that play a bake which is no take."""
    return [obj for obj in fixable(scene) if not any(part.playing for part in obj.throng_takes)]


def free_name(scene: bpy.types.Scene, name: str = "", but: str = "") -> str:
    """With a number, if a take other than `but` has it. Control characters, which no panel can show, become spaces."""
    taken = {take[0].name for key, take in takes_of(scene).items() if key != but}
    name = "".join(" " if letter < " " else letter for letter in name).strip()[:MAX_NAME]
    numbered = (f"{name or 'Take'} {number}" for number in itertools.count(2 if name else len(taken) + 1))
    return next(own for own in itertools.chain([name] * bool(name), numbered) if own not in taken)


def keep(scene: bpy.types.Scene, name: str = "") -> str:
    """What is playing becomes a take. Returns the name that it was given."""
    name, age = free_name(scene, name), max((int(key[:6]) for key in takes_of(scene)), default=0)
    key = f"{age + 1:06}-{secrets.token_hex(4)}"
    for obj in fixable(scene):
        leave_take(obj)
        part = obj.throng_takes.add()
        part.name, part.key, part.playing = name, key, True
        copy_record(obj.throng_population, part.bake, _NOT_OF_A_BAKE)
    return name


def rename(scene: bpy.types.Scene, key: str, name: str) -> None:
    if name.strip():
        name = free_name(scene, name, but=key)
        for part in takes_of(scene).get(key, ()):
            part.name = name


def leave_take(population: bpy.types.Object) -> None:
    """Before it plays anything else: the take that it is playing gets all that has been done to it meanwhile."""
    for part in (part for part in population.throng_takes if part.playing):
        part.playing, part.models = False, models_tree_of(population)
        copy_record(population.throng_population, part.bake, _NOT_OF_A_BAKE)
        copy_record(population.throng_agents, part.agents, ("previewing",))
        for fix in part.agents.fixes:
            fix.was_shooting = bool(fix.camera) and any(own.camera == fix.camera for own in population.users_scene)
        for root in keyed_agents(population):
            part.keyed.add().root = root


def free(population: bpy.types.Object) -> None:
    """It plays nothing, and its fixes are set aside."""
    note_bake(population)
    leave_take(population)
    population.throng_population.folder = ""
    population.throng_population.parts.clear()
    unpick([population])
    for fix in population.throng_agents.fixes:
        fix.applies = False
    show_fixes(population)
    show_bake(population)


def switch(scene: bpy.types.Scene, key: str) -> str:
    """A bake that is playing and is no take is kept first, and its new name is returned."""
    for part in takes_of(scene)[key]:
        read_manifest(frames_folder(part.id_data, part.bake).parent)
    unpick(own_populations(scene))
    kept = keep(scene) if unkept(scene) else ""
    for obj in own_populations(scene):
        leave_take(obj)
    for obj in own_populations(scene):
        for fix in filter(camera_of, obj.throng_agents.fixes):
            give_back_the_view(fix)
    for obj in own_populations(scene):
        _play(scene, obj, next((part for part in obj.throng_takes if part.key == key), None))
    return kept


def _play(scene: bpy.types.Scene, population: bpy.types.Object, part: bpy.types.PropertyGroup | None) -> None:
    note_bake(population)
    set_aside(keyed_agents(population))
    if was_baked := bool(population.throng_population.folder):  # So a take has its fixes.
        population.throng_agents.fixes.clear()
    if part is None:
        free(population)
        return
    copy_record(part.bake, population.throng_population, _NOT_OF_A_BAKE)
    if not was_baked:
        _hand_over_orphans(population, part)
    copy_record(part.agents, population.throng_agents, ("previewing",))
    if part.models:
        use_models_tree(population, part.models)
    set_aside((own.root for own in part.keyed if _is_of(own.root, population)), False)
    part.playing, part.models = True, None
    part.agents.fixes.clear()
    part.keyed.clear()
    show_bake(population)
    show_fixes(population)
    for fix in (fix for fix in population.throng_agents.fixes if camera_of(fix)):
        use_path(fix)
        scene.camera = fix.camera if fix.was_shooting else scene.camera


def _is_of(root: bpy.types.Object, population: bpy.types.Object) -> bool:
    """It may have been deleted, and a copy of a population still points at the other's."""
    return root is not None and root.parent == population


def _hand_over_orphans(population: bpy.types.Object, part: bpy.types.PropertyGroup) -> None:
    """The fixes of a bake that was freed, and that no take has, stay set aside."""
    held = {(fix.witness, fix.agent) for take in population.throng_takes for fix in take.agents.fixes}
    for fix in (fix for fix in population.throng_agents.fixes if (fix.witness, fix.agent) not in held):
        copy_record(fix, part.agents.fixes.add())


def delete(scene: bpy.types.Scene, key: str) -> None:
    """If it is playing it goes on, as a bake that is no take."""
    for part in takes_of(scene)[key]:
        population, camera = part.id_data, scene.camera
        is_in_use = any(fix.camera == camera for fix in population.throng_agents.fixes)
        for fix in part.agents.fixes:
            let_go(fix)
        scene.camera = camera if is_in_use else scene.camera
        others = [own for own in population.throng_takes if own != part]
        _remove_unheld(
            population, [own.root for own in part.keyed], {own.root for take in others for own in take.keyed}
        )
        population.throng_takes.remove(list(population.throng_takes).index(part))


def forget(population: bpy.types.Object) -> None:
    """For a copy that is to have no bake, as a preset's has none."""
    population.throng_takes.clear()
    population.throng_agents.fixes.clear()
    population.throng_agents.first_added = 0
    show_fixes(population)


def _remove_unheld(
    population: bpy.types.Object, roots: list[bpy.types.Object], held: Collection[bpy.types.Object]
) -> None:
    held = {*held, *(fix.keyed for fix in population.throng_agents.fixes)}
    aside = [root for root in roots if _is_of(root, population) and AGENT not in root and root not in held]
    if aside:
        remove_keyed_agents(population, aside)


def named(scene: bpy.types.Scene, name: str) -> str:
    """Its key. Appended takes may share a name, so a key will do too."""
    for key, take in takes_of(scene).items():
        if name in (key, take[0].name):
            return key
    raise ThrongError(f'There is no take called "{name}".')
