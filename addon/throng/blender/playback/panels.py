"""The Playback panel."""

import bpy

from .. import ui
from ..agents.converted import waiting
from ..systems import populations_of
from .distant import AS_POINTS, DISTANCE, FROM, MOST, SIMPLIFY
from .inputs import get_input, input_property
from .keyed import BAKE, keyed_agents
from .modifier import find_modifier


class THRONG_PT_playback(ui.Panel, bpy.types.Panel):
    bl_label = "Playback"
    bl_order = 1

    def draw(self, context: bpy.types.Context) -> None:
        populations = populations_of(context.scene)
        for population in populations:
            if modifier := find_modifier(population):
                if len(populations) > 1:
                    self.layout.label(text=population.name, translate=False)
                form = ui.form(self.layout, keyable=True)
                keyed = get_input(modifier, "Use Keyed Time")
                for name, text in [("Time", "Time (s)")] if keyed else [("Speed", "Speed"), ("Offset", "Offset (s)")]:
                    form.prop(*input_property(modifier, name), text=text)
                form.prop(*input_property(modifier, "Use Keyed Time"), text="Keyed Time")
                _draw_distant(context, self.layout, modifier)
        self.layout.operator("throng.convert", icon="KEYINGSET")
        keyed = [(obj, population) for population in populations for obj in keyed_agents(population)]
        if keyed:
            self.layout.operator("throng.unconvert", icon="LOOP_BACK")
        if old := sum(obj.get(BAKE) != population.throng_population.inputs for obj, population in keyed):
            ui.notice(context, self.layout, f"{old} keyframed agents keep the keys of an earlier bake.", "ERROR")
        if aside := sum(len(waiting(population)) for population in populations):
            text = (
                f"{aside} keyframed agents are hidden, since they are not in this bake. They come back with their own."
            )
            ui.notice(context, self.layout, text)


def _draw_distant(context: bpy.types.Context, layout: bpy.types.UILayout, modifier: bpy.types.NodesModifier) -> None:
    if SIMPLIFY not in modifier.node_group.interface.items_tree:
        ui.notice(context, layout, "Bake again to simplify distant agents.")
        return
    form = ui.form(layout, keyable=True)
    form.prop(*input_property(modifier, MOST), text="Jointed Up To")
    form.prop(*input_property(modifier, SIMPLIFY), text="Simplify Distant")
    if get_input(modifier, SIMPLIFY):
        form.prop(*input_property(modifier, DISTANCE), text="Beyond (m)")
        form.prop_search(*input_property(modifier, FROM), bpy.data, "objects", text="From", icon="CAMERA_DATA")
        form.prop(*input_property(modifier, AS_POINTS), text="As Points")
        if not (get_input(modifier, FROM) or context.scene.camera):
            ui.notice(context, layout, "With no camera or object, the distance is from the origin.")


CLASSES = (THRONG_PT_playback,)
