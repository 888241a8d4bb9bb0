"""Keep, switch and delete."""

import bpy
from bpy.props import StringProperty

from ...engine.errors import ThrongError
from .. import auto_bake, ui
from ..baking import Bake
from ..edits import edited
from ..systems import fixable
from ..traffic.heat_map import follow_bake
from . import keeping


class _BetweenBakes(ui.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return not Bake.running or ui.refuse(cls, "A bake is running")


class THRONG_OT_keep_take(_BetweenBakes, bpy.types.Operator):
    """Keep the bake that is playing under a name, with its models and its fixes"""

    bl_idname = "throng.keep_take"
    bl_label = "Keep as Take"

    name: StringProperty(name="Name", description="Of the take. Empty means a number", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(fixable(context.scene)) or ui.refuse(cls, "Bake first")

    def run(self, context: bpy.types.Context) -> None:
        if len(self.name) > keeping.MAX_NAME:
            raise ThrongError(f"A take's name can have at most {keeping.MAX_NAME} letters.")
        self.report({"INFO"}, f'Kept as "{keeping.keep(context.scene, self.name)}"')


class _OnTake(_BetweenBakes):
    take: StringProperty(name="Take", description="Its name")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(keeping.takes_of(context.scene)) or ui.refuse(cls, "There are no takes")


class THRONG_OT_switch_take(_OnTake, bpy.types.Operator):
    """Play this take. A bake that is playing and is not yet a take is kept as one"""

    bl_idname = "throng.switch_take"
    bl_label = "Play Take"

    def run(self, context: bpy.types.Context) -> None:
        scene = context.scene
        if kept := keeping.switch(scene, keeping.named(scene, self.take)):
            self.report({"INFO"}, f'The bake that was playing is kept as "{kept}"')
        follow_bake(scene)
        edited(scene.throng, context)
        auto_bake.wait_for_an_edit(scene)
        ui.redraw()


class THRONG_OT_delete_take(_OnTake, bpy.types.Operator):
    """Forget this take, with its fixes and keyframed agents. Its frames stay on disk until you press Clear Unused"""

    bl_idname = "throng.delete_take"
    bl_label = "Delete Take"

    def run(self, context: bpy.types.Context) -> None:
        keeping.delete(context.scene, keeping.named(context.scene, self.take))


CLASSES = (THRONG_OT_keep_take, THRONG_OT_switch_take, THRONG_OT_delete_take)
