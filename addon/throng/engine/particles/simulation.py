"""A particle population: one cluster's view of the cloud that all of them share."""

from pathlib import Path

import numpy as np

from ..cache.checkpoint import Carried
from ..cache.frames import extra_path
from ..cache.tables import RESULTS, write_table
from ..compute.device import Buffer, Device
from ..exchange import Exchange
from ..registry import System
from ..tracks import until
from ..world import Population, World
from . import settings
from .cloud import Cloud


class Cluster:
    """The first steps the cloud for all."""

    def __init__(self, device: Device, world: World, population: Population, exchange: Exchange) -> None:
        self.cloud = cloud = exchange.share(settings.SYSTEM, lambda: Cloud(device, world))
        self._device, self._name, self._number = device, population.name, population.settings["number"]
        self.period, self.row, self.slots = cloud.clock.period, cloud.row, int(cloud.score.births.slots[self._number])

    def connect(self) -> None:
        pass

    def step(self, tick: int) -> None:
        if self._number == 0:
            self.cloud.step(tick)

    def sample(self, fraction: float, rows: Buffer) -> None:
        if self._number == 0:
            self.cloud.check()
        self.cloud.pose(self._number, fraction, rows)

    def carried(self) -> Carried:
        return self.cloud.carried() if self._number == 0 else Carried({})

    def settings_until(self, tick: int) -> object:
        return until(self.cloud.clusters[self._number], self.cloud.clock.read_by(tick))

    def resume(self, tick: int) -> None:
        self.cloud.resume(tick)

    def write_extras(self, frames: Path) -> None:
        self.cloud.check()
        unborn = self._device.download(self.cloud.unborn, np.uint32, len(self.cloud.clusters))[self._number]
        row = {"type": "cluster", "id": f"cluster {self._number}", "name": self._name, "unserved": int(unborn)}
        write_table(extra_path(frames, RESULTS), [row])


SYSTEM = System(settings.SYSTEM, Cluster)
