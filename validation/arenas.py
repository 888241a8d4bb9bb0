"""Small worlds for ants, and a way to watch and meddle with them tick by tick. Lengths are in ants."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from throng.engine.colonies import layout
from throng.engine.colonies.settings import BEHAVIOURS, FOOD, GROUND, NEST, SYSTEM, TICKS_A_SECOND, Place, Settings
from throng.engine.colonies.simulation import Colonies
from throng.engine.compute.columns import from_columns
from throng.engine.compute.device import Buffer, Device
from throng.engine.exchange import Exchange
from throng.engine.packed_shape import Shape
from throng.engine.streets import Streets
from throng.engine.world import Population, World

Point = tuple[float, float]
_STRUCTS = {"stances": layout.STANCE, "traits": layout.TRAITS}
FORAGERS_ONLY = {"defenders": 0.0, "workers": 0.0, "scouts": 0.0}


def _flat(role: str, triangles: np.ndarray, **more: Any) -> Place:
    return Place(role, Shape.of(role.title(), np.pad(triangles, ((0, 0), (0, 0), (0, 1)))), **more)


def box(role: str, west: float, south: float, east: float, north: float, **more: Any) -> Place:
    corners = np.array([(west, south), (east, south), (east, north), (west, north)], float)
    return _flat(role, corners[[(0, 1, 2), (0, 2, 3)], :], **more)


def disc(role: str, x: float, y: float, radius: float, **more: Any) -> Place:
    angles = np.arange(17) * np.pi / 8
    rim = (radius * np.column_stack([np.cos(angles), np.sin(angles)])).round(3)
    return _flat(role, np.stack([0 * rim[1:], rim[:-1], rim[1:]], axis=1) + (x, y), draped=True, **more)


def walkway(*points: Point, width: float = 6) -> list[Place]:
    """Ground along a line, with nothing beside it."""
    parts = [disc(GROUND, x, y, width / 2) for x, y in points]
    for start, end in pairwise(np.array(points, float)):
        side = (end - start)[::-1] * (-1, 1) * width / 2 / np.hypot(*(end - start))
        corners = np.array([start - side, end - side, end + side, start + side])
        parts.append(_flat(GROUND, corners[[(0, 1, 2), (0, 2, 3)], :]))
    return parts


def during(*spans: tuple[float, float]) -> list[float]:
    """A track that is 1 between each pair of seconds."""
    seconds = np.arange(round(max(max(span) for span in spans) * TICKS_A_SECOND) + 1) / TICKS_A_SECOND
    return np.any([(seconds >= start) & (seconds < end) for start, end in spans], axis=0).astype(float).tolist()


def after(second: float) -> list[float]:
    return [1 - value for value in during((0, second))]


def nest(x: float, y: float, ants: int, radius: float = 3, **more: Any) -> Place:
    return disc(NEST, x, y, radius, ants=ants, **more)


def food(x: float, y: float, radius: float = 3, crumbs: int = 10**6, **more: Any) -> Place:
    return disc(FOOD, x, y, radius, crumbs=crumbs, **more)


def ant_world(
    places: Sequence[Place],
    on: Iterable[str] = BEHAVIOURS,
    seconds: float = 10,
    fps: float = 10,
    seed: int = 0,
    **more: Any,
) -> World:
    settings = Settings(tuple(places), dict.fromkeys(on, 1.0), **{"size": 1.0, "keep_scents": False, **more})
    return World(Streets(), (Population("Ants", SYSTEM, vars(settings)),), seconds, fps, seed)


class Trial:
    def __init__(self, device: Device, places: Sequence[Place], on: Iterable[str], seed: int, **more: Any) -> None:
        world = ant_world(places, on, 1200, seed=seed, **more)
        self._device, self.colonies, self.tick = (
            device,
            Colonies(device, world, world.populations[0], Exchange(device)),
            0,
        )

    def run(self, seconds: float) -> "Trial":
        for _ in range(round(seconds * TICKS_A_SECOND)):
            self.colonies.step(self.tick)
            self.tick += 1
        return self

    def _raw(self, name: str) -> tuple[Buffer, np.ndarray, np.ndarray]:
        """The buffer, its words, and its rows by slot."""
        buffer = self.colonies.ants.stances[1] if name == "stances" else getattr(self.colonies.ants, name)
        words = self._device.download(buffer, np.uint32, buffer.size // 4)
        if name == "minds":
            return buffer, words, layout.MIND.unpacked(words, self.colonies.slots)
        return buffer, words, from_columns(words, _STRUCTS[name], self.colonies.slots)

    def _numbers(self) -> np.ndarray:
        """Of the ant in each slot."""
        return self._raw("traits")[2]["agent"] % self.colonies.slots

    def _read(self, name: str) -> np.ndarray:
        return self._raw(name)[2][np.argsort(self._numbers())]

    def put(self, name: str, rows: np.ndarray) -> None:
        """Stances, minds or traits, by the ants' numbers."""
        buffer, words, _ = self._raw(name)
        rows = rows[self._numbers()]
        columns = layout.MIND.packed(rows) if name == "minds" else rows[:, None].view(np.uint32).T
        words.reshape(len(columns), -1)[:, : len(rows)] = columns
        self._write(buffer, words)

    def _write(self, buffer: Buffer, array: np.ndarray) -> None:
        self._device.copy(self._device.upload(array), buffer)

    @property
    def stances(self) -> np.ndarray:
        return self._read("stances")

    @property
    def minds(self) -> np.ndarray:
        return self._read("minds")

    @property
    def traits(self) -> np.ndarray:
        rows = self._read("traits")
        rows["partner"] = self._numbers().take(rows["partner"], mode="clip")
        return rows

    @property
    def points(self) -> np.ndarray:
        """As complex numbers."""
        own, (west, south, _) = self.stances, self.colonies.frame.corner
        return own["x"] + west + 1j * (own["y"] + south)

    def doing(self, *names: str) -> np.ndarray:
        return np.isin(self.minds["doing"], [layout.DOINGS.index(name) for name in names])

    @property
    def cell_middles(self) -> np.ndarray:
        frame = self.colonies.frame
        return np.arange(frame.width) + 1j * np.arange(frame.height)[:, None] + complex(*frame.corner[:2]) + 0.5 + 0.5j

    def _planes(self) -> np.ndarray:
        frame, buffer = self.colonies.frame, self.colonies.scents
        shape = (len(self.colonies.channels), 2, -1, frame.cells)
        return self._device.download(buffer, np.int32, buffer.size // 4).reshape(shape)

    def scent(self, channel: str, colony: int = 0) -> np.ndarray:
        """[row, column], in what an ant lays in a tick."""
        plane = self.colonies.channels.index(channel)
        side = self.colonies.now.values["tick"]["sides"] >> 2 * plane + 1 & 1
        return self._planes()[plane, side, colony][self.colonies.frame.order] / layout.SCENT_UNIT

    def lay(self, channel: str, units: np.ndarray) -> None:
        """In place of the first colony's own."""
        planes, live = self._planes(), np.full(self.colonies.live.size // 4, 0xFFF, np.uint32)
        planes[self.colonies.channels.index(channel), :, 0][:, self.colonies.frame.order] = units * layout.SCENT_UNIT
        self._write(self.colonies.scents, planes)
        self._write(self.colonies.live, live)
