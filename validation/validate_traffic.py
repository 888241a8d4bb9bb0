"""The experiments. Each uses Throng's default drivers and cars, except where its source gives other parameters."""

import sys
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from judging import Row, compare, judge, within
from throng.engine.compute.device import Device
from throng.engine.streets import ROUNDABOUT, SIGNALS, JunctionRule, Road, Streets, TurnRule, plain_strips
from throng.engine.traffic.settings import CAR, Settings
from track_record import crossings, observe, one_way, ring, side_by_side

CARS = Settings(flow=0, kinds=(CAR,))
SATURATING = 2600.0
_SIGNAL = JunctionRule(
    "",
    SIGNALS,
    (TurnRule("+main", "+main", share=1, phases=1), TurnRule("+side", "+side", phases=2)),
    greens=(30, 20),  # With two changes of five seconds, a cycle of sixty.
)


def equilibrium(device: Device, axes: Axes) -> list[Row]:
    count, density = 110, 27.2
    settings = Settings(count, kinds=(replace(CAR, length=5.0),), headway=1.5, variety=0)
    seen = observe(device, Streets((ring(count / density * 1000 / (2 * np.pi), 120),)), settings, 900, 120)
    flow = float(seen["speed"].mean()) * 3.6 * density
    speeds = np.linspace(0, 33.3, 200)
    densities = 1000 / (5 + (2 + 1.5 * speeds) / np.sqrt(1 - (speeds * 3.6 / 120) ** 4))
    axes.plot(densities, densities * speeds * 3.6, "--", label="Intelligent Driver Model")
    axes.plot(density, flow, "o", label="Throng")
    axes.set(title="Car following at equilibrium", xlabel="veh/km", ylabel="veh/h")
    return [within("Equilibrium flow at 27.2 veh/km (veh/h)", flow, 1836, 0.05)]


def _signalised(flow: float) -> list[Road]:
    return [replace(one_way("main", [(-700, 0), (300, 0)]), inflow=flow), one_way("side", [(0, -60), (0, 60)])]


def discharge(device: Device, axes: Axes) -> list[Row]:
    """As the Highway Capacity Manual measures it: from the fourth vehicle of a queue on."""
    seen = observe(device, side_by_side([_signalised(SATURATING)] * 6, _SIGNAL), CARS, 240, 600)
    passed = crossings(seen, "x", -7.0)
    cycles = passed["copy"] * 1000 + passed["time"] // 60
    queues = [sorted(passed["time"][cycles == cycle])[:12] for cycle in np.unique(cycles)]
    headways = np.diff(queues)
    axes.axhspan(3600 / 1900, 3600 / 1750, alpha=0.2, label="Highway Capacity Manual")
    axes.plot(np.arange(2, 13), headways.mean(axis=0), "o-", label="Throng")
    axes.set(title="Queue discharge at green", xlabel="place in the queue", ylabel="headway (s)")
    return [Row("Queue discharge (cars/h/lane)", 3600 / headways[:, 3:].mean(), 1825, 1750, 1900)]


def signal_delay(device: Device, axes: Axes) -> list[Row]:
    """The time over the whole road, less the time over the same road with the same flow and no signals."""
    flows, copies, times = [450.0, 630.0, 810.0], 8, []
    for rule in (_SIGNAL, replace(_SIGNAL, control="signs")):
        seen = observe(
            device, side_by_side([_signalised(f) for f in flows for _ in range(copies)], rule), CARS, 600, 1800
        )
        start, end = crossings(seen, "x", -670.0), crossings(seen, "x", 270.0)
        _, first, last = np.intersect1d(start["agent"], end["agent"], return_indices=True)
        group = start["copy"][first] // copies
        times.append(np.bincount(group, end["time"][last] - start["time"][first]) / np.bincount(group))
    axes.set(title="Signal delay: 60 s cycle, 30 s green", xlabel="veh/h", ylabel="delay (s)")
    rows = [
        within(f"Signal delay at {flow:.0f} veh/h (s)", delay, published)
        for flow, delay, published in zip(flows, times[0] - times[1], (11.6, 14.6, 27.4), strict=True)
    ]
    return compare(axes, flows, rows, "Webster 1958")


def _capacities(device: Device, layouts: list[list[Road]]) -> list[float]:
    """Vehicles an hour from each layout's saturated approach, which comes from the south along X = 0."""
    copies, seconds = 6, 1200
    seen = observe(device, side_by_side([layout for layout in layouts for _ in range(copies)]), CARS, 120, seconds)
    return (np.bincount(crossings(seen, "y", -45.0)["copy"] // copies) * 3600 / seconds / copies).tolist()


def minor_road(device: Device, axes: Axes) -> list[Row]:
    flows, minor = [200.0, 600.0, 1000.0], replace(one_way("minor", [(0, -200), (0, 0)]), inflow=SATURATING)
    main = replace(one_way("main", [(-220, 0), (150, 0)]), importance=6)
    found = _capacities(device, [[replace(main, inflow=flow), minor] for flow in flows])
    axes.set(title="Minor road, kerb-side turn", xlabel="main road (veh/h)", ylabel="capacity (veh/h)")
    rows = [
        within(f"Minor road against {flow:.0f} veh/h (veh/h)", capacity, published)
        for flow, capacity, published in zip(flows, found, (846, 505, 298), strict=True)
    ]
    return compare(axes, flows, rows, "Highway Capacity Manual")


def roundabout(device: Device, axes: Axes) -> list[Row]:
    """Traffic from the north passes the southern entry. Both leave by a tangential exit that holds neither up."""
    flows, circle = [0.0, 500.0, 1000.0], replace(ring(20, 35), roundabout=True)
    entry, out = replace(one_way("in", [(0, -200), (0, -20)]), inflow=SATURATING), one_way("out", [(20, 0), (40, 150)])
    feeder = one_way("feed", [(0, 200), (0, 20)])
    found = _capacities(device, [[circle, entry, out, replace(feeder, inflow=flow)] for flow in flows])
    axes.set(title="One-lane roundabout entry", xlabel="circulating (veh/h)", ylabel="capacity (veh/h)")
    rows = [
        within(f"Roundabout entry against {flow:.0f} veh/h (veh/h)", capacity, published)
        for flow, capacity, published in zip(flows, found, (1380, 829, 498), strict=True)
    ]
    return compare(axes, flows, rows, "Highway Capacity Manual")


def whole_roundabout(device: Device, axes: Axes) -> list[Row]:
    """With four equal arms, as many pass each entry as come in by it. The manual's curve then gives 685 an arm."""
    radii, copies, seconds, rows = [14.0, 18.0, 22.0], 4, 1200, []
    lines = {"main": [(-200, 0), (200, 0)], "side": [(0, -200), (0, 200)]}
    roads = [replace(one_way(*own), strips=plain_strips(1, 1, 3.5), inflow=SATURATING) for own in lines.items()]
    for radius in radii:
        streets = side_by_side([roads] * copies, JunctionRule("", ROUNDABOUT, ring_radius=radius))
        seen = observe(device, streets, CARS, 120, seconds)
        entered = sum(len(crossings(seen, axis, -60.0)) for axis in "xy") / 2 / copies
        rows.append(within(f"Each arm of a {radius:.0f} m roundabout (veh/h)", entered * 3600 / seconds, 685))
    axes.set(title="One-lane roundabout, four full arms", xlabel="radius (m)", ylabel="capacity of an arm (veh/h)")
    return compare(axes, radii, rows, "Highway Capacity Manual")


def ring_jam(device: Device, axes: Axes) -> list[Row]:
    """The jam's place is the mean direction of the slow vehicles from the ring's centre."""
    radius = 230 / (2 * np.pi)
    seen = observe(device, Streets((ring(radius, 40),)), replace(CARS, count=22, flow=None), 600, 180)
    angles, second = np.angle(seen["x"] + 1j * seen["y"]), seen["time"].astype(int)
    slowness = (seen["speed"].max() - seen["speed"]) ** 4
    jam = np.unwrap(np.arctan2(*(np.bincount(second, slowness * part(angles)) for part in (np.sin, np.cos))))
    backward = -np.polyfit(np.arange(len(jam)), jam, 1)[0] * radius * 3.6
    axes.scatter(
        second, angles % (2 * np.pi) * radius, c=seen["speed"], s=5, cmap="RdYlBu", label="Throng: red is slow"
    )
    axes.set(title="22 cars on a 230 m ring", xlabel="time (s)", ylabel="place (m)")
    slowest = float(np.percentile(seen["speed"], 2)) * 3.6
    return [
        Row("Ring: speed inside the jam (km/h)", slowest, 0, 0, 4),
        within("Ring: the jam's speed backwards (km/h)", backward, 20),
    ]


if __name__ == "__main__":
    sys.exit(
        judge("traffic", (equilibrium, discharge, signal_delay, minor_road, roundabout, whole_roundabout, ring_jam))
    )
