"""What a system is to the Blender layer. Baking, playback and keyframing know no system by name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy

from ..engine.errors import ThrongError
from ..engine.world import Population, World
from .first_names import Named, in_bake_order
from .model_parts import Model
from .nodes import Nodes, Socket

if TYPE_CHECKING:
    from .timeline import Timeline


class Playing(NamedTuple):
    """Sockets of the playback tree."""

    agents: Socket  # Vertices, where they are now.
    velocity: Socket  # For each second of the scene.
    seconds: Socket  # Since the stored frame.
    folder: Socket
    number: Socket  # Of the stored frame.


@dataclass(frozen=True)
class System:
    name: str  # As registered in the engine. A population's settings are in Object.throng_<name>.
    label: str
    description: str
    icon: str
    single: bool  # A scene has at most one population of it.
    read: Callable[[bpy.types.Object, "Timeline"], dict[str, Any]]  # The settings for the engine. Changes nothing.
    models: Callable[[bpy.types.Object], list[Model]]  # In the order of the frames' `kind`.
    draw: Callable[[bpy.types.UILayout, bpy.types.Object], None]
    frame_bytes: Callable[[World, Population], float]  # An estimate, made without a device.
    props: Callable[[bpy.types.Object], list[bpy.types.Object]] = lambda _: []  # In the order of the props' `kind`.
    shown: Callable[[bpy.types.Object, Path], None] | None = None  # When its playback is pointed at a folder.
    start: Callable[[bpy.types.Object, bpy.types.Context], None] | None = None  # When the user adds a population.
    anchors: Callable[[bpy.types.Object], list[bpy.types.Object]] = lambda _: []  # What its agents keep near.
    named: Callable[[bpy.types.Object], list[Named]] = lambda _: []  # All whose names it reads, or is ordered by.
    # Adds its own nodes to the playback. Returns the agents that are to get models, and any other geometry to show.
    dress: Callable[[Nodes, Playing], tuple[Socket, Socket]] | None = None


SYSTEMS: dict[str, System] = {}


def system_of(population: bpy.types.Object) -> System:
    name = population.throng_population.system
    if name not in SYSTEMS:
        fix = "enable the add-on that adds it, or update Throng"
        raise ThrongError(f'"{population.name}" uses the system "{name}", which this Throng lacks: {fix}.')
    return SYSTEMS[name]


def is_population(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and bool(obj.throng_population.system)


def populations_of(scene: bpy.types.Scene, system: str = "") -> list[bpy.types.Object]:
    """Of every system, unless one is named."""
    found = (obj for obj in filter(is_population, scene.objects) if system in ("", obj.throng_population.system))
    return sorted(in_bake_order(found), key=lambda obj: obj.throng_population.system)


def baked_populations(scene: bpy.types.Scene, system: str = "") -> list[bpy.types.Object]:
    return [obj for obj in populations_of(scene, system) if obj.throng_population.folder]


def own_populations(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in populations_of(scene) if not is_linked(obj)]


def fixable(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """Those whose agents can be fixed, keyframed and kept as takes."""
    return [obj for obj in own_populations(scene) if obj.throng_population.folder]


def shown_populations(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """With those in its background scene and in the collections that it instances, which it plays but can't bake."""
    found, holders = [], [scene.collection]
    while (scene := scene.background_set) and scene.collection not in holders:
        holders.append(scene.collection)
    for holder in holders:
        for obj in holder.all_objects:
            if is_population(obj):
                found.append(obj)
            elif obj.instance_type == "COLLECTION" and obj.instance_collection not in (None, *holders):
                holders.append(obj.instance_collection)
    return list(dict.fromkeys(found))


def is_linked(population: bpy.types.Object) -> bool:
    """Blender saves no new bake with one that is, so it plays that of its own file."""
    return bool(population.library or population.override_library)
