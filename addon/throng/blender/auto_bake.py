"""Baking again after each edit. It adds no undo step."""

import contextlib
from pathlib import Path

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty

from ..engine.cache.removal import remove_bake
from ..engine.errors import ThrongError
from . import ui, watch
from .bake_operators import THRONG_OT_bake
from .bake_users import folder_names, paths_in
from .baking import Bake
from .damage import damage_in
from .freshness.review import Verdict, review_of
from .playback.modifier import frames_folder
from .systems import own_populations

_INTERVAL = 0.02


class _State:
    bake: Bake | None = None
    tried: object = None  # What failed or was cancelled is not tried again until it changes.
    unsaved: list[Path] = []  # Its own bakes, which no saved file plays.


def _tick() -> float | None:
    scenes = [window.scene for window in bpy.context.window_manager.windows if window.scene.throng_auto_bake]
    _State.bake = bake = _State.bake if _State.bake is Bake.running else None
    if not scenes:
        return _advance(bake) if bake else None
    scene, status = scenes[0], watch.status(scenes[0])
    wanted = review_of(scene).state(scene)
    if bake and (watch.is_user_busy() or wanted != _State.tried):
        bake.cancel()
        _State.unsaved.append(bake.folder)
        _State.tried = None
    elif bake:
        _advance(bake)
    elif wanted != _State.tried and not (Bake.running or status.problem or watch.is_user_busy()) and _is_due(scene):
        _State.tried, THRONG_OT_bake.failure = wanted, ""
        try:
            _State.bake = Bake(scene, scene.throng.device)
            _State.tried = _State.bake.scene_state  # The scene may not have been read since the last edit.
        except ThrongError as error:
            THRONG_OT_bake.failure = str(error)
        ui.redraw()
    return _INTERVAL


def wait_for_an_edit(scene: bpy.types.Scene) -> None:
    """Leave the bake that is playing, though it may be out of date."""
    if scene.throng_auto_bake:
        watch.refresh(scene)
        _State.tried = review_of(scene).state(scene)


def _is_due(scene: bpy.types.Scene) -> bool:
    populations = own_populations(scene)
    if not all(obj.throng_population.folder and frames_folder(obj).is_dir() for obj in populations):
        return True
    if watch.status(scene).damage and damage_in(populations):  # A bake here mends no other scene's.
        return True
    return watch.verdict(scene) in (Verdict.CHANGED, Verdict.DOUBTFUL)


def _advance(bake: Bake) -> float:
    done = bake.frames_done
    try:
        if bake.poll():
            _State.tried = None
            _clear_superseded(bake.folder)
        elif bake.frames_done == done:
            return _INTERVAL
        else:
            bake.preview()
    except ThrongError as error:
        THRONG_OT_bake.failure = str(error)
    ui.redraw()
    return _INTERVAL


def _clear_superseded(newest: Path) -> None:
    """Or every edit would leave a bake on the disk."""
    kept = {frames_folder(obj, take.bake).parent.name for obj in bpy.data.objects for take in obj.throng_takes}
    _State.unsaved = [folder for folder in _State.unsaved if folder.name not in kept]
    in_use = folder_names(paths_in(bpy.data))
    for folder in _State.unsaved:
        if folder.name not in in_use:
            with contextlib.suppress(OSError):
                remove_bake(folder)
    _State.unsaved = [*filter(Path.is_dir, _State.unsaved), newest]


@persistent
def _keep_all(*_: object) -> None:
    _State.unsaved = []


def _start() -> None:
    if not bpy.app.background and not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick)


HANDLERS = {"save_pre": _keep_all, "load_pre": _keep_all}


def register() -> None:
    bpy.types.Scene.throng_auto_bake = BoolProperty(
        name="Auto-Bake", description="Bake again after every edit", options=set(), update=lambda _, context: _start()
    )
    watch.listeners.append(_start)


def unregister() -> None:
    watch.listeners.remove(_start)
    with contextlib.suppress(ValueError):
        bpy.app.timers.unregister(_tick)
    del bpy.types.Scene.throng_auto_bake
