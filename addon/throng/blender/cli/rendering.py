"""Rendering to a file, which replaces an older one only when it is whole."""

import shutil
import tempfile
from pathlib import Path

import bpy

from ...engine.errors import ThrongError
from ...engine.whole_files import replacing
from ..ui import cause_of
from .progress import progress_bar


def render_still(scene: bpy.types.Scene, out: Path, frame: int) -> None:
    _set_format(scene, "IMAGE", "PNG")
    scene.frame_set(frame)
    _render(scene, out, write_still=True)


def render_film(scene: bpy.types.Scene, out: Path) -> None:
    render = scene.render
    _set_format(scene, "VIDEO", "FFMPEG")
    render.ffmpeg.format, render.ffmpeg.codec, render.ffmpeg.constant_rate_factor = "MPEG4", "H264", "HIGH"
    sizes = (size * render.resolution_percentage // 100 for size in (render.resolution_x, render.resolution_y))
    render.resolution_x, render.resolution_y = (size + size % 2 for size in sizes)  # H.264 needs even sizes.
    render.resolution_percentage = 100
    with progress_bar(
        "Rendering", len(range(scene.frame_start, scene.frame_end + 1, scene.frame_step)), "frame"
    ) as bar:

        def advance(*_: object) -> None:
            bar.update()

        bpy.app.handlers.render_write.append(advance)
        try:
            _render(scene, out, animation=True)
        finally:
            bpy.app.handlers.render_write.remove(advance)


def _set_format(scene: bpy.types.Scene, media: str, file_format: str) -> None:
    if bpy.app.version >= (5, 0):
        scene.render.image_settings.media_type = media
    scene.render.image_settings.file_format = file_format


def _render(scene: bpy.types.Scene, out: Path, **how: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="throng-") as folder:  # Blender would read # and {} in a path as templates.
        partial = Path(folder) / f"render{out.suffix.lower()}"
        scene.render.filepath = str(partial)
        try:
            bpy.ops.render.render(**how)
        except RuntimeError as error:
            raise ThrongError(f"Blender could not render: {cause_of(error)}.") from error
        with replacing(out) as beside:  # A move to another drive is a copy, which may stop halfway.
            shutil.move(partial, beside)
