"""A warning over the picture and in the status bar, when a render from the window shows a bake that is not right.

Blender lets no add-on stop its render, and calls these handlers on another thread, so they only note what is rendered.
"""

import textwrap

import blf
import bpy
import numpy as np
from bpy.app.handlers import persistent

from ..engine.errors import ThrongError
from . import watch
from .damage import check_used
from .delivery import shortfall, stale_text
from .freshness.review import Verdict
from .playback.times import present_inputs, stored_numbers
from .systems import fixable, shown_populations
from .viewport.paint import Paint

_FONT, _FONT_POINTS, _LINE_HEIGHT, _LETTER_WIDTH, _MARGIN = 0, 14, 22, 8, 14
_BACKGROUND = (0.62, 0.08, 0.05, 0.95)
_draw_handlers: list[object] = []


class _Render:
    """The last one."""

    scene_uid: int | None = None
    unchecked: list[int] = []  # Its frames that no warning has been sought for.
    of_frames = ""  # The first warning that was found for one.
    of_scene = ""
    is_begun = False  # Whether the main thread has noticed it.
    is_judged = False  # Then later edits have no say, since the picture is as it is.


def warnings() -> list[str]:
    """Return what is wrong with the last render."""
    scene = next((scene for scene in bpy.data.scenes if scene.session_uid == _Render.scene_uid), None)
    if scene is None:
        return []
    if not _Render.is_begun:
        _Render.is_begun = True
        watch.look_again(scene)
    while _Render.unchecked:
        frame = _Render.unchecked.pop(0)
        _Render.of_frames = _Render.of_frames or _frame_warning(scene, frame)
    if not _Render.is_judged:
        _Render.of_scene = _scene_warning(scene)
        _Render.is_judged = watch.is_up_to_date(scene)
    return [text for text in (_Render.of_scene, _Render.of_frames) if text]


def _scene_warning(scene: bpy.types.Scene) -> str:
    verdict = watch.verdict(scene, with_range=False)
    if verdict is Verdict.DOUBTFUL:
        return "The bake may be out of date. Press Check in the Bake panel to find out."
    return f"{stale_text(fixable(scene)[0])}." if verdict is Verdict.CHANGED else ""


def _frame_warning(scene: bpy.types.Scene, frame: int) -> str:
    if damage := watch.status(scene).damage:
        return damage
    frames = np.array([frame])
    for population in (obj for obj in shown_populations(scene) if not obj.hide_render):
        if not population.throng_population.folder:
            return f'"{population.name}" is not baked.'
        inputs = present_inputs(population, frame)
        try:
            check_used(population, stored_numbers(scene, population, frames, inputs)[0].tolist())
        except ThrongError as error:
            return str(error)
        if text := shortfall(scene, population, frames, inputs):
            return f"{text}."
    return ""


@persistent
def _before_rendering(scene: bpy.types.Scene, *_: object) -> None:
    _Render.unchecked = []
    _Render.of_frames = _Render.of_scene = ""
    _Render.is_begun = _Render.is_judged = False
    _Render.scene_uid = scene.session_uid


@persistent
def _before_frame(scene: bpy.types.Scene, *_: object) -> None:
    _Render.unchecked.append(scene.frame_current)


def _draw_over_picture() -> None:
    context = bpy.context
    image = context.space_data.image
    if not (image and image.type == "RENDER_RESULT" and (texts := warnings())):
        return
    scale = context.preferences.system.ui_scale
    letters = max(int((context.region.width / scale - 2 * _MARGIN) / _LETTER_WIDTH), 20)
    lines = [line for text in texts for line in textwrap.wrap(f"Throng: {text}", letters)]
    height = (len(lines) * _LINE_HEIGHT + _MARGIN) * scale
    paint = Paint()
    paint.bars(np.array([(0, height / 2, 0)]), np.array([(context.region.width, height / 2, 0)]), height, _BACKGROUND)
    paint.draw()
    blf.size(_FONT, _FONT_POINTS * scale)
    blf.color(_FONT, 1, 1, 1, 1)
    for row, line in enumerate(reversed(lines)):
        blf.position(_FONT, _MARGIN * scale, (row * _LINE_HEIGHT + _MARGIN) * scale, 0)
        blf.draw(_FONT, line)


def _draw_in_status_bar(header: bpy.types.Header, context: bpy.types.Context) -> None:
    if bpy.app.is_job_running("RENDER") and (texts := warnings()):
        row = header.layout.row()
        row.alert = True
        row.label(text=f"Throng: {texts[0]}", icon="ERROR", translate=False)


HANDLERS = {"render_init": _before_rendering, "render_pre": _before_frame}


def register() -> None:
    _draw_handlers.append(bpy.types.SpaceImageEditor.draw_handler_add(_draw_over_picture, (), "WINDOW", "POST_PIXEL"))
    bpy.types.STATUSBAR_HT_header.prepend(_draw_in_status_bar)


def unregister() -> None:
    bpy.types.STATUSBAR_HT_header.remove(_draw_in_status_bar)
    bpy.types.SpaceImageEditor.draw_handler_remove(_draw_handlers.pop(), "WINDOW")
