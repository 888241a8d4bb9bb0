"""People in Blender: their settings, their panel and their figure."""

from typing import Any

import bpy
from bpy.props import EnumProperty, PointerProperty
from mathutils import Matrix

from ...engine.crowds import figure
from ...engine.crowds.frames import frame_bytes
from ...engine.crowds.settings import PRESSING, STROLLING, SYSTEM, Settings
from ...engine.directing.settings import RATE
from .. import ui, units
from ..edits import edited
from ..meshes import built_in_object
from ..model_parts import LEFT_ARM, LEFT_LEG, RIGHT_ARM, RIGHT_LEG, Model, Part
from ..own_models import mix
from ..own_models.groups import possible_owners
from ..own_models.walkers import person_model, person_survey
from ..shapes import has_shape
from ..systems import SYSTEMS, System
from ..timeline import Timeline
from .places import ROLES, named_places, read_places
from .properties import ThrongCrowds
from .starting import start_people


def _read(population: bpy.types.Object, timeline: Timeline) -> dict[str, Any]:
    own = population.throng_crowds
    figures = {name: round(getattr(own, name), 3) for name in ("reach", "speed", "variety", "stop_share")}
    east, north, _ = timeline.space.origin
    places, centre = read_places(timeline), (round(own.centre.x - east, 2), round(own.centre.y - north, 2))
    gap = STROLLING if own.manner == "STROLL" else PRESSING
    entries = mix.entries_of(own) if own.collection else []
    for entry in entries:  # The bake does not need this, but should not start with a model that can't be shown.
        person_survey(entry.group, entry.choices, entry.actions)
    figures["shares"] = tuple(entry.weight for entry in entries)
    timeline.ticks_a_second = RATE
    count = timeline.track(own, "count")
    count = count if isinstance(count, list) else round(count)
    return Settings(count, own.once, places, own.pavements, centre, time_gap=gap, **figures).as_dict()


def _models(population: bpy.types.Object) -> list[Model]:
    if (own := population.throng_crowds).collection:
        return [person_model(entry.group, entry.choices, entry.actions) for entry in mix.entries_of(own)]
    shapes = {"Person": figure.trunk, "Leg": figure.leg, "Arm": figure.arm}
    trunk, leg, arm = (built_in_object(name, make, smooth=True) for name, make in shapes.items())
    limbs = [
        Part(source, Matrix.Translation((x, hand * y, z)), role)
        for source, (x, y, z), roles in (
            (leg, figure.HIP, (LEFT_LEG, RIGHT_LEG)),
            (arm, figure.SHOULDER, (LEFT_ARM, RIGHT_ARM)),
        )
        for hand, role in zip((1, -1), roles, strict=True)
    ]
    return [Model("Person", [Part(trunk, Matrix.Identity(4)), *limbs])]


def _draw(layout: bpy.types.UILayout, population: bpy.types.Object) -> None:
    settings, form = population.throng_crowds, ui.form(layout)
    form.prop(settings, "count")
    if body := ui.fold(layout, "throng_places", "Places"):
        if has_shape(obj := bpy.context.object):
            body.prop(obj, "throng_role", text=obj.name, translate=False)
        else:
            body.label(text="Select an object to mark it.")
        units.props(body, settings, "once", "pavements", *["centre", "reach"] * settings.pavements)
    if body := ui.fold(layout, "throng_walkers", "Walkers"):
        body.row().prop(settings, "manner", expand=True)
        units.props(body, settings, "speed", "variety", "stop_share")
    if body := ui.fold(layout, "throng_people_models", "Models"):
        mix.draw_models(body, settings)


CLASSES = (ThrongCrowds,)


def register() -> None:
    bpy.types.Object.throng_crowds = PointerProperty(type=ThrongCrowds)
    bpy.types.Object.throng_role = EnumProperty(
        name="For People", description="What this object is to people", items=ROLES, update=edited
    )
    description = "Add people who walk on pavements and on meshes marked as walkable"
    SYSTEMS[SYSTEM] = System(
        SYSTEM,
        "People",
        description,
        "COMMUNITY",
        True,
        _read,
        _models,
        _draw,
        frame_bytes,
        start=start_people,
        named=lambda obj: [*named_places(obj), *possible_owners(obj.throng_crowds.collection)],
    )


def unregister() -> None:
    del SYSTEMS[SYSTEM], bpy.types.Object.throng_crowds, bpy.types.Object.throng_role
