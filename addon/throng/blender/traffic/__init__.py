"""Traffic in Blender: its settings, its panel and its models."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, PointerProperty

from ...engine.traffic.settings import BUILT_IN, SYSTEM, Kind, traffic_settings
from .. import ui
from ..edits import edited
from ..own_models import FACINGS, measure_models
from ..systems import SYSTEMS, Model, System
from .models import built_in_models

MAX_VEHICLES = 10_000_000


class ThrongTraffic(bpy.types.PropertyGroup):
    count: IntProperty(
        update=edited,
        name="Vehicles",
        description="How many are on the map. Each that leaves is replaced at an edge",
        default=10,
        min=0,
        max=MAX_VEHICLES,
        soft_max=5000,
    )
    collection: PointerProperty(
        update=edited,
        type=bpy.types.Collection,
        name="Own Models",
        description="Use these instead of the built-in vehicles. Each object with its children is one vehicle, "
        "and so is each child collection",
    )
    facing: EnumProperty(update=edited, name="Facing", description="Which way your models point", items=FACINGS)


for _kind in BUILT_IN:
    ThrongTraffic.__annotations__[_kind.name.lower()] = FloatProperty(
        update=edited,
        name=_kind.name,
        description="How common this kind is, relative to the others",
        default=_kind.share,
        min=0,
        max=100,
        step=100,
        precision=0,
    )


def _read(population: bpy.types.Object) -> dict[str, Any]:
    settings = population.throng_traffic
    if settings.collection:
        kinds = [Kind(m.model.name, m.length, m.width, 1) for m in measure_models(settings.collection, settings.facing)]
    else:
        kinds = [replace(kind, share=round(getattr(settings, kind.name.lower()), 3)) for kind in BUILT_IN]
    return traffic_settings(settings.count, kinds)


def _models(population: bpy.types.Object) -> list[Model]:
    settings = population.throng_traffic
    if settings.collection:
        return [measured.model for measured in measure_models(settings.collection, settings.facing)]
    return built_in_models()


def _draw(layout: bpy.types.UILayout, population: bpy.types.Object) -> None:
    settings, form = population.throng_traffic, ui.form(layout)
    form.prop(settings, "count")
    form.prop(settings, "collection")
    if settings.collection:
        form.prop(settings, "facing")
    else:
        mix = form.column(align=True)
        for kind in BUILT_IN:
            mix.prop(settings, kind.name.lower())


CLASSES = (ThrongTraffic,)


def register() -> None:
    bpy.types.Object.throng_traffic = PointerProperty(type=ThrongTraffic)
    description = "Add vehicles that drive on the scene's roads"
    SYSTEMS[SYSTEM] = System(SYSTEM, "Traffic", description, "AUTO", True, _read, _models, _draw)


def unregister() -> None:
    del SYSTEMS[SYSTEM], bpy.types.Object.throng_traffic
