"""A population of an added system, on the device."""

import tempfile
from pathlib import Path

import numpy as np

from .added import Added
from .cache.checkpoint import Carried
from .cache.frames import extra_path
from .cache.tables import RESULTS, write_table
from .compute.device import Buffer, Device
from .compute.layout import VEC, Struct, as_vecs, floats
from .exchange import Exchange
from .tracks import IN_PLACE, Clock, Poses, Track, poses_at, until, values_at
from .world import Population, World

_SOURCES = ("common/maths.cl", "common/random.cl", "added/tick.cl")
_CLOCK = {"slot": "uint", "count": "uint", "seed": "uint", "tick": "uint", "seconds": "float", "dt": "float"}


class AddedSimulation:
    def __init__(self, system: Added, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        self._clock, self._settings = Clock(world, system.ticks_a_second, True), population.settings
        self.row, self.slots, self.period = system.row, population.settings["count"], self._clock.period
        self._first = -int(self._clock.ticks[0])
        numbers, places = population.settings["numbers"], population.settings["places"]
        now = Struct("Now", **_CLOCK, **floats(*numbers), **dict.fromkeys(places, VEC))

        # A row for each tick from the first frame on, until the last setting stops changing.
        ticks = np.arange(max([1, *map(np.size, numbers.values()), *(len(own) // 12 for own in places.values())]))
        table = now.zeros(len(ticks))
        table["count"], table["seed"], table["dt"] = self.slots, world.seed, float(self.period)
        for number in system.numbers:
            table[number.name] = values_at(numbers[number.name], ticks).clip(number.least, number.most)
        for name, poses in places.items():
            table[name] = as_vecs(poses_at(poses or [*IN_PLACE[:9], *np.negative(world.origin)], ticks)[:, 3])
        self._table, self._last_row = device.upload(table), len(ticks) - 1

        blended = (name for name, kind in self.row.fields.items() if kind == "float")
        constants = {
            "BLENDS": " ".join(f"{'TURN' if name == 'yaw' else 'BLEND'}({name})" for name in blended),
            "SNAPS": "snaps" if "snaps" in self.row.fields else "agent",
        }
        with tempfile.TemporaryDirectory(prefix="throng-") as folder:
            (file := Path(folder) / system.file).write_text(system.source, encoding="utf-8")
            self._kernels = device.program(*_SOURCES, file, structs=(VEC, now, self.row), constants=constants)
        self._before, self._after = (device.zeros(self.slots * self.row.dtype.itemsize) for _ in range(2))
        self._births = device.zeros(4 * self.slots)
        self._reach(0)

    def connect(self) -> None:
        pass

    def step(self, tick: int) -> None:
        self._before, self._after = self._after, self._before
        self._reach(tick + 1)

    def _reach(self, tick: int) -> None:
        row, seconds = min(max(tick - self._first, 0), self._last_row), float((tick - self._first) * self.period)
        self._kernels["throng_tick"](
            self.slots, tick, seconds, row, self._table, self._before, self._after, self._births
        )

    def sample(self, fraction: float, rows: Buffer) -> None:
        self._kernels["throng_sample"](self.slots, fraction, self._before, self._after, rows)

    def carried(self) -> Carried:
        return Carried({"before": self._before, "after": self._after, "births": self._births})

    def settings_until(self, tick: int) -> object:
        own, ticks = self._settings, self._clock.read_by(tick)
        numbers, places = until(own["numbers"], ticks, dict[str, Track]), until(own["places"], ticks, dict[str, Poses])
        return own | {"numbers": numbers, "places": places}

    def resume(self, tick: int) -> None:
        pass

    def write_extras(self, frames: Path) -> None:
        write_table(extra_path(frames, RESULTS), [])
