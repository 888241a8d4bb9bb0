"""The experiments. Eighty agents come to a zone of 64 cells, and each stays longer than they all take to arrive."""

import sys
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from floors import place, watch
from judging import Row, exactly, judge
from throng.engine.compute.device import Device
from throng.engine.crowds import settings as crowds
from throng.engine.streets import Road, Streets
from throng.engine.traffic.settings import BUILT_IN, Settings
from throng.engine.world import Population, World
from throng.engine.zones.zone import KERBSIDE, READY_MADE, Zone
from track_record import one_way

_AGENTS, _CELLS = 80, 64
_ZONE = Zone("Zone", start=400, end=440, rows=8, columns=8, dwell=240)
_SCOOTERS = Settings(_AGENTS, kinds=(BUILT_IN[3],), variety=0)


def _scooters(road: Road, zone: Zone, settings: Settings) -> World:
    return World(
        Streets((replace(road, zones=(zone,)),)), (Population("Traffic", "traffic", settings.as_dict()),), 1, 1
    )


def _count(frames: np.ndarray, who: str, shared: bool, axes: Axes) -> list[Row]:
    """`frames` is [frame, slot], with only the eighty."""
    inside, present = (frames["zone"] >= 0) & (frames["agent"] >= 0), frames["agent"] >= 0
    fullest = int(inside.sum(axis=1).argmax())
    axes.plot(inside.sum(axis=1), label="shared" if shared else "exclusive")
    axes.set(title=f"{who} in the zone", xlabel="time (s)")
    label = f"{who}, {'shared' if shared else 'exclusive'}"
    rows = [
        exactly(f"{label}: most inside", int(inside[fullest].sum()), _AGENTS if shared else _CELLS),
        exactly(f"{label}: queued then", int((present & ~inside)[fullest].sum()), 0 if shared else _AGENTS - _CELLS),
        exactly(f"{label}: got through", int((inside.any(axis=0) & ~present[-1]).sum()), _AGENTS),
    ]
    twice = sum(own.sum() - len(np.unique(frame["cell"][own])) for frame, own in zip(frames, inside, strict=True))
    return rows + [exactly(f"{label}: cells held twice", int(twice), 0)] * (not shared)


def scooters(device: Device, axes: Axes) -> list[Row]:
    rows = []
    for shared in (False, True):
        world = _scooters(
            one_way("road", [(0, 0), (500, 0)]), replace(_ZONE, shared=shared), replace(_SCOOTERS, flow=2400)
        )
        frames = np.array(list(watch(device, world, 900, 1)))
        # The first eighty to come, each in a column of its own.
        ids = np.unique(frames["agent"])[1 : _AGENTS + 1]
        own = np.zeros((len(frames), _AGENTS), frames.dtype)
        own["agent"], (when, slot) = -1, np.nonzero(np.isin(frames["agent"], ids))
        own[when, np.searchsorted(ids, frames["agent"][when, slot])] = frames[when, slot]
        rows += _count(own, "Scooters", shared, axes)
    return rows


def people(device: Device, axes: Axes) -> list[Row]:
    """They start at one end of a square, and can get to their goal only after their stop."""
    rows = []
    for shared in (False, True):
        zone = replace(READY_MADE[KERBSIDE], start=40, end=52, rows=16, columns=4, shared=shared, dwell=120)
        places = [
            place(role, box)
            for role, box in (
                (crowds.WALKABLE, (20, -14, 70, -3)),
                (crowds.SOURCE, (20, -14, 30, -4)),
                (crowds.GOAL, (69, -14, 70, -4)),
            )
        ]
        settings = crowds.Settings(_AGENTS, True, tuple(places), variety=0, stop_share=1.0)
        road = replace(one_way("road", [(0, 0), (100, 0)]), zones=(zone,))
        world = World(Streets((road,)), (Population("People", "crowds", settings.as_dict()),), 1, 1)
        rows += _count(np.array(list(watch(device, world, 420, 1))), "People", shared, axes)
    return rows


def smoothness(device: Device, axes: Axes) -> list[Row]:
    """Scooters fan out in a zone on a straight road, and in one on a bend of 60 m radius."""
    angles, rows = np.linspace(0, np.pi, 91), []
    bend = one_way("road", (60 * np.column_stack([np.sin(angles), 1 - np.cos(angles)])).round(3).tolist())
    for name, road in (("straight", one_way("road", [(0, 0), (180, 0)])), ("bend", bend)):
        for fps in (24, 120):
            zone = replace(_ZONE, start=70, end=100, rows=3, columns=5, dwell=15)
            frames = np.array(list(watch(device, _scooters(road, zone, replace(_SCOOTERS, count=12)), 50, fps)))
            same = (frames["agent"][2:] == frames["agent"][:-2]) & (frames["agent"][2:] >= 0)
            velocity = np.diff(frames["x"].astype(float) + 1j * frames["y"], axis=0) * fps
            acceleration, moving = np.abs(np.diff(velocity, axis=0)) * fps, same & (np.abs(velocity[1:]) > 0.5)
            heading = np.exp(1j * frames["yaw"])[1:-1]
            off = np.angle(velocity[1:] / heading)
            slip = np.abs(off)
            rows += [
                Row(f"{name.title()} at {fps} fps: most acceleration (m/s²)", float(acceleration[same].max()), 0, 0, 8),
                Row(
                    f"{name.title()} at {fps} fps: most slip (degrees)", float(np.degrees(slip[moving].max())), 0, 0, 10
                ),
            ]
        seen = frames[frames["agent"] >= 0]
        axes.scatter(seen["x"][::20], seen["y"][::20], s=0.2, label=name)
    axes.set(title="Paths through a zone", aspect="equal")
    return rows


if __name__ == "__main__":
    sys.exit(judge("zones", (scooters, people, smoothness)))
