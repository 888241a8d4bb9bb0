"""The ways that heroes will take, for the viewport."""

from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...engine.tracks import posed
from ..centre import last_space
from ..viewport.paint import AMBER, GREEN, RED, Paint
from .heroes import heroes_of, marks_of, route_points

if TYPE_CHECKING:
    from ...engine.roads.network import Network


def routes_of(scene: bpy.types.Scene, network: "Network | None") -> dict[str, np.ndarray]:
    """In the World, by the heroes' names."""
    space, routes = last_space(scene), {}
    for hero in heroes_of(scene):
        if len(points := posed(space.into_world(hero.matrix_world)[:3].T, route_points(hero))) > 1:
            routes[hero.name] = points
    return routes


def paint_routes(scene: bpy.types.Scene, network: "Network | None", met: dict[str, bool]) -> Paint:
    """A mark is green or red once it is baked."""
    paint, space = Paint(), last_space(scene)
    for name, line in routes_of(scene, network).items():
        if (hero := scene.objects[name]).visible_get():
            paint.arrow(line, 0.25, AMBER)
            for mark in marks_of(hero, scene):
                colour = {True: GREEN, False: RED, None: AMBER}[met.get(mark.name)]
                paint.discs(space.to_world([mark.matrix_world.translation]), 0.5, colour, 24)
    return paint
