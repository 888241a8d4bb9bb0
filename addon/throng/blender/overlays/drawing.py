"""The overlays' switches, and drawing them."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

import bpy
import gpu
import numpy as np
from bpy.props import BoolProperty, PointerProperty

from ...engine.traffic.settings import SYSTEM as TRAFFIC
from .. import ui, watch
from ..centre import last_space
from ..directing.routes import paint_routes
from ..junctions.arrows import arrows_of, chosen_turns, paint_arrows, shown_phase
from ..junctions.holding import hold_keys
from ..junctions.properties import active_rule
from ..systems import baked_populations
from ..viewport.paint import Paint
from . import particles, passages, streets
from .clock import seconds_shown

_SWITCHES = {
    "lanes": ("Lane Directions", "Which way each lane runs. Bus lanes are amber"),
    "turns": ("Turns and Conflicts", "Green has priority, amber yields and red stops. Two cross or merge at each dot"),
    "signals": ("Signal State", "What each turn's signal shows in this frame"),
    "zones": ("Zone Cells", "Where vehicles and people wait"),
    "grades": ("Grade", "Of roads and passages: green is level, and red too steep"),
    "clearance": ("Clearance", "The room that each passage keeps free"),
    "radii": ("Capture Radii", "How far the heaviest particles reach"),
}
_handlers: list[object] = []


class ThrongOverlays(bpy.types.PropertyGroup):
    __annotations__ = {
        name: BoolProperty(name=label, description=text, options=set(), update=lambda _, context: ui.redraw())
        for name, (label, text) in _SWITCHES.items()
    }


def paints(context: bpy.types.Context) -> Iterator[tuple[Paint, bool]]:
    """In the World, with whether solids hide each. A tool shows what it works on, whatever the switches say."""
    scene, tool = context.scene, ui.active_tool(context)
    shown, status = scene.throng_overlays, watch.status(scene)

    def kept(name: str, make: Callable[[], Any], key: Hashable = None) -> Any:
        if name not in status.paints or status.paints[name][0] != key:
            status.paints[name] = (key, make())
        return status.paints[name][1]

    if network := status.network:
        if shown.grades:
            yield kept("grades", lambda: streets.grades(network)), True
        if shown.lanes or tool in ("throng.zone", "throng.hero"):
            yield kept("lanes", lambda: streets.lanes(network)), True
        if shown.zones or tool == "throng.zone":
            yield kept("zones", lambda: streets.zones(status.zones)), True
        if shown.turns:
            yield kept("turns", lambda: streets.turns(network)), True
        if shown.signals:
            traffic = next(iter(baked_populations(scene, TRAFFIC)), None)
            holds, seconds = hold_keys(scene), seconds_shown(scene, traffic)
            hours = max(seconds, 0) // 3600 + 1
            signals = kept("signals", lambda: streets.Signals(network, dict(holds), 3600 * hours), (holds, hours))
            yield kept("lights", lambda: signals.at(seconds), (holds, seconds)), True
        if (rule := active_rule(scene)) and (tool == "throng.junction" or shown_phase(network, rule)):
            key = (rule.id, rule.active_turn, rule.shown_phase)
            yield (
                kept("arrows", lambda: paint_arrows(arrows_of(network, rule), chosen_turns(network, rule)), key),
                False,
            )
    if shown.grades or tool == "throng.passage":
        yield kept("floors", lambda: passages.grades(status.passages)), False
    if shown.clearance:
        yield kept("clearance", lambda: passages.clearance(status.passages)), False
    met = {name: outcome.is_met for name, outcome in status.outcomes.items()}
    yield kept("heroes", lambda: paint_routes(scene, status.routes, met)), False
    if shown.radii:
        yield particles.radii(scene, np.array(context.region_data.view_matrix)[:2, :3]), False


def _draw() -> None:
    if bpy.context.space_data.overlay.show_overlays:
        with gpu.matrix.push_pop():
            gpu.matrix.multiply_matrix(last_space(bpy.context.scene).into_scene)
            for paint, hidden_by_solids in paints(bpy.context):
                paint.draw(hidden_by_solids)


class _Switches:
    def draw(self: bpy.types.Panel, context: bpy.types.Context) -> None:
        grid = self.layout.grid_flow(row_major=True, even_columns=True, align=True)
        grid.active = context.space_data.overlay.show_overlays
        ui.props(grid, context.scene.throng_overlays, *_SWITCHES)


class THRONG_PT_overlays(_Switches, ui.Panel, bpy.types.Panel):
    bl_label = "Overlays"
    bl_options = {"DEFAULT_CLOSED"}


class THRONG_PT_overlay_menu(_Switches, bpy.types.Panel):
    bl_label = "Throng"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_parent_id = "VIEW3D_PT_overlay"


CLASSES = (ThrongOverlays, THRONG_PT_overlays, THRONG_PT_overlay_menu)


def register() -> None:
    bpy.types.Scene.throng_overlays = PointerProperty(type=ThrongOverlays)
    _handlers.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def unregister() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    del bpy.types.Scene.throng_overlays
