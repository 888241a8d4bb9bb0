"""A scene's ants as the engine's settings, and their models."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.colonies import figure, layout, settings
from ...engine.colonies.settings import BEHAVIOURS, CHANNELS, FOOD, GROUND, NEST, OBSTACLE, Place, Scent, Settings
from ...engine.packed_shape import Shape
from ...engine.passages.route import headroom_of
from ..animation import curves_of
from ..directing.obstacles import box_shape, obstacles_of, parts_of, presence
from ..meshes import built_in_object
from ..model_parts import CARGO, SIX_LEGS, Model, Part
from ..passages.floors import floors_of, rock_of
from ..passages.reading import read_carvings
from ..shapes import SHAPED, has_shape, read_as_rendered, read_shape
from ..space import scene_of
from ..timeline import Timeline
from .properties import NO_ROLE

_BUILT_IN_PROPS = {FOOD: ("Food Heap", figure.heap), NEST: ("Nest", figure.mound)}


def places_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.throng_ants.role != NO_ROLE and has_shape(obj)]


def _own_food(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in places_of(scene) if obj.throng_ants.role == FOOD and obj.type != "EMPTY"]


def read_colonies(population: bpy.types.Object, timeline: Timeline) -> dict[str, Any]:
    own, timeline.ticks_a_second = population.throng_colonies, settings.TICKS_A_SECOND
    tracks: dict[str, Any] = {name: timeline.track(own, name) for name in layout.TICK_VALUES}
    foods = _own_food(timeline.scene)
    carved = [obj for obj in places_of(timeline.scene) if obj.throng_ants.role == GROUND and rock_of(obj)]
    headroom = _headroom(timeline, carved)
    floors = [
        Place(GROUND, Shape.of(name, np.concatenate(parts)), storeyed=True, headroom=headroom)
        for name, *parts in floors_of(carved, timeline)
    ]
    chosen = Settings(
        (
            *floors,
            *(_place(timeline, obj, foods) for obj in places_of(timeline.scene) if obj not in carved),
            *_obstacles(timeline),
        ),
        {name: timeline.track(own, name) for name in BEHAVIOURS if getattr(own, f"use_{name}")},
        tuple(Scent(*(timeline.track(own, f"{name}_{part}") for part in ("half_life", "spread"))) for name in CHANNELS),
        float(f"{own.size:.6g}"),
        keep_scents=own.keep_scents,
        use_warm_up=own.use_warm_up,
        **tracks,
    )
    return vars(chosen)


def _headroom(timeline: Timeline, carved: list[bpy.types.Object]) -> float:
    rocks, carvings = set(map(rock_of, carved)), read_carvings(timeline.scene, timeline) if carved else {}
    found = (headroom_of(own) for rock, carving in carvings.items() if rock in rocks for own in carving.passages)
    return round(min([settings.HEADROOM, *found]), 3)


def _place(timeline: Timeline, obj: bpy.types.Object, foods: list[bpy.types.Object]) -> Place:
    own, draped = obj.throng_ants, obj.type == "EMPTY"
    values: dict[str, Any] = {name: timeline.track(own, name) for name in ("present", "quality", "danger")}
    values |= {"colony": own.colony, "ants": own.ants} if own.role == NEST else {}
    values |= {"crumbs": own.crumbs} if own.role == FOOD else {}
    if own.role != GROUND and obj not in foods and any(curve.data_path == "hide_render" for curve in curves_of(obj)):
        values["hidden"] = timeline.track(obj, "hide_render")
    if obj in foods:
        values["model"] = len(_BUILT_IN_PROPS) + foods.index(obj)
    elif draped and own.role in _BUILT_IN_PROPS:
        values["model"] = list(_BUILT_IN_PROPS).index(own.role)
    shape = read_as_rendered(timeline, obj) if own.role == GROUND else read_shape(timeline, obj)
    return Place(own.role, shape, timeline.poses(obj), draped, holds=round(own.holds, 3), **values)


def _obstacles(timeline: Timeline) -> Iterator[Place]:
    """Those that are obstacles to everything, each part by its own shape."""
    for obj in obstacles_of(timeline.scene):
        present, hidden = presence(timeline, obj)
        for part in parts_of(obj):
            if part.throng_ants.role == NO_ROLE:
                shape = read_shape(timeline, part) if part.type in SHAPED and part.type != "EMPTY" else box_shape(part)
                yield Place(OBSTACLE, shape, timeline.poses(part), present=present, hidden=hidden)


def props(population: bpy.types.Object) -> list[bpy.types.Object]:
    return [built_in_object(*own) for own in _BUILT_IN_PROPS.values()] + _own_food(scene_of(population))


def models(population: bpy.types.Object) -> list[Model]:
    parts = [Part(built_in_object("Ant", figure.body), Matrix.Identity(4))]
    for (number, side), role in SIX_LEGS.items():
        leg = built_in_object(f"Ant Leg {number + 1}{'LR'[side < 0]}", partial(figure.leg, number, side))
        x, y, z = figure.LEGS[number][0]
        parts.append(Part(leg, Matrix.Translation((x, y * side, z)), role))
    parts.append(Part(built_in_object("Crumb", figure.crumb), Matrix.Translation(figure.JAWS), CARGO))
    return [Model("Ant", parts)]
