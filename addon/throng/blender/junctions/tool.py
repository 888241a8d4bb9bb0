"""The Junction tool."""

from typing import TYPE_CHECKING

import bpy
import numpy as np
from mathutils import Vector

from ...engine.errors import ThrongError
from ...engine.streets import ROUNDABOUT
from .. import ui, watch
from ..centre import last_space
from ..viewport.picking import Segments, View
from .arrows import arrows_of, shown_phase
from .listing import find_junctions
from .properties import active_rule, active_turn

if TYPE_CHECKING:
    from ...engine.roads.network import Network

_TO_ARROW, _TO_JUNCTION = 9, 40  # Pixels.
_POCKET, _RING_SIDE = 40.0, 6.0  # Metres.


def _ring_middle(network: "Network", rule: bpy.types.PropertyGroup) -> np.ndarray | None:
    links = (piece.link for own in find_junctions(network, rule) for piece in own.layout.space.pieces)
    ring = {run.road.id for link in links for run in link.runs if run.road.roundabout}
    lines = [link.points for link in network.links if link.runs[0].road.id in ring]
    return np.vstack(lines).mean(axis=0) if lines else None


def _junction_under(scene: bpy.types.Scene, view: View, mouse: Vector) -> Vector:
    status, space = watch.status(scene), last_space(scene)
    if status.unchecked:
        raise ThrongError("With so many roads, the junctions wait for Update Surface, in the Roads panel.")
    if (network := status.network) is None:
        raise ThrongError(status.problem or "There is no junction yet: draw two roads that meet.")
    layouts = [own.layout for own in network.junctions if own.ids and own.layout.possible]
    pieces = [(layout, piece.link) for layout in layouts for piece in layout.space.pieces]
    lines = [space.to_scene(link.points[[0, len(link.points) // 2, -1]]) for _, link in pieces]
    if near := view.nearest(mouse, Segments(lines)):
        layout, link = pieces[near.line]
        if near.pixels < _TO_JUNCTION + link.section.half_width / space.unit / view.units_a_pixel(near.point):
            return Vector(space.to_scene(layout.middle))
    for rule in (rule for rule in scene.throng_junctions.rules if rule.control == ROUNDABOUT):
        if (middle := _ring_middle(network, rule)) is not None:
            middle = Vector(space.to_scene(middle))
            if (view.level_with(mouse, middle) - middle).length * space.unit < rule.ring_radius + _RING_SIDE:
                return Vector(space.to_scene(find_junctions(network, rule)[0].layout.middle))
    raise ThrongError("There is no junction here: click where roads meet.")


class THRONG_OT_click_junction(bpy.types.Operator):
    """Show a junction's turns, or change the turn under the mouse"""

    bl_idname = "throng.click_junction"
    bl_label = "Choose Junction or Turn"
    bl_options = {"INTERNAL"}  # What it calls has the undo step.

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        view, scene = View(context), context.scene
        network, rule, mouse = watch.status(scene).network, active_rule(scene), view.mouse(event)
        arrows = arrows_of(network, rule) if network and rule else []
        near = view.nearest(mouse, Segments([last_space(scene).to_scene(arrow.points) for arrow in arrows]))
        try:
            if not (network and rule and near and near.pixels < _TO_ARROW):
                return bpy.ops.throng.pick_junction("EXEC_DEFAULT", True, place=_junction_under(scene, view, mouse))
            rule.active_turn = arrows[near.line].turn
            ui.redraw()
            if shown_phase(network, rule):
                return bpy.ops.throng.edit_phases("EXEC_DEFAULT", True, action="TOGGLE")
        except (ThrongError, RuntimeError) as error:
            self.report({"WARNING"}, f"{ui.cause_of(error)}.")
            return {"CANCELLED"}
        bpy.ops.wm.call_menu(name="THRONG_MT_turn")
        return {"FINISHED"}


class THRONG_OT_toggle_pocket(ui.Operator, bpy.types.Operator):
    """Add or remove a lane for this turn alone"""

    bl_idname = "throng.toggle_pocket"
    bl_label = "Turn Pocket"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        rule, turn = active_rule(context.scene), active_turn(context.scene)
        if rule and rule.control == ROUNDABOUT:
            return ui.refuse(cls, "A roundabout has no pockets")
        return bool(turn and not turn.is_straight) or ui.refuse(cls, "Choose a turn to the left or the right")

    def run(self, context: bpy.types.Context) -> None:
        if turn := active_turn(context.scene):
            turn.pocket = _POCKET * (not turn.pocket)
        watch.refresh(context.scene)


class THRONG_MT_turn(bpy.types.Menu):
    bl_label = "Turn"

    def draw(self, context: bpy.types.Context) -> None:
        if turn := active_turn(context.scene):
            self.layout.props_enum(turn, "turn_class")
            self.layout.separator()
            self.layout.operator("throng.toggle_pocket", text=f"{'Remove' if turn.pocket else 'Add'} Turn Pocket")


CLASSES = (THRONG_OT_click_junction, THRONG_OT_toggle_pocket, THRONG_MT_turn)
