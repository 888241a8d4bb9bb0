"""What 10,000 zones of 64 cells cost: their memory on the device, and the time that they add to a tick.

They lie beside the kerb lanes of a grid like the traffic benchmark's, for scooters.
`ratio` is the time of a tick without them over its time with them.
"""

import argparse
import json
import statistics
import time
from dataclasses import replace
from fractions import Fraction

from grid import Grid, grid_world
from throng.engine.compute.devices import open_device
from throng.engine.schedule import Schedule
from throng.engine.traffic.settings import BUILT_IN, CAR, Settings
from throng.engine.traffic.simulation import Traffic
from throng.engine.world import Population, World
from throng.engine.zones.zone import Zone

ZONES, ROUNDS = 10_000, 30
_ZONE = Zone("Zone", rows=16, columns=4, row_spacing=2.1, column_spacing=0.8, side=3.4, dwell=5)


def with_zones(world: World, grid: Grid) -> World:
    starts = [block * grid.block + at for block in range(grid.side + 1) for at in (42, 122)]
    roads, left = [], ZONES
    for road in world.streets.roads:
        zones = [replace(_ZONE, forward=way, start=at, end=at + 36) for way in (True, False) for at in starts][:left]
        roads.append(replace(road, zones=tuple(zones)))
        left -= len(zones)
    return replace(world, streets=replace(world.streets, roads=tuple(roads)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    device, grid = open_device(parser.parse_args().device), Grid(side=36, vehicles=28_800)
    settings = Settings(grid.vehicles, kinds=(replace(CAR, share=86), BUILT_IN[3]))
    plain = replace(grid_world(grid), populations=(Population("Traffic", "traffic", settings.as_dict()),))
    schedules = [Schedule(device, world) for world in (plain, with_zones(plain, grid))]
    times: list[list[float]] = [[], []]
    for second in range(ROUNDS + 1):  # In turn, so that both see the same machine.
        for schedule, own in zip(schedules, times, strict=True):
            began = time.perf_counter()
            schedule.advance(Fraction(20 + second))
            device.finish()
            own.append((time.perf_counter() - began) * settings.tick * 1000)
    without, with_ = (statistics.median(own[1:]) for own in times)
    (traffic,) = schedules[1].simulations
    assert isinstance(traffic, Traffic)
    states = traffic.state("zone_states")
    figures = {
        "ratio": without / with_,
        "zones": len(states),
        "visitors": int(traffic.state("fills")["value"].sum()),
        "zone_mb": traffic.size_of("zones", "cells", "zone_states", "fills") / 1e6,
        "tick_ms_without": without,
        "tick_ms_with": with_,
    }
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
