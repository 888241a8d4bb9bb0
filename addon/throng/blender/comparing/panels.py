"""The Compare panel."""

from typing import Any

import bpy

from ...engine.comparing.settings import MEASURES, STEPS
from ...engine.comparing.words import BETTER, NOISE, SAME, WORSE, figure
from .. import ui
from .running import Last

_ICONS = {BETTER: "CHECKMARK", WORSE: "X", NOISE: "RNDCURVE", SAME: "REMOVE"}


class THRONG_PT_compare(ui.Panel, bpy.types.Panel):
    bl_label = "Compare"
    bl_order = 1
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        own, form = context.scene.throng_compare, ui.form(self.layout)
        split = form.split(factor=0.4)
        split.alignment = "RIGHT"
        split.label(text="A")
        split.row().label(text=context.scene.name, icon="SCENE_DATA")
        ui.props(form, own, "other", "seeds", "seconds")
        row = form.row(align=True)
        row.prop(own, "counts")
        row.operator("throng.blank_counts", text="", icon="FILE_NEW")
        row = self.layout.row(align=True)
        row.scale_y = 1.4
        if Last.job:
            done = Last.job.progress / STEPS
            row.progress(factor=done, text=f"{done:.0%}" if done else "Preparing…")
            row.operator("throng.cancel_compare", text="", icon="CANCEL")
        else:
            row.operator("throng.compare", icon="ARROW_LEFTRIGHT")
        if Last.failure:
            ui.notice(context, self.layout, Last.failure, "ERROR")
        elif Last.result:
            _draw_result(context, self.layout, Last.result)
        elif len(bpy.data.scenes) < 2:
            ui.notice(context, self.layout, "For design B, make a Full Copy of this scene and change it.")


def _draw_result(context: bpy.types.Context, layout: bpy.types.UILayout, result: dict[str, Any]) -> None:
    ui.notice(context, layout, f'A is "{result["a"]["name"]}", and B "{result["b"]["name"]}". {result["verdict"]}')
    for warning in result["warnings"]:
        ui.notice(context, layout, warning, "ERROR")
    rows = [("", "BLANK1", "A", "B")]
    for key, label, unit, *_ in MEASURES:
        values = ["none" if (mean := result[side][key]) is None else figure(mean) for side in "ab"]
        rows.append(
            (
                label + f" ({unit})" * (unit != "veh"),
                _ICONS.get(result["difference"][key]["verdict"], "BLANK1"),
                values[0],
                values[1],
            )
        )
    column = layout.column(align=True)
    for label, icon, *values in rows:
        split = column.split(factor=0.66)
        split.label(text=label, icon=icon)
        for value in values:
            cell = split.row()
            cell.alignment = "RIGHT"
            cell.label(text=value)
    layout.operator("throng.open_comparison", icon="URL")


CLASSES = (THRONG_PT_compare,)
