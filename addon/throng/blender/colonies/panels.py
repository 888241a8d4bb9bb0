"""The ants' settings."""

import bpy

from ...engine.colonies import settings
from .. import ui, units
from ..playback.inputs import input_property
from ..playback.modifier import find_modifier
from ..shapes import has_shape
from .scents import SHOW, sliders

_PLACE_SETTINGS = {
    settings.NEST: ("colony", "ants", "present"),
    settings.FOOD: ("crumbs", "quality", "present"),
    settings.OBSTACLE: ("present",),
    settings.PATCH: ("holds", "present"),
    settings.THREAT: ("danger", "present"),
}


def draw_colonies(layout: bpy.types.UILayout, population: bpy.types.Object) -> None:
    own, form = population.throng_colonies, ui.form(layout, keyable=True)
    units.props(form, own, "size", "speed")
    row = layout.row(align=True)
    for role in (settings.NEST, settings.FOOD, settings.THREAT):
        row.operator("throng.add_ant_place", text=role.title(), icon="ADD").role = role
    if body := ui.fold(layout, "throng_ant_places", "Places", keyable=True, opened=True):
        if has_shape(obj := bpy.context.object):
            body.prop(obj.throng_ants, "role", text=obj.name, translate=False)
            ui.props(body, obj.throng_ants, *_PLACE_SETTINGS.get(obj.throng_ants.role, ()))
        else:
            body.label(text="Select an object to mark it.")
    if body := ui.fold(layout, "throng_ant_behaviours", "Behaviours"):
        body.use_property_split = False
        for name in settings.BEHAVIOURS:
            split = body.split(factor=0.68, align=True)
            split.prop(own, f"use_{name}")
            value = split.row()
            value.active = getattr(own, f"use_{name}")
            value.prop(own, name, text="")
    if body := ui.fold(layout, "throng_ant_colony", "Colony", keyable=True):
        ui.props(
            body, own, "defenders", "workers", "scouts", "wander", "marking", "patience", "replacement", "use_warm_up"
        )
    if body := ui.fold(layout, "throng_ant_scents", "Scents"):
        for name in settings.CHANNELS:
            column = body.column(align=True)
            column.prop(own, f"{name}_half_life", text=name.title())
            column.prop(own, f"{name}_spread")
    if body := ui.fold(layout, "throng_ant_overlay", "On the Ground"):
        body.prop(own, "keep_scents")
        if own.keep_scents and (modifier := find_modifier(population)):
            body.prop(*input_property(modifier, SHOW), text=SHOW)
            for name, slider in sliders(population).items():
                body.prop(slider, "default_value", text=name.title())
    if body := ui.fold(layout, "throng_ant_statistics", "Statistics"):
        row = body.row(align=True)
        row.operator("throng.show_colony_plot", icon="GRAPH")
        row.operator("throng.export_colony_statistics", icon="EXPORT")
