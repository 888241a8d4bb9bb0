"""Showing lengths and speeds in a scene whose unit scale is not 1.

Blender multiplies what it shows by that scale. Settings are stored in metres, so that their defaults and limits hold in
any scene, and each has a twin in Blender's units for panels to draw. A twin can't be keyframed, so the settings that
bakes read as tracks have none: they are in Blender's units themselves, like Blender's own.
"""

from typing import Any, TypeVar

import bpy
import numpy as np
from bpy.app.handlers import persistent

from . import ui
from .edits import edited
from .space import unit_of

KMH = 3.6  # In one metre a second.
SCALED = ("LENGTH", "VELOCITY")
_TWIN = "{}_in_units"
_SHARED = ("name", "description", "unit", "subtype", "size", "step", "precision")
_WIDEST = 1e12
_Owner = TypeVar("_Owner", bound=type)


def in_metres(owner: _Owner) -> _Owner:
    """Gives a twin to each length and speed of a property group or an operator."""
    for name, declared in list(owner.__annotations__.items()):
        if declared.keywords.get("unit") in SCALED:
            owner.__annotations__[_TWIN.format(name)] = _twin(name, declared)
    return owner


def _twin(name: str, declared: Any) -> Any:
    low, high = declared.keywords["min"], declared.keywords["max"]

    def read(owner: bpy.types.bpy_struct) -> Any:
        return (np.array(getattr(owner, name), float) / unit_of(bpy.context.scene)).tolist()

    def write(owner: bpy.types.bpy_struct, value: Any) -> None:
        setattr(owner, name, (np.array(value, float) * unit_of(bpy.context.scene)).clip(low, high).tolist())

    shared = {key: value for key, value in declared.keywords.items() if key in _SHARED}
    least = -_WIDEST if low < 0 else 0
    return declared.function(**shared, min=least, max=_WIDEST, options={"HIDDEN", "SKIP_SAVE"}, get=read, set=write)


def props(layout: bpy.types.UILayout, owner: bpy.types.bpy_struct, *names: str, **options: Any) -> None:
    """As `ui.props`, for settings of which some may be in metres."""
    is_scaled = unit_of(bpy.context.scene) != 1
    for name in names:
        layout.prop(owner, twin if is_scaled and hasattr(owner, twin := _TWIN.format(name)) else name, **options)


def fit_defaults(settings: bpy.types.PropertyGroup, scene: bpy.types.Scene) -> None:
    """For settings in Blender's units: those never set become as large as their defaults are in metres."""
    if (unit := unit_of(scene)) != 1:
        for own in settings.bl_rna.properties:
            if own.unit in SCALED and not settings.is_property_set(own.identifier):
                setattr(settings, own.identifier, (np.array(getattr(settings, own.identifier)) / unit).tolist())


def length_text(metres: float, digits: int = 3) -> str:
    system = "IMPERIAL" if bpy.context.scene.unit_settings.system == "IMPERIAL" else "METRIC"
    return bpy.utils.units.to_string(system, "LENGTH", metres, precision=digits)


class THRONG_PT_units(ui.Panel, bpy.types.Panel):
    bl_label = "Units"
    bl_order = 2

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.scene.unit_settings.scale_length != 1 and context.scene.unit_settings.system != "NONE"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(context.scene.throng, "use_unit_scale")
        self.layout.label(text=f"One unit is {length_text(unit_of(context.scene))}.")


@persistent
def listen(*_: object) -> None:
    """The dependency graph does not notice a change of units. Blender forgets who listens whenever it opens a file."""
    stop_listening()
    for name in ("scale_length", "system"):
        key = (bpy.types.UnitSettings, name)
        bpy.msgbus.subscribe_rna(key=key, owner=THRONG_PT_units, args=(None, None), notify=edited)


def stop_listening() -> None:
    bpy.msgbus.clear_by_owner(THRONG_PT_units)
