"""What a population stores of its takes. The scene stores none, so they go wherever the population is appended."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, PointerProperty, StringProperty

from ..agents.properties import ThrongAgents
from ..properties import ThrongPopulation
from ..space import scene_of
from .keeping import MAX_NAME, rename


def _rename(take: bpy.types.PropertyGroup, name: str) -> None:
    rename(scene_of(take.id_data), take.key, name)


class ThrongKeyed(bpy.types.PropertyGroup):
    root: PointerProperty(type=bpy.types.Object)


class ThrongTake(bpy.types.PropertyGroup):
    """One population's part of a take."""

    title: StringProperty(
        name="Name", description="Of the take", maxlen=4 * MAX_NAME + 1, get=lambda take: take.name, set=_rename
    )
    key: StringProperty()  # The same in each population's part. Keys sort by age.
    playing: BoolProperty()  # Its fixes, models and keyframed agents are then the population's, and not stored here.
    made_from: StringProperty()  # From format 3: see freshness/migration.py.
    bake: PointerProperty(type=ThrongPopulation)
    agents: PointerProperty(type=ThrongAgents)
    models: PointerProperty(type=bpy.types.NodeTree)
    keyed: CollectionProperty(type=ThrongKeyed)


CLASSES = (ThrongKeyed, ThrongTake)


def register() -> None:
    bpy.types.Object.throng_takes = CollectionProperty(type=ThrongTake)


def unregister() -> None:
    del bpy.types.Object.throng_takes
