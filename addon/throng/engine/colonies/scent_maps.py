"""The scents and territories as a sequence of half-float EXR images: see docs/formats.md."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..cache.frames import FIELDS, FIELDS_KEY, extra_path, write_triangles
from ..compute.device import Buffer, Device
from ..compute.opencl import cl
from ..whole_files import replacing_own
from .frames import frames_an_image
from .settings import BANDS, GROUND_MESH
from .terrain import Frame

_LIFT = 0.02  # Ant lengths.
_UPRIGHT = 0.05  # The upward part of a face's normal.


class ScentMaps:
    """An image is written while the next ticks run."""

    def __init__(
        self, device: Device, frame: Frame, ground: np.ndarray, fps: float, show: Callable[[Buffer], None]
    ) -> None:
        self._device, self._frame, self._show, self._every = device, frame, show, frames_an_image(fps)
        # Lifting an upright face would leave it in its own plane, where the two would speckle each other.
        squares = np.cross(ground[:, 1] - ground[:, 0], ground[:, 2] - ground[:, 0]) ** 2
        self._ground = ground[squares[:, 2] > _UPRIGHT**2 * squares.sum(axis=1)] + (0, 0, _LIFT * frame.cell)
        self._pixels = np.empty((BANDS * frame.height, frame.width, 3), np.float16)
        self._buffer = device.empty(self._pixels.nbytes)
        self._pending: tuple[Path, cl.Event] | None = None

    def sample(self, frames: Path, number: int) -> None:
        self.close()
        if number == 1:
            extra_path(frames, FIELDS).mkdir()
            write_triangles(extra_path(frames, GROUND_MESH), self._ground)
            frame = self._frame
            key = {"corner": frame.corner[:2].tolist(), "size": [frame.width * frame.cell, frame.height * frame.cell]}
            storeys = {"storeys": frame.storeys, "bottom": frame.corner[2], "storey_height": frame.storey}
            extra_path(frames, FIELDS_KEY).write_text(
                json.dumps(key | storeys | {"every": self._every}), encoding="utf-8"
            )
        image, between = divmod(number - 1, self._every)
        if not between:
            self._show(self._buffer)
            path = extra_path(frames, FIELDS) / f"{image + 1:06d}.exr"
            self._pending = path, self._device.begin_download(self._buffer, self._pixels)

    def close(self) -> None:
        if self._pending:
            import OpenEXR

            (path, download), self._pending = self._pending, None
            download.wait()
            header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
            try:
                with replacing_own(path) as partial:
                    OpenEXR.File(header, {"RGB": self._pixels}).write(str(partial))
            except RuntimeError as error:
                raise OSError(str(error)) from error
