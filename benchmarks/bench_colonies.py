"""A tick of 100,000 ants on 1024 by 1024 cells, in Throng and in vectorised numpy."""

import argparse
import time
from collections.abc import Callable, Iterable
from itertools import count, product

import numpy as np

from numpy_ants import NumpyAnts
from throng.engine.colonies import layout
from throng.engine.colonies.settings import BEHAVIOURS, FOOD, GROUND, NEST, OBSTACLE, SYSTEM, THREAT, Place, Settings
from throng.engine.colonies.simulation import Colonies
from throng.engine.compute.columns import from_columns
from throng.engine.compute.device import Device
from throng.engine.compute.devices import open_device
from throng.engine.exchange import Exchange
from throng.engine.packed_shape import Shape
from throng.engine.streets import Streets
from throng.engine.world import Population, World
from timing import RUNS, report

WARM_UP, TICKS = 600, 80
SPREAD_EVERY = 8  # Ticks, as Throng does for these two scents. So both do the same work.


def _square(role: str, x: float, y: float, side: float, **more: object) -> Place:
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 1, 0)]) * side + (x, y, 0)
    return Place(role, Shape.of(role, corners.reshape(2, 3, 3)), **more)  # type: ignore[arg-type]


def ant_world(behaviours: Iterable[str], ants: int, side: int, ground: int = 0) -> World:
    """25 nests, with food and rocks. With behaviours, the eastern ones are a second colony, and five have a threat."""
    strengths, pitch = dict.fromkeys(behaviours, 1.0), side / 5
    places = [_square(GROUND, 0, 0, ground or side)]
    for x, y in product((np.arange(5) + 0.5) * pitch, repeat=2):
        colony = 1 + bool(strengths and x > side / 2)
        places += [_square(NEST, x, y, 16, ants=ants // 25, colony=colony), _square(OBSTACLE, x + 30, y - 50, 20)]
        places += [_square(FOOD, x + east, y + north, 14, crumbs=10**7) for east, north in ((70, 30), (-60, -60))]
        places += [_square(THREAT, x - 40, y + 50, 5)] * bool(strengths and x == y)
    jobs = {} if strengths else {"defenders": 0.0, "workers": 0.0, "scouts": 0.0}
    settings = vars(Settings(tuple(places), {**strengths}, size=1.0, keep_scents=False)) | jobs
    return World(Streets(), (Population("Ants", SYSTEM, settings),), 200, 1)


def colonies(device: Device, behaviours: Iterable[str], ants: int, side: int, ground: int = 0) -> Colonies:
    world = ant_world(behaviours, ants, side, ground)
    return Colonies(device, world, world.populations[0], Exchange(device))


def _milliseconds(step: Callable[[], None], ticks: int, finish: Callable[[], None]) -> float:
    began = time.perf_counter()
    for _ in range(ticks):
        step()
    finish()
    return (time.perf_counter() - began) / ticks * 1e3


def _stepper(own: Colonies) -> Callable[[], None]:
    ticks = count()
    return lambda: own.step(next(ticks))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    parser.add_argument("--ants", type=int, default=100_000)
    parser.add_argument("--side", type=int, default=1024)
    options = parser.parse_args()
    device, size = open_device(options.device), (options.ants, options.side)
    print(f"Throng is on {device.name}, and numpy on one thread")
    ours = {"plain": colonies(device, (), *size), "all": colonies(device, BEHAVIOURS, *size)}
    ours["wide"], plain = colonies(device, (), *size, 2 * options.side), ours["plain"]
    flags = device.download(plain.land.cells, np.uint32, plain.frame.cells)[plain.frame.order] & 7
    stances = plain.ants.stances[1]
    start = from_columns(device.download(stances, np.uint32, stances.size // 4), layout.STANCE, plain.slots)
    ants = (flags, start["x"] + 1j * start["y"], start["east"] + 1j * start["north"])
    peers = {"numpy": NumpyAnts(*ants, SPREAD_EVERY), "numpy_every_tick": NumpyAnts(*ants, 1)}
    steps = {name: _stepper(own) for name, own in ours.items()} | {name: peer.step for name, peer in peers.items()}
    _, *runs = (
        {f"{name}_ms": _milliseconds(step, ticks, device.finish) for name, step in steps.items()}
        for ticks in (WARM_UP, *[TICKS] * RUNS)
    )
    print(f"Loads brought home: {plain.history()['collected'][-1].sum():,}, and {peers['numpy'].collected:,} in numpy")
    ratios = {"ratio": "plain_ms", "all_behaviours_ratio": "all_ms"}
    report([{name: run["numpy_ms"] / run[own] for name, own in ratios.items()} | run for run in runs])


if __name__ == "__main__":
    main()
