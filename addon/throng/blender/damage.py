"""Whether the bakes that a scene plays are whole. Looking at every frame is too slow to do after each edit."""

import os
import time
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.app.handlers import persistent

from ..engine.cache.manifest import verify
from ..engine.errors import ThrongError
from .playback.modifier import frames_folder
from .systems import shown_populations

_TRUSTED = 120.0  # Seconds. A frame that is changed in place leaves no mark on its folder.


class _Verdict(NamedTuple):
    stamp: object
    given: float
    cause: str


_verdicts: dict[Path, _Verdict] = {}


def played_bakes(scene: bpy.types.Scene) -> dict[Path, bpy.types.Object]:
    """Each one's folder, with a population that plays it."""
    return {frames_folder(obj).parent: obj for obj in shown_populations(scene) if obj.throng_population.folder}


def damage_in(scene: bpy.types.Scene) -> str:
    """Empty if there is none."""
    return next((f'"{obj.name}": {cause}' for bake, obj in played_bakes(scene).items() if (cause := _cause(bake))), "")


def _cause(bake: Path) -> str:
    stamp, known = _stamp(bake), _verdicts.get(bake)
    if not known or known.cause or known.stamp != stamp or time.monotonic() - known.given > _TRUSTED:
        cause = ""
        try:
            verify(bake)
        except ThrongError as error:
            cause = str(error).replace(f"{bake.parent.parent}{os.sep}", "")  # A whole path would fill the panel.
        known = _verdicts[bake] = _Verdict(stamp, time.monotonic(), cause)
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
