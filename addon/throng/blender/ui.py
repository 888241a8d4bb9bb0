"""What operators and panels have in common."""

import textwrap
from pathlib import Path

import bpy

from ..engine.errors import ThrongError
from . import versions
from .blend_paths import BlendPath

_POP_UP_LETTERS = 90  # In a line.


class _Guarded:
    """It is off in a scene from a newer Throng. A subclass's own `poll` is asked only once its bases' agree."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if context.scene and versions.is_newer(context.scene):
            return issubclass(cls, bpy.types.Operator) and refuse(cls, versions.refusal(context.scene).rstrip("."))
        return True

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if own := vars(cls).get("poll"):
            inherited = next(vars(base)["poll"] for base in cls.__mro__[1:] if "poll" in vars(base))
            polls = (inherited.__func__, own.__func__)
            guarded = classmethod(lambda cls, context: all(poll(cls, context) for poll in polls))
            type.__setattr__(cls, "poll", guarded)


class Operator(_Guarded):
    """Subclasses write `run`. It raises ThrongError before changing anything, and that becomes an error report."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def execute(self: bpy.types.Operator, context: bpy.types.Context) -> set[str]:
        try:
            versions.check(context.scene)
            self.run(context)
            versions.stamp(context.scene)  # Blender writes its recovery files without telling anyone.
        except ThrongError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class ObjectModeOperator(Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" or refuse(cls, "Switch to Object Mode first")


class InSidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Throng"


class Panel(InSidebar, _Guarded):
    pass


def cause_of(error: Exception) -> str:
    """What one of Blender's operators reported, without its full stop."""
    return str(error).strip().removeprefix("Error: ").rstrip(".")


def refuse(operator: type[bpy.types.Operator], reason: str) -> bool:
    """For `poll`: disable the button, and say why in its tooltip."""
    operator.poll_message_set(reason)
    return False


def form(layout: bpy.types.UILayout, keyable: bool = False) -> bpy.types.UILayout:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, keyable
    return column


def fold(
    layout: bpy.types.UILayout, key: str, title: str, keyable: bool = False, opened: bool = False
) -> bpy.types.UILayout | None:
    """A form under a heading, or None while it is folded away."""
    header, body = layout.panel(key, default_closed=not opened)
    header.label(text=title)
    return body and form(body, keyable)


def path_of(text: str) -> Path:
    """What the user typed or chose, which may be relative to the .blend file."""
    return BlendPath(text).on_disk()


def props(form: bpy.types.UILayout, owner: bpy.types.PropertyGroup, *names: str) -> None:
    for name in names:
        form.prop(owner, name)


def optional(form: bpy.types.UILayout, owner: bpy.types.PropertyGroup, name: str, heading: str) -> None:
    """A value that counts only while its `use_` box is ticked."""
    row = form.row(heading=heading, align=True)
    row.prop(owner, f"use_{name}", text="")
    value = row.row()
    value.active = getattr(owner, f"use_{name}")
    value.prop(owner, name, text="")


def size_text(size: float) -> str:
    """To two figures."""
    size = float(f"{max(size, 1e5):.2g}")
    scale, unit = (1e12, "TB") if size >= 1e12 else (1e9, "GB") if size >= 1e9 else (1e6, "MB")
    return f"{size / scale:g} {unit}"


def letters_a_line(context: bpy.types.Context) -> int:
    """Beside an icon, in a box in the sidebar."""
    return max(int(context.region.width / context.preferences.system.ui_scale - 95) // 6, 16)


def notice(context: bpy.types.Context, layout: bpy.types.UILayout, text: str, icon: str = "INFO") -> None:
    """A message wrapped to the sidebar's width."""
    column = layout.box().column(align=True)
    for index, line in enumerate(textwrap.wrap(text, letters_a_line(context))[:12]):
        column.label(text=line, icon="BLANK1" if index else icon)


def pop_up(title: str, text: str) -> None:
    """Show an error that no operator can report. It waits for a timer, since a file browser may still be closing."""

    def draw(menu: bpy.types.UIPopupMenu, context: bpy.types.Context) -> None:
        for line in textwrap.wrap(text, _POP_UP_LETTERS):
            menu.layout.label(text=line, translate=False)

    def show() -> None:
        manager = bpy.context.window_manager
        with bpy.context.temp_override(window=manager.windows[0]):
            manager.popup_menu(draw, title=title, icon="ERROR")

    if not bpy.app.background:
        bpy.app.timers.register(show, first_interval=0.2)


def active_tool(context: bpy.types.Context) -> str:
    tool = context.workspace.tools.from_space_view3d_mode(context.mode, create=False)
    return tool.idname if tool else ""


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type in ("VIEW_3D", "DOPESHEET_EDITOR", "IMAGE_EDITOR"):
                area.tag_redraw()


def select_only(context: bpy.types.Context, obj: bpy.types.Object | None) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    if obj:
        obj.select_set(True)
    context.view_layer.objects.active = obj
