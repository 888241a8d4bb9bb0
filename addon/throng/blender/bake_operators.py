"""Bake, Cancel and Free."""

import time
from itertools import filterfalse

import bpy

from ..engine.errors import ThrongError
from . import ui, watch
from .baking import Bake
from .damage import damage_in
from .directing.misses import missed_marks
from .freshness.review import review_of
from .systems import baked_populations, is_linked, populations_of, shown_populations
from .takes.keeping import free

_POLL_INTERVAL = 0.1


class THRONG_OT_bake(ui.Operator, bpy.types.Operator):
    """Simulate the scene's populations, and play the result. Esc cancels"""

    bl_idname = "throng.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}

    failure = ""  # Why the last bake from the panel failed.

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if Bake.running:
            return ui.refuse(cls, "A bake is already running")
        return bool(populations_of(context.scene)) or ui.refuse(cls, "Add a population first")

    def run(self, context: bpy.types.Context) -> None:
        bake = Bake(context.scene, context.scene.throng.device)
        try:
            while not bake.poll():
                time.sleep(_POLL_INTERVAL / 10)
        finally:
            bake.cancel()
        watch.refresh(context.scene)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        THRONG_OT_bake.failure = ""
        try:
            self._bake = Bake(context.scene, context.scene.throng.device)
        except ThrongError as error:
            return self._fail(error)
        self._timer = context.window_manager.event_timer_add(_POLL_INTERVAL, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if Bake.running is not self._bake or (event.type == "ESC" and event.value == "PRESS"):
            self.cancel(context)
            self.report({"INFO"}, "Bake cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        ui.redraw()
        try:
            if not self._bake.poll():
                self._bake.preview()
                return {"PASS_THROUGH"}
        except ThrongError as error:
            self.cancel(context)
            return self._fail(error)
        context.window_manager.event_timer_remove(self._timer)
        watch.refresh(context.scene)
        if missed := missed_marks(context.scene):
            self.report({"WARNING"}, missed[0])
        else:
            self.report({"INFO"}, f"Baked {self._bake.world.frame_count} frames")
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._bake.cancel()
        context.window_manager.event_timer_remove(self._timer)
        ui.redraw()

    def _fail(self, error: ThrongError) -> set[str]:
        THRONG_OT_bake.failure = str(error)
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}


class THRONG_OT_cancel_bake(ui.Operator, bpy.types.Operator):
    """Stop baking, and go back to the last whole bake"""

    bl_idname = "throng.cancel_bake"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        if Bake.running:
            Bake.running.cancel()


class THRONG_OT_free_bake(ui.Operator, bpy.types.Operator):
    """Stop playing the bake. Its files stay on disk, for Undo and for saved copies of this file"""

    bl_idname = "throng.free_bake"
    bl_label = "Free"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not (baked := baked_populations(context.scene)):
            return ui.refuse(cls, "Nothing is baked")
        return not all(map(is_linked, baked)) or ui.refuse(cls, "What is baked is linked from another file")

    def run(self, context: bpy.types.Context) -> None:
        for obj in filterfalse(is_linked, baked_populations(context.scene)):
            free(obj)
        watch.status(context.scene).damage = damage_in(shown_populations(context.scene))


class THRONG_OT_check_bake(ui.Operator, bpy.types.Operator):
    """Play the scene through, to find out whether it would still give this bake"""

    bl_idname = "throng.check_bake"
    bl_label = "Check"
    bl_options = {"INTERNAL"}

    def run(self, context: bpy.types.Context) -> None:
        review_of(context.scene).settle_doubts(context.scene)
        watch.refresh(context.scene)


CLASSES = (THRONG_OT_bake, THRONG_OT_cancel_bake, THRONG_OT_free_bake, THRONG_OT_check_bake)
