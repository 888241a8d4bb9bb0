"""The cells on the device, and painting the places onto them as they move and are eaten."""

import numpy as np

from ..compute.device import Buffer, Device, Kernel
from ..compute.pages import Now
from ..errors import ThrongError
from . import layout
from .score import Score
from .settings import FOOD, NEST
from .terrain import Frame

_SHRINK_EVERY = 5  # Ticks.


class Land:
    def __init__(
        self, device: Device, kernels: dict[str, Kernel], frame: Frame, heights: np.ndarray, score: Score, ticks: int
    ) -> None:
        self._device, self._kernels, self._frame, self._score = device, kernels, frame, score
        self.heights, self.cells = device.upload(heights), device.zeros(4 * frame.cells)
        self.tiles = device.zeros(4 * frame.tiles)
        self.left = device.upload(np.array([place.crumbs for place in score.places], np.uint32))
        self.history = device.zeros(4 * len(score.places) * ticks)  # Of the crumbs left.
        self._spans = device.upload(np.concatenate([own.spans.reshape(-1, 2) for own in score.footprints]))
        self._is_food = np.array([place.role == FOOD for place in score.places])
        self._painted: np.ndarray | None = None
        self._food_tiles = (0, device.empty(0))

    def paint(self, now: Now) -> None:
        """The tiles that a place has left or entered, and every so often those with food."""
        places, shrinking = now.values["places"], now.values["tick"]["tick"] % _SHRINK_EVERY == 0
        if self._painted is None:
            tiles = np.arange(self._frame.tiles, dtype=np.uint32)
        elif self._painted.tobytes() != places.tobytes():
            changed = (places != self._painted) | (self._is_food & shrinking)
            tiles = self._under(np.concatenate([places[changed], self._painted[changed]]))
        elif shrinking:
            self._launch(now, *self._food_tiles, _SHRINK_EVERY)
            return
        else:
            return
        self._launch(now, len(tiles), self._device.upload(tiles))
        self.note_painted(places)

    def note_painted(self, places: np.ndarray) -> None:
        food = self._under(places[self._is_food])
        self._painted, self._food_tiles = places, (len(food), self._device.upload(food))

    def check(self, now: Now) -> None:
        """After the first painting."""
        counts = self._device.zeros(16 * len(self._score.places))
        own = (self.heights, self._spans, self.cells, counts)
        self._kernels["survey"](len(self._score.places), *now.arguments, *own)
        found = self._device.download(counts, np.uint32, 4 * len(self._score.places)).reshape(-1, 4)
        for place, row, (on_ground, free, kept, _) in zip(self._score.places, now.values["places"], found, strict=True):
            stays = len(place.poses) == 12 and row["present"]
            if free and not kept and stays and place.ants:
                raise ThrongError(f'The nest "{place.shape.name}" is under another colony\'s, so move one of them.')
            if free or not (place.role == NEST or (place.role == FOOD and stays)):
                continue
            if not on_ground:
                raise ThrongError(f'The {place.role} "{place.shape.name}" is not on the ants\' ground.')
            if place.role == NEST:
                raise ThrongError(f'The nest "{place.shape.name}" is inside an obstacle, so move one of them.')

    def _launch(self, now: Now, count: int, tiles: Buffer, since: int = 0) -> None:
        read = (self.heights, self._spans, self.left, self.history)
        self._kernels["paint"](count, *now.arguments, tiles, since, *read, self.cells, self.tiles)
        self._kernels["find_walls"](count, *now.arguments, tiles, self.cells, self.tiles)

    def _under(self, places: np.ndarray) -> np.ndarray:
        width, height = layout.TILE_WIDTH, layout.TILE_HEIGHT
        marked = np.zeros((self._frame.height // height, self._frame.width // width), bool)
        boxes = np.column_stack([places[side] for side in ("west", "south", "east", "north")]).clip(0, 1e9)
        for west, south, east, north in (boxes // (width, height, width, height)).astype(int).tolist():
            marked[south : north + 1, west : east + 1] = True
        return np.flatnonzero(marked).astype(np.uint32)
