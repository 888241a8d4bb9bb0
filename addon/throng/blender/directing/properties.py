"""What Throng stores about heroes, marks and obstacles."""

import contextlib

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty, PointerProperty, StringProperty

from ...engine.crowds import settings as people
from ...engine.errors import ThrongError
from ...engine.traffic import settings as traffic
from ..animation import FRAMES
from ..edits import edited
from ..fields import FIXED, choice, switch, whole
from ..own_models import mix
from ..space import scene_of
from ..systems import populations_of

SYSTEMS = [
    (traffic.SYSTEM, "Vehicle", "One of the traffic", "AUTO", 0),
    (people.SYSTEM, "Person", "One of the people", "USER", 1),
]


def model_names(scene: bpy.types.Scene, system: str) -> list[str]:
    """In the order of the frames' `kind`."""
    for population in populations_of(scene, system):
        if (settings := getattr(population, f"throng_{system}")).collection:
            return [entry.group.name for entry in mix.entries_of(settings)]
    return [kind.name for kind in traffic.BUILT_IN] if system == traffic.SYSTEM else ["Person"]


def _models(hero: bpy.types.PropertyGroup, context: bpy.types.Context, typed: str) -> list[str]:
    with contextlib.suppress(ThrongError):
        return model_names(scene_of(hero.id_data), hero.system)
    return []


class ThrongHero(bpy.types.PropertyGroup):
    is_hero: switch("Hero", "One agent follows this curve's points, by the shortest way between them", **FIXED)
    system: choice("Is A", "Which population it belongs to", SYSTEMS, **FIXED)
    model: StringProperty(
        name="Model", description="Which of its population's it is. Empty is the first", search=_models, update=edited
    )


class ThrongMark(bpy.types.PropertyGroup):
    is_mark: BoolProperty(options={"HIDDEN"})  # Of the hero that is its parent.
    use_at: switch("Be Here At", "Reach this place on a set frame", True, **FIXED)
    at: whole("Frame", "When the hero is to be here", 1, *FRAMES, **FIXED)
    use_until: switch("Wait Until", "Stand here until a set frame", **FIXED)
    until: whole("Frame", "When the hero goes on", 1, *FRAMES, **FIXED)


class ThrongObstacle(bpy.types.PropertyGroup):
    is_obstacle: switch(
        "Obstacle",
        "Traffic, people and ants keep clear of this and its children, wherever they move. It can be keyframed",
    )


class ThrongDirecting(bpy.types.PropertyGroup):
    use_view: switch(
        "No Popping",
        "No vehicle or person appears or vanishes in the open where the render camera sees it",
        True,
        **FIXED,
    )


@persistent
def _listen(*_: object) -> None:
    """The dependency graph does not notice what changes the view. Blender forgets who listens on opening a file."""
    bpy.msgbus.clear_by_owner(ThrongDirecting)
    shapes = ("resolution_x", "resolution_y", "pixel_aspect_x", "pixel_aspect_y")
    for key in (bpy.types.Camera, (bpy.types.Scene, "camera"), *((bpy.types.RenderSettings, own) for own in shapes)):
        bpy.msgbus.subscribe_rna(key=key, owner=ThrongDirecting, args=(None, None), notify=edited)


CLASSES = (ThrongHero, ThrongMark, ThrongObstacle, ThrongDirecting)
HANDLERS = {"load_post": _listen}


def register() -> None:
    bpy.types.Object.throng_hero = PointerProperty(type=ThrongHero)
    bpy.types.Object.throng_mark = PointerProperty(type=ThrongMark)
    bpy.types.Object.throng_obstacle = PointerProperty(type=ThrongObstacle)
    bpy.types.Scene.throng_directing = PointerProperty(type=ThrongDirecting)
    _listen()


def unregister() -> None:
    bpy.msgbus.clear_by_owner(ThrongDirecting)
    del bpy.types.Object.throng_hero, bpy.types.Object.throng_mark, bpy.types.Object.throng_obstacle
    del bpy.types.Scene.throng_directing
