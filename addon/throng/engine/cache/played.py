"""Checking the bytes of the files that Blender is about to play. It would show a damaged frame as an empty one."""

import json
from pathlib import Path

from .checksums import damaged, read_checked
from .frames import FIELDS, FIELDS_KEY, extra_path, read_frame
from .manifest import is_played, verify


def check_whole(frames: Path) -> None:
    """Raise ThrongError unless every file of the bake has its size, and this population's extras are intact."""
    for name in filter(is_played, verify(frames.parent).files):
        is_extra_of_population = name.startswith(f"{frames.name}.") and "/" not in name
        if is_extra_of_population:
            read_checked(frames.parent, name)


def check_frame(frames: Path, number: int) -> None:
    """Raise ThrongError unless this frame of a population is intact, and so is any image that is shown with it."""
    read_frame(frames, number)
    key = extra_path(frames, FIELDS_KEY)
    if not key.is_file():
        return
    try:
        image = (number - 1) // json.loads(key.read_bytes())["every"] + 1
    except (ValueError, LookupError, TypeError) as error:
        raise damaged(key) from error
    read_checked(frames.parent, f"{extra_path(frames, FIELDS).name}/{image:06d}.exr")
