"""Gathering a loop's frames on disk, a lap at a time."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..cache.frames import frame_path, write_frame
from ..whole_files import PARTIAL


class Spool:
    """Rows wait under their frame's partial name, which deleting a bake knows."""

    def __init__(self, folder: Path, frames: int, stored: np.dtype) -> None:
        self.folder, self._frames, self._stored = folder, frames, stored

    def add(self, frame: int, rows: np.ndarray) -> None:
        """`frame` counts from 0, and on through every lap."""
        if len(rows):
            with self._path(frame).open("ab") as file:
                file.write(rows.tobytes())

    def frame(self, number: int) -> np.ndarray:
        path = self._path(number)
        return np.frombuffer(path.read_bytes() if path.exists() else b"", self._stored)

    def _path(self, frame: int) -> Path:
        return frame_path(self.folder, frame % self._frames + 1).with_suffix(PARTIAL)


def write_frames(
    folder: Path, frames: int, rows_of: Callable[[int], np.ndarray], pause: Callable[[], None]
) -> tuple[int, list[int]]:
    """Returns their size in bytes, and how many agents each has."""
    size, counts = 0, []
    for frame in range(frames):
        size += write_frame(folder, frame + 1, rows := rows_of(frame))
        counts.append(len(rows))
        pause()
    return size, counts
