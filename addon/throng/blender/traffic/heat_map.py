"""Traffic's results as a heat map on the roads."""

import contextlib
import zlib
from typing import Any
from zipfile import BadZipFile

import bpy
import numpy as np
from bpy.props import EnumProperty

from ...engine.cache.tables import MEASURES
from ...engine.errors import ThrongError
from ...engine.mesh import Mesh
from ...engine.traffic.settings import HEAT, SYSTEM
from .. import ui
from ..meshes import new_object
from ..playback.modifier import baked_file
from ..space import placement_of
from ..systems import baked_populations

_MARK = "throng_heat"
_LIFT = 0.06
# For each of MEASURES: its label and unit, and whether more is worse.
_LABELS = dict(
    zip(
        MEASURES,
        [
            ("Flow", "vehicles/h", True),
            ("Speed", "km/h", False),
            ("Queue", "vehicles", True),
            ("Delay", "s a vehicle", True),
        ],
        strict=True,
    )
)
_RAMP = np.array([(0.02, 0.12, 0.55), (0.85, 0.75, 0.15), (0.75, 0.02, 0.02)])
_UNUSED = 0.15


def _traffic(scene: bpy.types.Scene) -> Any:
    """The baked traffic population, or None."""
    return next(iter(baked_populations(scene, SYSTEM)), None)


def _heat_map(scene: bpy.types.Scene) -> bpy.types.Object | None:
    return next((obj for obj in scene.objects if _MARK in obj), None)


class THRONG_OT_heat_map(ui.Operator, bpy.types.Operator):
    """Colour each lane by one of the bake's results"""

    bl_idname = "throng.heat_map"
    bl_label = "Heat Map"

    measure: EnumProperty(
        name="Measure",
        description="What the lanes are coloured by",
        items=[*((key, label, unit) for key, (label, unit, _) in _LABELS.items()), ("NONE", "None", "Remove it")],
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(_traffic(context.scene)) or ui.refuse(cls, "Bake traffic first")

    def run(self, context: bpy.types.Context) -> None:
        old = _heat_map(context.scene)
        if self.measure != "NONE":
            _add(context.scene, self.measure)
            for area in context.screen.areas if context.screen else ():
                if area.type == "VIEW_3D" and area.spaces.active.shading.type == "SOLID":
                    area.spaces.active.shading.type = "MATERIAL"
        if old:
            bpy.data.batch_remove([old, old.data])


def _add(scene: bpy.types.Scene, measure: str) -> bpy.types.Object:
    try:
        with (path := baked_file(_traffic(scene), HEAT)).open("rb") as file, np.load(file) as data:
            quads, values = data["quads"], data["values"]
    except (OSError, EOFError, ValueError, KeyError, BadZipFile, zlib.error) as error:
        raise ThrongError(f"The bake's file {path} is damaged, so bake again.") from error
    label, unit, more_is_worse = _LABELS[measure]
    shown = values[:, MEASURES.index(measure)]
    top = max(float(np.nan_to_num(shown).max()), 1.0)
    badness = shown / top if more_is_worse else 1 - shown / top
    colours = np.column_stack([*(np.interp(badness, (0, 0.5, 1), part) for part in _RAMP.T), np.ones(len(shown))])
    mesh = Mesh()
    mesh.add_polygons(quads + (0, 0, _LIFT), "Heat")
    obj = new_object(f"{label} Heat Map", mesh, scene.collection)
    placement_of(_traffic(scene)).place(obj)
    colour = obj.data.color_attributes.new("heat", "FLOAT_COLOR", "CORNER")
    colour.data.foreach_set(
        "color", np.repeat(np.nan_to_num(colours, nan=_UNUSED), 4, axis=0).astype(np.float32).ravel()
    )
    obj.data.color_attributes.active_color = colour
    for name, column in zip(MEASURES, np.nan_to_num(values).T, strict=True):
        obj.data.attributes.new(name, "FLOAT", "FACE").data.foreach_set("value", column.copy())
    low, high = ("blue", "red") if more_is_worse else ("red", "blue")
    obj[_MARK] = f"{label}: {low} is 0, and {high} is {top:.0f} {unit}. Grey lanes were not used."
    obj["inputs"] = _traffic(scene).throng_population.inputs
    return obj


def follow_bake(scene: bpy.types.Scene) -> None:
    """A heat map shows the same measure of the bake that now plays. If it can't, the panel says that it is old."""
    if (heat := _heat_map(scene)) and heat.is_editable and _traffic(scene):
        measure = next(key for key, (label, *_) in _LABELS.items() if heat[_MARK].startswith(label))
        with contextlib.suppress(ThrongError):
            new, old = _add(scene, measure), heat.data
            heat.data, heat[_MARK], heat["inputs"] = new.data, new[_MARK], new["inputs"]
            placement_of(new).place(heat)
            bpy.data.batch_remove([new, *[old] * (not old.users)])


def draw_heat_map(context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
    if heat := _heat_map(context.scene):
        ui.notice(context, layout, heat[_MARK])
        if (traffic := _traffic(context.scene)) and traffic.throng_population.inputs != heat["inputs"]:
            ui.notice(context, layout, "The heat map is from an earlier bake.", "ERROR")


CLASSES = (THRONG_OT_heat_map,)
