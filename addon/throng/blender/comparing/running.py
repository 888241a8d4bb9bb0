"""A comparison in progress, and the last one's outcome."""

import contextlib
from pathlib import Path
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...engine.client import Job, Worker
from ...engine.comparing.settings import Comparison
from ...engine.errors import ThrongError
from .. import ui
from ..outputs import check_output
from .designs import page_name, read_design

_POLL_INTERVAL = 0.2
_WORKER = Worker()  # Its own, so that baking and carving need not wait for it.


class Last:
    job: Job | None = None  # While it runs.
    result: dict[str, Any] | None = None
    failure = ""


def start(scene: bpy.types.Scene) -> None:
    own, folder = scene.throng_compare, Path(bpy.data.filepath).parent if bpy.data.filepath else Path(bpy.app.tempdir)
    scenes = (scene, own.other)
    prefix = f"{Path(bpy.data.filepath).stem[:20]}-" * bool(bpy.data.filepath)
    check_output(page := folder / (prefix + page_name(*(one.name for one in scenes))))
    a, b = (read_design(one, one.name, own.seconds) for one in scenes)
    counts = str(ui.path_of(own.counts)) if own.counts else ""
    Last.job = _WORKER.compare(Comparison(a, b, str(page), own.seeds, own.seconds, counts), scene.throng.device)
    Last.result, Last.failure = None, ""


def wait() -> None:
    try:
        Last.result = Last.job.wait() if Last.job else None
    finally:
        stop()


def follow() -> None:
    """Without keeping the window waiting."""
    bpy.app.timers.register(_poll, first_interval=_POLL_INTERVAL)


def _poll() -> float | None:
    ui.redraw()
    try:
        if Last.job and not Last.job.poll():
            return _POLL_INTERVAL
        Last.result = Last.job.result if Last.job else None
    except ThrongError as error:
        Last.failure = str(error)
    _finish()
    return None


def stop() -> None:
    with contextlib.suppress(ValueError):
        bpy.app.timers.unregister(_poll)
    if Last.job and not Last.job.done:
        Last.job.cancel()
    _finish()


def _finish() -> None:
    Last.job = None
    _WORKER.close()


@persistent
def _forget(*_: object) -> None:
    stop()
    Last.result, Last.failure = None, ""


HANDLERS = {"load_pre": _forget}
unregister = _forget
