"""Running made-up streets, and measuring vehicles as an observer at the roadside would."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from throng.engine.compute.device import Device
from throng.engine.schedule import Schedule
from throng.engine.streets import JunctionRule, Road, Streets, plain_strips
from throng.engine.traffic.settings import Settings
from throng.engine.world import Population, World

COPY_SPACING = 2000.0  # Copies of a layout run side by side along Y, as independent trials.
_RECORD = np.dtype([("time", "f8"), ("agent", "i4"), ("copy", "i4"), ("x", "f4"), ("y", "f4"), ("speed", "f4")])


def one_way(name: str, points: Sequence[Sequence[float]], kmh: float = 50) -> Road:
    return Road(name, name, tuple((x, y, 0.0) for x, y in points), plain_strips(1, 0, 3.5), kmh / 3.6)


def ring(radius: float, kmh: float) -> Road:
    angles = np.arange(361) % 360 * np.pi / 180
    return one_way("ring", (radius * np.column_stack([np.cos(angles), np.sin(angles)])).round(3).tolist(), kmh)


def side_by_side(layouts: list[list[Road]], rule: JunctionRule | None = None) -> Streets:
    """`rule` is for where each layout's first two roads meet."""
    roads, rules = [], []
    for copy, layout in enumerate(layouts):
        for road in layout:
            points = tuple((x, y + copy * COPY_SPACING, z) for x, y, z in road.points)
            roads.append(replace(road, id=f"{road.id}{copy}", points=points))
        if rule:
            turns = (replace(t, source=f"{t.source}{copy}", target=f"{t.target}{copy}") for t in rule.turns)
            names = sorted(f"{road.id}{copy}" for road in layout[:2])
            rules.append(replace(rule, id=f"{names[0]} {names[1]} 1", turns=tuple(turns)))
    return Streets(tuple(roads), rules=tuple(rules))


def observe(device: Device, streets: Streets, settings: Settings, warm_up: int, seconds: int) -> np.ndarray:
    """Every vehicle once a second, sorted by vehicle and then time."""
    schedule = Schedule(
        device, World(streets, (Population("Traffic", "traffic", settings.as_dict()),), seconds, 1, 1, warm_up)
    )
    (traffic,) = schedule.simulations
    buffer, records = device.empty(traffic.slots * traffic.row.dtype.itemsize), []
    for second in range(seconds):
        traffic.sample(schedule.advance(Fraction(warm_up + second))[0], buffer)
        rows = device.download(buffer, traffic.row.dtype, traffic.slots)
        rows = rows[rows["agent"] >= 0]
        records.append(record := np.empty(len(rows), _RECORD))
        record["time"], record["copy"] = second, np.round(rows["y"] / COPY_SPACING)
        for name in ("agent", "x", "speed"):
            record[name] = rows[name]
        record["y"] = rows["y"] - np.round(rows["y"] / COPY_SPACING) * COPY_SPACING
    every = np.concatenate(records)
    return every[np.argsort(every["agent"], kind="stable")]


def crossings(seen: np.ndarray, axis: str, line: float) -> np.ndarray:
    """A record for each time that a vehicle crossed a line in the positive direction, with the time interpolated."""
    before, after = seen[:-1], seen[1:]
    crossed = (before["agent"] == after["agent"]) & (before[axis] < line) & (after[axis] >= line)
    found = before[crossed].copy()
    found["time"] += (line - found[axis]) / (after[axis][crossed] - found[axis])
    return found
