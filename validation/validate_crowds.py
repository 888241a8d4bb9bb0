"""The experiments. People stroll in the corridors and press at the doors, with Throng's defaults for each."""

import sys
from dataclasses import replace

import numpy as np
import shapely
from matplotlib.axes import Axes

from floors import crowd, place, watch
from judging import Row, compare, exactly, judge, within
from throng.engine.compute.device import Device
from throng.engine.crowds.settings import GOAL, PRESSING, SOURCE, WALKABLE, Settings

_STROLL, _PRESS = Settings(once=True), Settings(once=True, time_gap=PRESSING)


def speed_and_density(device: Device, axes: Axes) -> list[Row]:
    """In the middle of a long corridor, before the thinning at either end gets there."""
    densities, rows = [0.5, 1.0, 2.0, 3.0], []
    for density, published in zip(densities, (1.30, 1.06, 0.61, 0.33), strict=True):
        places = place(WALKABLE, (0, 0, 260, 6)), place(SOURCE, (0, 0, 200, 6)), place(GOAL, (259, 0, 260, 6))
        frames = np.array(list(watch(device, crowd(replace(_STROLL, count=round(1200 * density)), *places), 30, 1)))
        middle = (frames[15]["x"] > 60) & (frames[15]["x"] < 130)
        speed = float((frames[29]["x"] - frames[15]["x"])[middle].mean()) / 14
        rows.append(within(f"Speed at {density:g} people/m² (m/s)", speed, published, 0.15))
    axes.set(title="Speed and density", xlabel="people/m²", ylabel="m/s")
    return compare(axes, densities, rows, "Weidmann")


def bottleneck(device: Device, axes: Axes) -> list[Row]:
    """Sixty people go from a corridor 4 m wide through a passage 2.8 m long. The mean of eight seeds."""
    widths, rows = [0.8, 1.0, 1.2], []
    for width, published in zip(widths, (1.29, 1.90, 2.36), strict=True):
        floor = place(WALKABLE, (-9, -2, 0, 2), (0, -width / 2, 2.8, width / 2), (2.8, -2, 8, 2))
        places, flows = (floor, place(SOURCE, (-8, -2, -3, 2)), place(GOAL, (7.5, -2, 8, 2))), []
        for seed in range(8):
            frames = np.array(list(watch(device, crowd(replace(_PRESS, count=60), *places, seed=seed), 70, 5)))
            passed = np.sort(((frames["x"] < 0.4) & (frames["agent"] >= 0)).sum(axis=0)) / 5
            flows.append(59 / (passed[-1] - passed[0]))
        rows.append(within(f"Flow through {width:g} m (people/s)", float(np.mean(flows)), published, 0.15))
    axes.plot(widths, (1.43, 1.85, 2.15), "x:", label="Kretz 2006")
    axes.set(title="Flow through a bottleneck", xlabel="width (m)", ylabel="people/s")
    return compare(axes, widths, rows, "Seyfried 2009")


def corridor(device: Device, axes: Axes) -> list[Row]:
    places = place(WALKABLE, (-2, 0, 43, 2)), place(SOURCE, (-1, 0, 0, 2)), place(GOAL, (42, 0, 43, 2))
    frames = np.array(list(watch(device, crowd(replace(_STROLL, count=1, variety=0), *places), 45, 10)))[:, 0]
    places_x = frames["x"][frames["agent"] >= 0]
    axes.plot(np.arange(len(places_x)) / 10, places_x, label="Throng")
    axes.set(title="RiMEA 1: a 40 m corridor", xlabel="time (s)", ylabel="place (m)")
    return [Row("RiMEA 1: time over 40 m (s)", float(((places_x > 0) & (places_x < 40)).sum()) / 10, 30, 26, 34)]


def corner(device: Device, axes: Axes) -> list[Row]:
    legs = (0, 0, 12, 2), (10, 0, 12, 12)
    places = place(WALKABLE, *legs), place(SOURCE, (0, 0, 6, 2)), place(GOAL, (10, 11.5, 12, 12))
    frames = np.array(list(watch(device, crowd(replace(_STROLL, count=20), *places), 60, 20)))
    floor, seen = shapely.union_all([shapely.box(*leg) for leg in legs]), frames[frames["agent"] >= 0]
    axes.plot(*floor.exterior.xy, "k")
    axes.scatter(seen["x"], seen["y"], s=1, label="Throng")
    axes.set(title="RiMEA 6: 20 people round a corner", aspect="equal")
    outside = np.unique(seen["agent"][~shapely.contains_xy(floor, seen["x"], seen["y"])])
    return [
        exactly("RiMEA 6: people who cross a wall", len(outside), 0),
        exactly("RiMEA 6: people who get round", int((frames[-1]["agent"] < 0).sum()), 20),
    ]


def exits(device: Device, axes: Axes) -> list[Row]:
    times = []
    for walls in ((0, 20), (0,)):
        doors = [(x, y - 1, x + 1, y + 1) for y in walls for x in (7, 22)]
        beyond = [(w, s if s < 0 else n - 0.3, e, s + 0.3 if s < 0 else n) for w, s, e, n in doors]
        places = place(WALKABLE, (0, 0, 30, 20), *doors), place(SOURCE, (2, 2, 28, 18)), place(GOAL, *beyond)
        inside = []
        for rows in watch(device, crowd(replace(_PRESS, count=1000), *places), 600, 1):
            inside.append(int((rows["agent"] >= 0).sum()))
            if not inside[-1]:
                break
        axes.plot(inside, label=f"{len(doors)} exits")
        times.append(len(inside))
    axes.set(title="RiMEA 9: 1,000 people leave a room", xlabel="time (s)", ylabel="people inside")
    return [within("RiMEA 9: time with two exits over time with four", times[1] / times[0], 2, 0.15)]


if __name__ == "__main__":
    sys.exit(judge("crowds", (speed_and_density, bottleneck, corridor, corner, exits)))
