"""Working toward the verdicts that panels have asked for, while the user and any bake leave the scene alone."""

import contextlib

import bpy

from . import ui, watch
from .baking import Bake
from .directing.heroes import heroes_of
from .edits import notify_listeners
from .freshness import review
from .freshness.review import review_of

_WHILE_WAITING = 0.06  # Seconds between looks.
_BETWEEN_SLICES = 0.01  # Seconds in which Blender takes the user's input.


def _start() -> None:
    if not bpy.app.timers.is_registered(_work_a_slice):
        bpy.app.timers.register(_work_a_slice, first_interval=_BETWEEN_SLICES)


def _work_a_slice() -> float | None:
    windows = [window for window in bpy.context.window_manager.windows if review_of(window.scene).is_busy]
    if not windows:
        return None
    if Bake.running or watch.is_user_busy() or watch.is_refresh_due():
        return _WHILE_WAITING
    scene = windows[0].scene
    with bpy.context.temp_override(window=windows[0]):
        before = watch.verdict(scene)
        review_of(scene).advance(scene)
        if watch.verdict(scene) is not before and heroes_of(scene):
            notify_listeners()  # Heroes' outcomes are listed only for a bake that is current.
    if not review_of(scene).is_busy:
        ui.redraw()
    return _BETWEEN_SLICES


def register() -> None:
    review.listeners.append(_start)


def unregister() -> None:
    review.listeners.remove(_start)
    with contextlib.suppress(ValueError):
        bpy.app.timers.unregister(_work_a_slice)
    review.forget_all()
