"""What Throng stores about ants: on their population, and on the objects marked for them."""

import bpy
from bpy.props import EnumProperty, PointerProperty

from ...engine.colonies import settings
from ...engine.colonies.settings import LIMITS, MAX_ANTS, MAX_COLONIES, MAX_SPEED, SCENTS, Place, Settings
from .. import units
from ..edits import edited
from ..fields import FIXED, number, share, switch, whole

NO_ROLE = "none"
ROLES = [
    (NO_ROLE, "Nothing", "Ants ignore it", 0),
    (settings.GROUND, "Ground", "Ants walk on its top, and stay within its edge", 1),
    (settings.NEST, "Nest", "Ants start here, and bring food here", 2),
    (settings.FOOD, "Food", "Ants carry it home, and it shrinks", 3),
    (settings.OBSTACLE, "Obstacle", "Ants go round it where it touches the ground, and no scent passes it", 4),
    (settings.PATCH, "Ground Type", "The ground under it keeps scent for more or less time", 5),
    (settings.THREAT, "Threat", "Ants that touch it raise the alarm", 6),
]
# In the order of settings.BEHAVIOURS.
_BEHAVIOURS = [
    ("Mark Near Food", "A laden ant lays more scent near the food than near the nest"),
    ("Repellent", "An ant that a trail has misled marks it as a dead end"),
    ("Own Thresholds", "Some ants follow the faintest trail, and some ignore it"),
    ("Adaptive Noise", "Ants wander more off a trail, and cast about where food has gone"),
    ("Food Quality", "Richer food gets a stronger trail"),
    ("Alarm", "Threats and fights raise an alarm, which draws defenders"),
    ("Ground Types", "Scent lasts as long as the ground keeps it"),
    ("Blends", "A trail has a lasting part that remembers old routes, and a brief one that tracks today's"),
    ("Path Integration", "Ants reckon the way home without scent"),
    ("Tandem Running", "While little food is coming in, a forager leads a nestmate to it"),
    ("Role Switching", "Ants drift into the jobs that the colony lacks"),
    ("Recognition", "Ants avoid or fight those of other colonies, and keep off their ground"),
]


@units.in_metres
class ThrongColonies(bpy.types.PropertyGroup):
    size: number(
        "Ant Length",
        "Scent is kept in cells of this size",
        Settings.size,
        *LIMITS["size"],
        unit="LENGTH",
        step=0.1,
        precision=3,
        **FIXED,
    )
    speed: number("Speed", "In ant lengths a second", Settings.speed, 0, MAX_SPEED)
    wander: number("Wander", "How much they turn at random", Settings.wander, 0, 5)
    marking: number("Marking", "How much scent they lay", Settings.marking, 0, 20)
    patience: number(
        "Patience",
        "How long a forager searches before it goes home",
        Settings.patience,
        1,
        unit="TIME_ABSOLUTE",
        step=100,
    )
    defenders: share("Defenders", "The share that guard the nest", Settings.defenders)
    workers: share("Workers", "The share that stay at the nest", Settings.workers)
    scouts: share("Scouts", "The share that search further and ignore trails. All the rest forage", Settings.scouts)
    replacement: number(
        "Replace After",
        "A new ant takes a dead one's place. Zero is never",
        Settings.replacement,
        unit="TIME_ABSOLUTE",
        step=100,
    )
    keep_scents: switch("Store Scents", "Keep them as images, to show on the ground and use in shaders", True, **FIXED)
    use_warm_up: switch("Use Warm-Up", "Start with the bake's warm-up, rather than at the first frame", **FIXED)
    overlay: PointerProperty(type=bpy.types.Material)


for _name, (_label, _effect) in zip(settings.BEHAVIOURS, _BEHAVIOURS, strict=True):
    ThrongColonies.__annotations__[f"use_{_name}"] = switch(_label, _effect, True, **FIXED)
    ThrongColonies.__annotations__[_name] = number(_label, f"{_effect}. This is how strongly", 1, 0, 4, soft_max=2)
for _name, _scent in SCENTS.items():
    ThrongColonies.__annotations__[f"{_name}_half_life"] = number(
        "Half-Life",
        "The time in which half of it fades, on plain ground",
        _scent.half_life,
        0.2,
        3600,
        unit="TIME_ABSOLUTE",
        step=100,
    )
    ThrongColonies.__annotations__[f"{_name}_spread"] = number(
        "Spread", "How fast it diffuses, in square ant lengths a second", _scent.spread, 0, 2.4, step=1, precision=3
    )


def _role_changed(own: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    """The playback shows a shrinking copy of food, so the object itself is only an outline."""
    obj, is_food = own.id_data, own.role == settings.FOOD
    if obj.type != "EMPTY" and is_food != own.outlined and not (is_food and obj.hide_render):
        own.outlined = obj.hide_render = is_food
        obj.display_type = "WIRE" if is_food else "TEXTURED"
    edited(own, context)


class ThrongAntPlace(bpy.types.PropertyGroup):
    role: EnumProperty(
        name="For Ants", description="What this object is to ants", items=ROLES, update=_role_changed, **FIXED
    )
    present: switch("Present", "Keyframe this to make it appear or go", True)
    colony: whole("Colony", "Nests of one number are nestmates", 1, 1, MAX_COLONIES, **FIXED)
    ants: whole("Ants", "How many start here", 500, 0, MAX_ANTS, soft_max=20_000, **FIXED)
    crumbs: whole("Crumbs", "How many loads it holds", 500, *LIMITS["crumbs"], **FIXED)
    quality: share("Quality", "Richer food gets a stronger trail", Place.quality)
    holds: number("Keeps Scent", "This many times as long as plain ground", 0.33, 0.01, 100, **FIXED)
    danger: number("Danger", "How much alarm it raises", Place.danger, 0, 10)
    outlined: bpy.props.BoolProperty(options={"HIDDEN"})


CLASSES = (ThrongColonies, ThrongAntPlace)


def register() -> None:
    bpy.types.Object.throng_colonies = PointerProperty(type=ThrongColonies)
    bpy.types.Object.throng_ants = PointerProperty(type=ThrongAntPlace)


def unregister() -> None:
    del bpy.types.Object.throng_colonies, bpy.types.Object.throng_ants
