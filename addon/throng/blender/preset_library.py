"""Choosing presets by picture, and the user's own."""

from pathlib import Path
from typing import NamedTuple

import bpy
import bpy.utils.previews
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ..engine.client import require
from ..engine.errors import ThrongError
from ..engine.presets import preset_names, read_preset
from ..engine.resources import PRESETS
from . import ui, user_presets
from .baking import Bake
from .presets import build_preset

OWN = "own/"  # Before the name of one of the user's presets, so that it can't clash with a built-in one.
_FIRST = "crossroads"


class _Entry(NamedTuple):
    title: str
    description: str
    picture: Path


class _Shelf:
    """What the chooser shows. It is no part of the file, and is read again only when the user's folder changes."""

    chosen = _FIRST
    entries: dict[str, _Entry] = {}
    stamp: object = None
    pictures: "bpy.utils.previews.ImagePreviewCollection | None" = None
    items: dict[bool, list[tuple]] = {}  # Blender needs these strings kept alive.


def _entries() -> dict[str, _Entry]:
    folder = user_presets.library()
    if (stamp := (folder, folder.is_dir() and folder.stat().st_mtime_ns)) != _Shelf.stamp:
        _Shelf.stamp, _Shelf.items = stamp, {}
        _Shelf.entries = {
            name: _Entry(name.replace("-", " ").title(), "A built-in scene", PRESETS / f"{name}.jpg")
            for name in preset_names()
        } | {
            OWN + own.name: _Entry(own.name, "A scene that you saved", own.folder / user_presets.PICTURE)
            for own in user_presets.user_presets()
        }
    return _Shelf.entries


def _items(pictured: bool) -> list[tuple]:
    entries = _entries()
    if pictured not in _Shelf.items:
        _Shelf.items[pictured] = [
            (key, entry.title, entry.description, _icon(entry.picture) if pictured else "NONE", number)
            for number, (key, entry) in enumerate(entries.items())
        ]
    return _Shelf.items[pictured]


def _icon(picture: Path) -> int | str:
    """Blender reads the file when the icon is first drawn."""
    if not picture.is_file():
        return "SCENE_DATA"
    if _Shelf.pictures is None:
        _Shelf.pictures = bpy.utils.previews.new()
    if str(picture) not in _Shelf.pictures:
        _Shelf.pictures.load(str(picture), str(picture), "IMAGE")
    return _Shelf.pictures[str(picture)].icon_id


def _chosen() -> str:
    return _Shelf.chosen if _Shelf.chosen in _entries() else _FIRST


def _choose(owner: bpy.types.PropertyGroup, number: int) -> None:
    _Shelf.chosen = list(_entries())[number]


def _own(name: str) -> user_presets.UserPreset:
    if (preset := user_presets.find(name)) is None:
        raise ThrongError(f'You have no preset called "{name}".')
    return preset


class ThrongPresets(bpy.types.PropertyGroup):
    chosen: EnumProperty(
        name="Preset",
        description="A ready-made scene. Click to choose another",
        items=lambda self, context: _items(True),
        get=lambda self: list(_entries()).index(_chosen()),
        set=_choose,
    )


class THRONG_OT_open_preset(ui.ObjectModeOperator, bpy.types.Operator):
    """Add a ready-made scene to this file, and switch to it"""

    bl_idname = "throng.open_preset"
    bl_label = "Open Preset"
    bl_options = {"UNDO"}

    preset: EnumProperty(name="Preset", description="The scene to add", items=lambda self, context: _items(False))

    def run(self, context: bpy.types.Context) -> None:
        require("shapely")
        if self.preset.startswith(OWN):
            scene, scripts = user_presets.append(_own(self.preset.removeprefix(OWN)))
            if scripts:
                self.report({"WARNING"}, f"A preset holds no code, so {scripts} Python drivers or texts were left out")
        else:
            scene = bpy.data.scenes.new(_entries()[self.preset].title)
        if context.window:
            context.window.scene = scene
        if not self.preset.startswith(OWN):
            build_preset(scene, read_preset(self.preset))


class THRONG_OT_save_preset(ui.ObjectModeOperator, bpy.types.Operator):
    """Save this scene, without its bake, as a preset of your own with a picture"""

    bl_idname = "throng.save_preset"
    bl_label = "Save Preset"
    bl_options = set()  # It changes nothing in the file.

    name: StringProperty(name="Name", description="What the preset is called", options={"SKIP_SAVE", "TEXTEDIT_UPDATE"})
    replace: BoolProperty(name="Replace", description="Replace your preset of the same name", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if Bake.running or bpy.app.is_job_running("RENDER"):
            return ui.refuse(cls, "Wait for the bake or the render to end")
        return bool(context.scene.objects) or ui.refuse(cls, "The scene is empty")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        self.name = self.name or context.scene.name
        return context.window_manager.invoke_props_dialog(self, confirm_text="Save")

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.activate_init = True
        self.layout.prop(self, "name")
        self.layout.activate_init = False
        row = self.layout.row()
        row.enabled = row.alert = OWN + self.name.strip() in _entries()
        row.prop(self, "replace", text="Replace the one of this name")

    def run(self, context: bpy.types.Context) -> None:
        user_presets.save(context.scene, name := self.name.strip(), self.replace)
        _Shelf.chosen, _Shelf.stamp = OWN + name, None
        self.report({"INFO"}, f'Saved the preset "{name}"')
        ui.redraw()


class THRONG_OT_delete_preset(ui.Operator, bpy.types.Operator):
    """Delete the chosen preset of your own from the disk. This cannot be undone"""

    bl_idname = "throng.delete_preset"
    bl_label = "Delete Preset"
    bl_options = set()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return _chosen().startswith(OWN) or ui.refuse(cls, "Only presets that you saved can be deleted")

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        message = f'"{_chosen().removeprefix(OWN)}" will be gone for good.'
        return context.window_manager.invoke_confirm(
            self, event, message=message, confirm_text="Delete", icon="WARNING", translate=False
        )

    def run(self, context: bpy.types.Context) -> None:
        user_presets.delete(_own(_chosen().removeprefix(OWN)))
        _Shelf.stamp = None
        ui.redraw()


def draw_picker(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    column = layout.column(align=True)
    column.template_icon_view(context.window_manager.throng_presets, "chosen", show_labels=True, scale=6, scale_popup=6)
    row, chosen = column.row(align=True), _chosen()
    row.operator("throng.open_preset", text=f"Open {_entries()[chosen].title}", translate=False).preset = chosen
    row.operator("throng.save_preset", text="", icon="FILE_TICK")
    row.operator("throng.delete_preset", text="", icon="TRASH")


CLASSES = (ThrongPresets, THRONG_OT_open_preset, THRONG_OT_save_preset, THRONG_OT_delete_preset)


def register() -> None:
    bpy.types.WindowManager.throng_presets = PointerProperty(type=ThrongPresets)


def unregister() -> None:
    del bpy.types.WindowManager.throng_presets
    if _Shelf.pictures is not None:
        bpy.utils.previews.remove(_Shelf.pictures)
    _Shelf.pictures = _Shelf.stamp = None
