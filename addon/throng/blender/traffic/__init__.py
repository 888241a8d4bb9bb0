"""Traffic in Blender: its settings, its panel and its models."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import PointerProperty

from ...engine.directing.settings import RATE
from ...engine.traffic.frames import frame_bytes
from ...engine.traffic.settings import BUILT_IN, SYSTEM, Settings
from .. import ui
from ..model_parts import Model
from ..own_models import mix
from ..own_models.groups import possible_owners
from ..own_models.rigid import kind_of, rigid_model, vehicle_survey
from ..systems import SYSTEMS, System
from ..timeline import Timeline
from .keyed import read_keyed
from .models import built_in_models, signal_lamps
from .properties import ThrongTraffic
from .starting import start_traffic


def _read(population: bpy.types.Object, timeline: Timeline) -> dict[str, Any]:
    settings = population.throng_traffic
    if settings.collection:
        kinds = [
            kind_of(own.group, vehicle_survey(own.group, own.choices), own.weight) for own in mix.entries_of(settings)
        ]
    else:
        kinds = [replace(kind, share=round(getattr(settings, kind.name.lower()), 3)) for kind in BUILT_IN]
    timeline.ticks_a_second = RATE
    count, flow = timeline.track(settings, "count"), timeline.track(settings, "flow")
    count = count if isinstance(count, list) else round(count)
    flow = flow if isinstance(flow, list) else round(flow, 2)
    drivers = (round(value, 3) for value in (settings.building_share / 100, settings.headway, settings.variety))
    return Settings(
        count, flow if settings.demand == "FLOW" else None, tuple(kinds), *drivers, **read_keyed(timeline)
    ).as_dict()


def _models(population: bpy.types.Object) -> list[Model]:
    settings = population.throng_traffic
    if settings.collection:
        return [rigid_model(own.group, vehicle_survey(own.group, own.choices)) for own in mix.entries_of(settings)]
    return built_in_models()


def _draw(layout: bpy.types.UILayout, population: bpy.types.Object) -> None:
    settings, form = population.throng_traffic, ui.form(layout)
    form.row().prop(settings, "demand", expand=True)
    ui.form(layout, keyable=True).prop(settings, "count" if settings.demand == "COUNT" else "flow")
    if body := ui.fold(layout, "throng_vehicles", "Vehicles"):
        mix.draw_models(body, settings)
        if not settings.collection:
            ui.props(body.column(align=True), settings, *(kind.name.lower() for kind in BUILT_IN))
    if body := ui.fold(layout, "throng_drivers", "Drivers"):
        for name in ("headway", "variety", "building_share"):
            body.prop(settings, name)


CLASSES = (*mix.CLASSES, ThrongTraffic)  # People, who are registered later, share the first.


def register() -> None:
    bpy.types.Object.throng_traffic = PointerProperty(type=ThrongTraffic)
    description = "Add vehicles that drive on the scene's roads"
    SYSTEMS[SYSTEM] = System(
        SYSTEM,
        "Traffic",
        description,
        "AUTO",
        True,
        _read,
        _models,
        _draw,
        frame_bytes,
        lambda _: signal_lamps(),
        start=start_traffic,
        named=lambda obj: possible_owners(obj.throng_traffic.collection),
    )


def unregister() -> None:
    del SYSTEMS[SYSTEM], bpy.types.Object.throng_traffic
