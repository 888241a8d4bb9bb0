"""A scene to export from, so that the user's own is never changed."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ..frame_changes import frame_kept

_DATA = ("meshes", "pointclouds", "curves", "hair_curves", "metaballs")
_KINDS = ("scenes", "collections", "objects", *_DATA, "materials", "node_groups", "actions", "images")


@contextmanager
def scratch_scene(scene: bpy.types.Scene, keep: tuple[type, ...] = ()) -> Iterator[bpy.types.Scene]:
    """An empty one in metres, on the same clock, and open meanwhile. All that is made then goes, but for `keep`."""
    before = {own.session_uid for own in _everything()}
    with frame_kept(scene):  # What is animated gets played.
        try:
            scratch = bpy.data.scenes.new("Throng")
            scratch.render.fps, scratch.render.fps_base = scene.render.fps, scene.render.fps_base
            scratch.frame_end, scratch.frame_start = scene.frame_end, scene.frame_start
            with _opened(scratch):
                yield scratch
        finally:
            made = [own for own in _everything() if own.session_uid not in before and not isinstance(own, keep)]
            others = [own for own in made if not isinstance(own, bpy.types.Scene)]
            for own in set(made) - set(others):
                bpy.data.scenes.remove(own)
            bpy.data.batch_remove(others)


@contextmanager
def _opened(scene: bpy.types.Scene) -> Iterator[None]:
    """Exporters read the window's scene. Switching that takes each view out of its camera, so they are put back."""
    windows = bpy.context.window_manager.windows
    window = bpy.context.window or windows[0]
    shown = [(own, own.scene, own.view_layer) for own in windows]
    spaces = [space for own in windows for area in own.screen.areas for space in area.spaces if space.type == "VIEW_3D"]
    settings = [(space, "camera") for space in spaces]
    views = [view for space in spaces for view in (space.region_3d, *space.region_quadviews) if view]
    settings += [(view, "view_perspective") for view in views]
    values = [getattr(owner, name) for owner, name in settings]
    with bpy.context.temp_override(window=window):
        try:
            window.scene = scene
            bpy.context.evaluated_depsgraph_get()  # From now on, objects learn their matrices from it.
            yield
        finally:
            for own, old, layer in shown:
                own.scene = old
                own.view_layer = layer
            for (owner, name), value in zip(settings, values, strict=True):
                if getattr(owner, name) != value:
                    setattr(owner, name, value)


def _everything() -> list[bpy.types.ID]:
    return [own for kind in _KINDS for own in getattr(bpy.data, kind)]
