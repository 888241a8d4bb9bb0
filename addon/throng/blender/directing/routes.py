"""The ways that heroes will take, for the viewport."""

from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...engine.directing.settings import Hero
from ...engine.errors import ThrongError
from ...engine.problems import Problem
from ...engine.traffic.settings import SYSTEM as TRAFFIC
from ...engine.world import World
from ..centre import last_space
from ..viewport.paint import AMBER, GREEN, RED, Paint
from .heroes import marks_of

if TYPE_CHECKING:
    from ...engine.roads.network import Network


def routes_of(world: World, network: "Network | None") -> tuple[dict[str, np.ndarray], list[Problem]]:
    """By the heroes' names. A person's is its points, as is one that can't be driven."""
    routes, problems = {hero.name: np.reshape(hero.route, (-1, 3)) for hero in world.heroes}, []
    for hero in (own for own in world.heroes if own.system == TRAFFIC):
        try:
            if network:
                routes[hero.name] = _driven(world, network, hero)
        except ThrongError as error:
            problems.append(Problem.of(error))
    return {name: line for name, line in routes.items() if len(line) > 1}, problems


def _driven(world: World, network: "Network", hero: Hero) -> np.ndarray:
    from ...engine.traffic.directed.hero_route import drawn_route

    kinds = next(own.settings["kinds"] for own in world.populations if own.system == TRAFFIC)
    return drawn_route(network, hero, kinds[hero.kind]["is_bus"])


def paint_routes(scene: bpy.types.Scene, routes: dict[str, np.ndarray], met: dict[str, bool]) -> Paint:
    """A mark is green or red once it is baked."""
    paint, space = Paint(), last_space(scene)
    for name, line in routes.items():
        if (hero := scene.objects.get(name)) and hero.visible_get():
            paint.arrow(line, 0.25, AMBER)
            for mark in marks_of(hero, scene):
                colour = {True: GREEN, False: RED, None: AMBER}[met.get(mark.name)]
                paint.discs(space.to_world([mark.matrix_world.translation]), 0.7, colour, 24)
    return paint
