"""The box that the viewport draws round the picked agent."""

import contextlib

import bpy

from ...engine.errors import ThrongError
from ..playback.fixed import ids_of
from ..viewport.paint import AMBER, GREY, Paint
from ..viewport.picking import View
from .boxes import Boxes
from .fixes import picked

_handlers: list[object] = []


def highlight(context: bpy.types.Context) -> Paint:
    paint, fix = Paint(), picked(context.scene)
    if fix and not fix.id_data.throng_agents.previewing:
        with contextlib.suppress(ThrongError, OSError, ValueError):  # The Bake panel tells of damage.
            for index in range(len((boxes := Boxes(context.scene, fix.id_data, ids_of(fix))).rows)):
                boxes.outline(index, paint, View(context), GREY if fix.hide else AMBER)
    return paint


def _draw() -> None:
    if bpy.context.space_data.overlay.show_overlays and picked(bpy.context.scene):
        highlight(bpy.context).draw()


def register() -> None:
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
