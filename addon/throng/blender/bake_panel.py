"""The Bake panel."""

from collections.abc import Sequence
from pathlib import Path

import bpy

from ..engine.looping.census import read_census
from . import ui, watch
from .bake_operators import THRONG_OT_bake
from .baking import Bake
from .devices import AUTOMATIC, Listing
from .freshness.review import Verdict
from .old_bakes import Old, old_bakes, summary
from .playback.modifier import frames_folder
from .systems import baked_populations

_FULL = 0.9


class THRONG_PT_bake(ui.Panel, bpy.types.Panel):
    bl_label = "Bake"

    def draw(self, context: bpy.types.Context) -> None:
        Listing.request()
        settings = context.scene.throng
        row = self.layout.row(align=True)
        row.scale_y = 1.4
        if bake := Bake.running:
            row.progress(factor=bake.frames_done / bake.world.frame_count, text=progress_text(bake))
            row.operator("throng.cancel_bake", text="", icon="CANCEL")
        else:
            row.operator("throng.bake", icon="PHYSICS")
            row.operator("throng.free_bake", text="", icon="TRASH")
        row = self.layout.row()
        row.prop(context.scene, "throng_auto_bake")
        row.prop(settings, "loop")
        if size := watch.estimated_size(context.scene):
            self.layout.label(text=f"≈ {ui.size_text(size)}", icon="DISK_DRIVE")
        old = old_bakes()
        for text, icon in [] if Bake.running else notices(context.scene, old):
            ui.notice(context, self.layout, text, icon)
        if not Bake.running and watch.verdict(context.scene) is Verdict.DOUBTFUL:
            self.layout.operator("throng.check_bake", icon="VIEWZOOM")
        if old:
            row = self.layout.row()
            row.label(text=summary(old))
            row.operator("throng.clear_bakes")
        if form := ui.fold(self.layout, "throng_bake_settings", "Settings"):
            ui.props(form, settings, "seed", "warm_up")
            ui.optional(form, settings, "seconds", "Own Length")
            ui.optional(form, settings, "fps", "Own FPS")
            split = form.split(factor=0.4)
            split.alignment = "RIGHT"
            split.label(text="Device")
            row = split.row(align=True)
            row.alignment = "EXPAND"
            row.menu("THRONG_MT_devices", text=settings.device or AUTOMATIC)
            row.operator("throng.doctor", text="", icon="INFO")


def progress_text(bake: Bake) -> str:
    if (left := bake.seconds_left()) is None:
        return "Preparing…"
    minutes, seconds = divmod(round(left), 60)
    return f"{bake.frames_done / bake.world.frame_count:.0%}, {minutes}:{seconds:02d} left"


def notices(scene: bpy.types.Scene, old: Sequence[Old] = ()) -> list[tuple[str, str]]:
    problems = dict.fromkeys([Listing.error, THRONG_OT_bake.failure])
    found = [(problem, "ERROR") for problem in problems if problem]
    baked = baked_populations(scene)
    if missing := [obj.name for obj in baked if not frames_folder(obj).is_dir()]:
        found.append((f'The baked frames of "{missing[0]}" are missing. Bake again.', "ERROR"))
    elif fault := watch.status(scene).damage:
        found.append((fault, "ERROR"))
    elif (verdict := watch.verdict(scene)) is Verdict.CHANGED:
        is_range_alone = watch.verdict(scene, with_range=False) is Verdict.CURRENT
        found.append((f"The {'frame range' if is_range_alone else 'scene'} has changed since the bake.", "ERROR"))
    elif verdict is Verdict.DOUBTFUL:
        found.append(("The animation may have changed since the bake. It takes a while to check.", "QUESTION"))
    elif verdict is Verdict.CHECKING:
        found.append(("Checking the bake against the scene…", "TIME"))
    elif baked:
        record = baked[0].throng_population
        found.append((f"{record.frames} frames baked{', as a loop' * record.loop}.", "CHECKMARK"))
        found += [(text, "INFO") for obj in baked if obj.throng_population.loop and (text := _thinned(obj))]
    if any(own.is_stopped and own.manifest.owner == Path(bpy.data.filepath).name for own in old):
        found.append(("A bake was stopped. Bake goes on from there, if the scene is still the same.", "PAUSE"))
    return found


def _thinned(population: bpy.types.Object) -> str:
    """Empty if its loop is about as busy as an ordinary bake."""
    try:
        census = read_census(frames_folder(population))
    except (OSError, ValueError, TypeError):  # The check for damage tells of it.
        return ""
    if census.mean >= _FULL * census.simulated:
        return ""
    return f'The loop has room for {census.mean:,.0f} of the {census.simulated:,.0f} in "{population.name}".'


CLASSES = (THRONG_PT_bake,)
