"""Made-up floors for people, and watching any population from above."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from throng.engine.compute.device import Device
from throng.engine.crowds.settings import Place, Settings
from throng.engine.schedule import Schedule
from throng.engine.streets import Streets
from throng.engine.world import Population, World

Box = tuple[float, float, float, float]  # West, south, east and north.


def place(role: str, *boxes: Box) -> Place:
    corners = [[(w, s), (e, s), (e, n), (w, s), (e, n), (w, n)] for w, s, e, n in boxes]
    return Place(role.title(), role, [value for own in corners for x, y in own for value in (x, y, 0.0)])


def crowd(settings: Settings, *places: Place, seed: int = 1) -> World:
    return World(Streets(), (Population("People", "crowds", replace(settings, places=places).as_dict()),), 1, 1, seed)


def watch(device: Device, world: World, seconds: float, fps: int) -> Iterator[np.ndarray]:
    """The first population's rows at each frame, one for each slot."""
    schedule = Schedule(device, world)
    own = schedule.simulations[0]
    buffer = device.empty(own.slots * own.row.dtype.itemsize)
    for frame in range(round(seconds * fps)):
        own.sample(schedule.advance(Fraction(frame, fps))[0], buffer)
        yield device.download(buffer, own.row.dtype, own.slots)
