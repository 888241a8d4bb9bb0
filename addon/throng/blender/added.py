"""The settings, panel and model of a system that was added from outside the package."""

import atexit
from functools import partial
from typing import Any

import bpy
import numpy as np
from bpy.props import IntProperty, PointerProperty
from mathutils import Matrix

from ..engine.added import MAX_COUNT, Added, Number
from ..engine.mesh import Mesh
from ..engine.shapes import prism
from . import fields, ui
from .edits import edited
from .meshes import built_in_object
from .model_parts import Model, Part
from .space import scene_of, unit_of
from .systems import SYSTEMS, System
from .timeline import Timeline
from .units import SCALED, fit_defaults

_WIDEST = 1e12
_groups: dict[str, type[bpy.types.PropertyGroup]] = {}


def add(system: Added) -> None:
    remove(system.name)
    if not _groups and not bpy.app.binary_path:  # The bpy module crashes at exit if anything is still registered.
        atexit.register(_remove_all)
    members = {"__annotations__": _properties(system)}
    _groups[system.name] = group = type(f"ThrongAdded_{system.name}", (bpy.types.PropertyGroup,), members)
    bpy.utils.register_class(group)
    setattr(bpy.types.Object, _attribute(system.name), PointerProperty(type=group))
    SYSTEMS[system.name] = System(
        system.name,
        _label(system.name),
        system.description,
        "PLUGIN",
        single=False,
        start=lambda population, context: fit_defaults(getattr(population, _attribute(system.name)), context.scene),
        anchors=lambda population: list(filter(None, _places(system, population).values())),
        read=partial(_read, system),
        models=partial(_models, system),
        draw=partial(_draw, system),
        frame_bytes=lambda _, population: population.settings["count"] * system.row.stored.itemsize,
    )


def remove(name: str) -> None:
    """Files keep their populations' settings, and their bakes still play."""
    if group := _groups.pop(name, None):
        del SYSTEMS[name]
        delattr(bpy.types.Object, _attribute(name))
        bpy.utils.unregister_class(group)
    if not _groups:
        atexit.unregister(_remove_all)


def _remove_all() -> None:
    for name in list(_groups):
        remove(name)


def _attribute(name: str) -> str:
    """Where an object holds the settings. The prefix keeps any name from clashing with Throng's own."""
    return f"throng_added_{name}"


def _label(name: str) -> str:
    return name.replace("_", " ").title()


def _properties(system: Added) -> dict[str, Any]:
    limits = {"default": system.count, "min": 0, "max": MAX_COUNT, "soft_max": max(system.count, 10_000)}
    found = {
        "count": IntProperty(name="Count", description="The most at once", update=edited, **limits, **fields.FIXED),
        "model": fields.pointer(
            "Model", "What each looks like, facing +X. With none, it is a dart", bpy.types.Object, poll=_is_model
        ),
    }
    found |= {own.name: _number(own) for own in system.numbers}
    for place in system.places:
        found[place.name] = fields.pointer(_label(place.name), place.description, bpy.types.Object)
    return found


def _number(own: Number) -> Any:
    if own.unit not in SCALED:
        return fields.number(_label(own.name), own.description, own.default, own.least, own.most, unit=own.unit)
    # It is stored in the scene's units, whatever they are, so the engine applies the limits, which are in metres.
    description = f"{own.description}. From {own.least:g} to {own.most:g} m{'/s' * (own.unit == 'VELOCITY')}"
    limits = {"low": -_WIDEST * (own.least < 0), "high": _WIDEST, "soft_min": own.least, "soft_max": own.most}
    return fields.number(_label(own.name), description, own.default, unit=own.unit, **limits)


def _is_model(settings: bpy.types.PropertyGroup, obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and not obj.throng_population.system


def _places(system: Added, population: bpy.types.Object) -> dict[str, bpy.types.Object | None]:
    return {own.name: getattr(getattr(population, _attribute(system.name)), own.name) for own in system.places}


def _read(system: Added, population: bpy.types.Object, timeline: Timeline) -> dict[str, Any]:
    settings = getattr(population, _attribute(system.name))
    timeline.ticks_a_second = system.ticks_a_second
    numbers = {own.name: timeline.track(settings, own.name) for own in system.numbers}
    places = {name: timeline.poses(obj) if obj else [] for name, obj in _places(system, population).items()}
    return system.settings(settings.count, numbers, places)


def _models(system: Added, population: bpy.types.Object) -> list[Model]:
    chosen = getattr(population, _attribute(system.name)).model
    obj, unit = (chosen, unit_of(scene_of(population))) if chosen else (built_in_object("Dart", _dart), 1.0)
    return [Model(_label(system.name), [Part(obj, Matrix.Diagonal(obj.scale * unit).to_4x4())])]


def _dart() -> Mesh:
    """A metre long."""
    tail = np.array([(0, 0.4, 0), (0, 0, 0.12), (0, -0.4, 0), (0, 0, -0.06)])
    prism(mesh := Mesh(), tail - (0.5, 0, 0), tail * 0.02 + (0.5, 0, 0), "Paint")
    return mesh


def _draw(system: Added, layout: bpy.types.UILayout, population: bpy.types.Object) -> None:
    settings = getattr(population, _attribute(system.name))
    names = [own.name for own in system.places] + [own.name for own in system.numbers]
    ui.props(ui.form(layout, keyable=True), settings, "count", "model", *names)
