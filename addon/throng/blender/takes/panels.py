"""The Takes panel."""

import bpy

from .. import ui, watch
from ..freshness.review import Verdict
from ..playback.modifier import frames_folder
from ..systems import baked_populations
from .keeping import Take, is_playing, takes_of, unkept

MISSING, OUT_OF_DATE = "Missing", "Out of date"


def state_of(scene: bpy.types.Scene, take: Take) -> str:
    """Empty if it is what a bake would give now."""
    if not all(frames_folder(part.id_data, part.bake).is_dir() for part in take):
        return MISSING
    bakes = (part.id_data.throng_population if part.playing else part.bake for part in take)
    return OUT_OF_DATE if watch.verdict(scene, bakes) is Verdict.CHANGED else ""


class THRONG_PT_takes(ui.Panel, bpy.types.Panel):
    bl_label = "Takes"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(baked_populations(context.scene) or takes_of(context.scene))

    def draw(self, context: bpy.types.Context) -> None:
        scene, column = context.scene, self.layout.column(align=True)
        states = {key: (take, state_of(scene, take)) for key, take in takes_of(scene).items()}
        for key, (take, state) in states.items():
            row, playing = column.row(align=True), is_playing(take)
            icon = "RADIOBUT_ON" if playing else "RADIOBUT_OFF"
            row.operator("throng.switch_take", text="", icon=icon, depress=playing).take = key
            row.prop(take[0], "title", text="", icon={MISSING: "ERROR", OUT_OF_DATE: "TIME"}.get(state, "NONE"))
            row.operator("throng.delete_take", text="", icon="X").take = key
        found = {state for _, state in states.values()}
        if OUT_OF_DATE in found:
            self.layout.label(text="Baked before the scene changed", icon="TIME")
        if MISSING in found:
            self.layout.label(text="Its frames are missing", icon="ERROR")
        again = any(is_playing(take) for take, _ in states.values()) and not unkept(scene)
        self.layout.operator("throng.keep_take", text="Keep a Copy" if again else "Keep as Take", icon="BOOKMARKS")


CLASSES = (THRONG_PT_takes,)
