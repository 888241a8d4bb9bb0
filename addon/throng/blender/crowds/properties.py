"""What Throng stores on a population of people."""

import bpy
from bpy.props import FloatVectorProperty

from ...engine.crowds.settings import LIMITS, Settings
from .. import units
from ..edits import edited
from ..fields import choice, number, share, switch, whole
from ..own_models import mix

_MANNERS = [
    ("STROLL", "Stroll", "They keep their distance, as in a street", 0),
    ("PRESS", "Press", "They follow closely, as at an exit", 1),
]


@units.in_metres
class ThrongCrowds(bpy.types.PropertyGroup):
    count: whole(
        "People", "How many there are. If it is keyframed, they come and go unseen", 50, *LIMITS["count"], soft_max=5000
    )
    once: switch("Leave Once", "All start in the sources, and nobody replaces those who reach a goal")
    pavements: switch("Pavements", "They walk on the roads' pavements too", True)
    centre: FloatVectorProperty(
        name="Centre",
        description="Of the pavements that they use",
        size=2,
        min=-1e6,
        max=1e6,
        subtype="XYZ",
        unit="LENGTH",
        update=edited,
    )
    reach: number(
        "Reach",
        "They use the pavements this near the centre",
        Settings.reach,
        *LIMITS["reach"],
        step=1000,
        unit="LENGTH",
    )
    manner: choice("Manner", "How closely they follow one another", _MANNERS)
    speed: number("Speed", "The mean, with nobody in the way", Settings.speed, *LIMITS["speed"], unit="VELOCITY")
    variety: share("Variety", "How much they differ in speed and size", Settings.variety)
    stop_share: share("Stops", "The share of trips that stop in a waiting area", Settings.stop_share)


mix.add_settings(ThrongCrowds, "person", "figure")
