"""What Throng stores on a population of traffic."""

import bpy

from ...engine.traffic.settings import BUILT_IN, LIMITS, Settings
from ..fields import choice, number, share, whole
from ..own_models import mix

_DEMANDS = [
    ("COUNT", "Number", "Keep a number of vehicles on the map", 0),
    ("FLOW", "Flow", "Send a number of vehicles an hour in at each entry", 1),
]


class ThrongTraffic(bpy.types.PropertyGroup):
    demand: choice("Demand", "What decides how many vehicles there are", _DEMANDS)
    flow: number(
        "Per Hour",
        "Vehicles an hour at each loose end whose road has no inflow of its own. It can be keyframed",
        300,
        *LIMITS["flow"],
        step=5000,
        precision=0,
    )
    building_share: number(
        "At Buildings",
        "The share of trips that start or end at a building, where buildings have driveways",
        100 * Settings.building_share,
        *(100 * own for own in LIMITS["building_share"]),
        precision=0,
        subtype="PERCENTAGE",
    )
    headway: number(
        "Headway",
        "The time that drivers keep behind the vehicle ahead",
        Settings.headway,
        *LIMITS["headway"],
        unit="TIME_ABSOLUTE",
    )
    variety: share("Variety", "How much drivers differ in speed, headway and acceleration", Settings.variety)
    count: whole(
        "Vehicles",
        "How many are on the map. Each that leaves is replaced at an edge. It can be keyframed",
        10,
        *LIMITS["count"],
        soft_max=5000,
    )


mix.add_settings(ThrongTraffic, "vehicle", "vehicles")
for _kind in BUILT_IN:
    ThrongTraffic.__annotations__[_kind.name.lower()] = number(
        _kind.name, "How common this kind is, relative to the others", _kind.share, 0, 100, step=100, precision=0
    )
