"""Whether the bakes that a scene plays are intact. Looking at every frame is too slow to do after each edit."""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.app.handlers import persistent

from ..engine.cache.played import check_frame, check_whole
from ..engine.errors import ThrongError
from .edits import notify_listeners
from .playback.modifier import frames_folder

_TRUSTED = 120.0  # Seconds. A frame that is changed in place leaves no mark on its folder.


class _Verdict(NamedTuple):
    stamp: object
    given: float
    cause: str


_verdicts: dict[Path, _Verdict] = {}  # By a population's folder of frames, as is the next.
_found_damaged: dict[Path, int] = {}  # The number of a frame that failed when it was used.


def damage_in(populations: Iterable[bpy.types.Object]) -> str:
    """Name the first that is found, or return nothing. Every file's size is checked, and the bytes of a few."""
    for obj in populations:
        if obj.throng_population.folder and (cause := _cause(frames_folder(obj))):
            return f'"{obj.name}": {cause}'
    return ""


def check_used(population: bpy.types.Object, numbers: Iterable[int]) -> None:
    """Raise ThrongError unless these stored frames are intact. The Bake panel then shows the damage too."""
    frames = frames_folder(population)
    for number in sorted(set(numbers)):
        try:
            check_frame(frames, number)
        except ThrongError:
            _found_damaged[frames] = number
            _verdicts.pop(frames, None)
            notify_listeners()
            raise


def _cause(frames: Path) -> str:
    bake = frames.parent
    stamp, known = _stamp(bake), _verdicts.get(frames)
    if not known or known.cause or known.stamp != stamp or time.monotonic() - known.given > _TRUSTED:
        cause = ""
        try:
            check_whole(frames)
            if frames in _found_damaged:
                check_frame(frames, _found_damaged[frames])
        except ThrongError as error:
            cause = str(error).replace(f"{bake.parent.parent}{os.sep}", "")  # A whole path would fill the panel.
        known = _verdicts[frames] = _Verdict(stamp, time.monotonic(), cause)
    return known.cause


def _stamp(bake: Path) -> object:
    """It changes when a frame is added, deleted or replaced."""
    try:
        return {path.name: path.stat().st_mtime_ns for path in bake.iterdir()}
    except OSError:
        return None


@persistent
def _forget(*_: object) -> None:
    _verdicts.clear()


HANDLERS = {"load_pre": _forget, "save_post": _forget}
