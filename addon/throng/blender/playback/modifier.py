"""A population's playback modifier."""

from collections.abc import Sequence
from pathlib import Path

import bpy

from ...engine.cache.frames import extra_path
from ...engine.errors import ThrongError
from ..blend_paths import BlendPath
from ..model_parts import PROP, Model, Part, as_prop
from ..space import Space, scene_of, unit_of
from ..systems import SYSTEMS, system_of
from . import distant
from .images import show_images
from .inputs import set_input
from .keyed import hide_keyed_agents
from .models import is_tree_of, models_tree
from .repeat import set_repeat
from .tree import MODELS_NODE, playback_tree, swap_group, wire_models

_MARK = "throng_playback"


def find_modifier(population: bpy.types.Object) -> bpy.types.NodesModifier | None:
    found = (m for m in population.modifiers if m.type == "NODES" and m.node_group and _MARK in m.node_group)
    return next(found, None)


def ensure_modifier(population: bpy.types.Object) -> bpy.types.NodesModifier:
    if modifier := find_modifier(population):
        return modifier
    modifier = population.modifiers.new("Throng Playback", "NODES")
    modifier.node_group = playback_tree(system_of(population))
    modifier.node_group[_MARK] = True
    population.modifiers.move(len(population.modifiers) - 1, 0)
    return modifier


def frames_folder(population: bpy.types.Object, record: bpy.types.PropertyGroup | None = None) -> Path:
    """Of the bake that it plays, unless the record of another is given."""
    return BlendPath((record or population.throng_population).folder).on_disk(population.library)


def baked_file(population: bpy.types.Object, name: str) -> Path:
    """One of the files beside its frames."""
    if not (path := extra_path(frames_folder(population), name)).is_file():
        raise ThrongError(f"The bake's file {path} is missing, so bake again.")
    return path


def show_frames(
    population: bpy.types.Object, folder: str, frames: int, fps: float, rate: float, start: int, origin: Sequence[float]
) -> None:
    """The object is placed so that its own space is the frames'. A preview is in the scene's present units."""
    record = population.throng_population
    if frames:
        unit = float(f"{record.unit:.6g}") if folder == record.folder else unit_of(scene_of(population))
        Space(unit, tuple(origin)).place(population)
    if modifier := find_modifier(population):
        values = {"Folder": folder, "Frames": frames, "FPS": float(fps), "Rate": float(rate), "Start": start}
        for name, value in values.items():
            set_input(modifier, name, value)
        set_repeat(modifier, record.loop and folder == record.folder)
        if frames and (system := SYSTEMS.get(population.throng_population.system)) and system.shown:
            system.shown(population, BlendPath(folder).on_disk(population.library))
        show_images(population, folder)
    if population.throng_agents.previewing != (folder != record.folder):
        population.throng_agents.previewing = folder != record.folder
        hide_keyed_agents(population)


def show_bake(population: bpy.types.Object) -> None:
    """Play the last whole bake, or nothing if there is none."""
    record = population.throng_population
    show_frames(
        population,
        record.folder,
        record.frames if record.folder else 0,
        record.fps,
        record.rate,
        record.start,
        record.origin,
    )


def use_models(population: bpy.types.Object, models: list[Model], props: list[Model]) -> None:
    """They are in metres."""
    (parts := population.throng_population.parts).clear()
    for kind, model in (*enumerate(models), *enumerate(props)):
        for part in model.parts:
            own = parts.add()
            own.name, own.kind, own.source, own.matrix, own.role = model.name, kind, part.source, part.matrix, part.role
            own.offset, own.rate, own.pose = part.offset, part.rate, part.pose
    if node := ensure_modifier(population).node_group.nodes.get(MODELS_NODE):  # The user may have replaced it.
        use_models_tree(
            population, node.node_tree if is_tree_of(node.node_tree, models, props) else models_tree(models, props)
        )


def models_tree_of(population: bpy.types.Object) -> bpy.types.NodeTree | None:
    node = (modifier := find_modifier(population)) and modifier.node_group.nodes.get(MODELS_NODE)
    return node.node_tree if node else None


def use_models_tree(population: bpy.types.Object, tree: bpy.types.NodeTree) -> None:
    modifier = ensure_modifier(population)
    if modifier.node_group.users > 1:
        modifier.node_group = modifier.node_group.copy()
    if node := modifier.node_group.nodes.get(MODELS_NODE):
        if (old := node.node_tree) != tree:
            swap_group(node, tree)
        lacked = [name for name in distant.INPUTS if name not in modifier.node_group.interface.items_tree]
        wire_models(modifier.node_group)
        for name in lacked:  # The modifier took its value before the input had a default.
            set_input(modifier, name, distant.INPUTS[name][1])
        if old and not old.users:
            bpy.data.node_groups.remove(old)


def baked_models(population: bpy.types.Object, with_fixes: bool = True) -> dict[int, Model]:
    """By kind, as `use_models` was given them. Those that fixes have added come last."""
    models: dict[int, Model] = {}
    first_added = 0 if with_fixes else population.throng_agents.first_added
    for own in population.throng_population.parts:
        if own.role != PROP and not 0 < first_added <= own.kind:
            part = Part(_source(own), own.matrix.copy(), own.role, tuple(own.offset), own.rate, own.pose)
            models.setdefault(own.kind, Model(own.name, [])).parts.append(part)
    return models


def baked_props(population: bpy.types.Object) -> list[Model]:
    return [as_prop(own.name, _source(own)) for own in population.throng_population.parts if own.role == PROP]


def _source(part: bpy.types.PropertyGroup) -> bpy.types.Object:
    if part.source is None:
        raise ThrongError(f'An object of the model "{part.name}" was deleted after the bake, so bake again.')
    return part.source
