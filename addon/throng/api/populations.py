"""Populations, with their commonest settings. A scene in Blender can set the rest."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike

from ..engine import added
from ..engine.colonies import settings as colonies
from ..engine.crowds import settings as crowds
from ..engine.errors import ThrongError
from ..engine.packed_shape import Shape
from ..engine.particles import settings as cloud
from ..engine.shapes import ball_triangles
from ..engine.tracks import IN_PLACE, Poses
from ..engine.traffic import settings as vehicles
from ..engine.world import Population
from . import checks


def traffic(
    count: int = 0, flow: float | None = None, headway: float = vehicles.Settings.headway, *, name: str = "Traffic"
) -> Population:
    """`count` vehicles kept on the streets, or a `flow` of so many an hour at each loose end."""
    if count and flow is not None:
        raise ThrongError("Traffic takes a count or a flow, not both.")
    settings = vehicles.Settings(
        checks.whole("count", count, *vehicles.LIMITS["count"]),
        None if flow is None else checks.number("flow", flow, *vehicles.LIMITS["flow"]),
        headway=checks.number("headway", headway, *vehicles.LIMITS["headway"]),
    )
    return Population(name, vehicles.SYSTEM, settings.as_dict())


def people(
    count: int,
    centre: Sequence[float] = (0, 0),
    reach: float = crowds.Settings.reach,
    speed: float = crowds.Settings.speed,
    *,
    name: str = "People",
) -> Population:
    """People on the pavements that are within `reach` of the `centre`."""
    x, y, _ = checks.point("centre", centre).tolist()
    settings = crowds.Settings(
        checks.whole("count", count, *crowds.LIMITS["count"]),
        centre=(x, y),
        reach=checks.number("reach", reach, *crowds.LIMITS["reach"]),
        speed=checks.number("speed", speed, *crowds.LIMITS["speed"]),
    )
    return Population(name, crowds.SYSTEM, settings.as_dict())


def particles(
    count: int,
    centre: Sequence[float] = (0, 0, 0),
    radius: float = 1,
    speed: float = 0,
    gravity: float = 0,
    rate: float = 0,
    lifetime: float = 0,
    *,
    name: str = "Particles",
) -> Population:
    """`count` at once and `rate` more a second, born in a ball with a random `speed`. A `lifetime` of 0 is for ever."""
    ball = Shape.of("Ball", ball_triangles(16) * checks.number("radius", radius, 1e-3, 1e4))
    cluster = cloud.Settings(
        cloud.Placed(ball, _at(checks.point("centre", centre)), filled=True),
        count=checks.whole("count", count, *cloud.LIMITS["count"]),
        rate=checks.number("rate", rate, *cloud.LIMITS["rate"]),
        lifetime=checks.number("lifetime", lifetime, *cloud.LIMITS["lifetime"]),
        random_speed=checks.number("speed", speed, *cloud.LIMITS["random_speed"]),
    )
    falling = cloud.Force("Gravity", cloud.Kind.GRAVITY, checks.number("gravity", gravity, *cloud.LIMITS["strength"]))
    space = cloud.Space(forces=(falling,) if gravity else ())
    return Population(name, cloud.SYSTEM, cloud.numbered(cluster, 0, lambda: space))


def ants(
    count: int,
    food: ArrayLike,
    nest: Sequence[float] = (0, 0),
    ground: float = 2,
    size: float = colonies.Settings.size,
    crumbs: int = 1000,
    *,
    name: str = "Ants",
) -> Population:
    """One colony of ants `size` long, on a level square `ground` wide, with `crumbs` at each of the `food` points."""
    size, half = checks.number("size", size, *colonies.LIMITS["size"]), checks.number("ground", ground, 0.01, 1e5) / 2
    corners = np.array([(-half, -half, 0), (half, -half, 0), (half, half, 0), (-half, half, 0)])
    heap = Shape.of("Heap", ball_triangles(12) * 4 * size)
    count = checks.whole("count", count, 0, colonies.MAX_ANTS)
    crumbs = checks.whole("crumbs", crumbs, 0, colonies.LIMITS["crumbs"][1])
    places = (
        colonies.Place(colonies.GROUND, Shape.of("Ground", corners[[[0, 1, 2], [0, 2, 3]]])),
        colonies.Place(colonies.NEST, heap, _at(checks.point("nest", nest)), ants=count),
        *(colonies.Place(colonies.FOOD, heap, _at(own), crumbs=crumbs) for own in checks.points("food", food)),
    )
    return Population(name, colonies.SYSTEM, asdict(colonies.Settings(places, size=size, keep_scents=False)))


def population(
    system: str, count: int | None = None, *, name: str = "", **settings: float | Sequence[float]
) -> Population:
    """One of a system from `add_system`. A Number takes a value, or one for each tick, and a Place takes a point."""
    if system not in added.SYSTEMS:
        raise ThrongError(f'No system called "{system}" has been added.')
    own = added.SYSTEMS[system]
    known = [number.name for number in own.numbers] + [place.name for place in own.places]
    if unknown := sorted(set(settings) - set(known)):
        raise ThrongError(f'"{system}" has no setting "{unknown[0]}"; its settings are: {", ".join(known)}.')
    numbers = {}
    for number in own.numbers:
        values = np.ravel(settings.get(number.name, number.default)).tolist() or [np.nan]
        numbers[number.name] = [checks.number(number.name, value, number.least, number.most) for value in values]
    places = {place.name: _at(checks.point(place.name, settings.get(place.name, (0, 0)))) for place in own.places}
    count = checks.whole("count", own.count if count is None else count, 0, added.MAX_COUNT)
    return Population(name or system.replace("_", " ").title(), system, own.settings(count, numbers, places))


def _at(point: np.ndarray) -> Poses:
    return IN_PLACE[:9] + point.tolist()
