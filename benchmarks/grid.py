"""The benchmark city, and Throng's time on it."""

import time
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from throng.engine.compute.device import Device
from throng.engine.schedule import Schedule
from throng.engine.streets import SIGNALS, JunctionRule, Road, Streets, plain_strips
from throng.engine.traffic.settings import Kind, Settings
from throng.engine.world import Population, World


@dataclass(frozen=True)
class Grid:
    """Signalised junctions, with a block's length of road leading out from each one on the rim."""

    side: int = 30
    block: float = 200.0
    lanes: int = 2
    vehicles: int = 20_000
    tick: float = 0.5
    warm_up: int = 45
    seconds: int = 90  # One cycle of the signals.


@dataclass(frozen=True)
class Timing:
    rate: float
    vehicles: float
    kmh: float


def grid_world(grid: Grid) -> World:
    places = [(i - (grid.side - 1) / 2) * grid.block for i in range(grid.side)]
    reach = places[-1] + grid.block
    strips = plain_strips(grid.lanes, grid.lanes, 3.2)
    avenues = [Road("Avenue", f"a{at}", ((at, -reach, 0), (at, reach, 0)), strips) for at in places]
    streets = [Road("Street", f"s{at}", ((-reach, at, 0), (reach, at, 0)), strips) for at in places]
    # SUMO's default plan: 42 s of green and 3 s of amber each way.
    plans = [JunctionRule(f"{a.id} {s.id} 1", SIGNALS, greens=(42, 42), all_red=0) for a in avenues for s in streets]
    cars = Settings(grid.vehicles, kinds=(Kind("Car", 5.0, 1.8, 1),), tick=grid.tick)
    city = Streets((*avenues, *streets), rules=tuple(plans))
    return World(city, (Population("Traffic", "traffic", cars.as_dict()),), grid.warm_up + grid.seconds, 1)


def time_throng(device: Device, grid: Grid) -> Timing:
    """Times the ticks alone. Every few seconds the clock stops while the vehicles are counted."""
    schedule = Schedule(device, grid_world(grid))
    (traffic,) = schedule.simulations
    buffer = device.empty(traffic.slots * traffic.row.dtype.itemsize)
    schedule.advance(Fraction(grid.warm_up))
    spent, counts, speeds = 0.0, [], []
    for second in range(grid.warm_up + 5, grid.warm_up + grid.seconds + 1, 5):
        device.finish()
        began = time.perf_counter()
        schedule.advance(Fraction(second))
        device.finish()
        spent += time.perf_counter() - began
        traffic.sample(0.0, buffer)
        rows = device.download(buffer, traffic.row.dtype, traffic.slots)
        counts.append(int((rows["agent"] >= 0).sum()))
        speeds.append(float(rows["speed"][rows["agent"] >= 0].mean()))
    vehicles = float(np.mean(counts))
    return Timing(vehicles * grid.seconds / grid.tick / spent, vehicles, 3.6 * float(np.mean(speeds)))
