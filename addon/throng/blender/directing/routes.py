"""The ways that heroes will take, for the viewport."""

import contextlib
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...engine.errors import ThrongError
from ...engine.problems import Problem
from ...engine.traffic.settings import SYSTEM as TRAFFIC
from ...engine.traffic.settings import Settings, heroes_of
from ...engine.world import World
from ..baking import Bake
from ..centre import last_space
from ..viewport.paint import AMBER, GREEN, RED, Paint
from ..worker import WORKER
from .heroes import marks_of

if TYPE_CHECKING:
    from ...engine.roads.network import Network
    from ...engine.traffic.directed.hero_route import Room

_measured: dict[tuple[object, ...], dict[int, "Room"]] = {}  # For the last network and models, by heroes' kinds.


def routes_of(world: World, network: "Network | None", device: str) -> tuple[dict[str, np.ndarray], list[Problem]]:
    """By the heroes' names. A person's is its points, as is one that can't be driven or measured."""
    routes, problems = {hero.name: np.reshape(hero.route, (-1, 3)) for hero in world.heroes}, []
    if network and heroes_of(world):
        from ...engine.traffic.directed.hero_route import drawn_route

        rooms = _rooms(world, network, device)
        for hero in (own for own in heroes_of(world) if own.kind in rooms):
            try:
                routes[hero.name] = drawn_route(network, hero, rooms[hero.kind])
            except ThrongError as error:
                problems.append(Problem.of(error))
    return {name: line for name, line in routes.items() if len(line) > 1}, problems


def _rooms(world: World, network: "Network", device: str) -> dict[int, "Room"]:
    """There are none while a bake has the worker, or if it fails, as a bake then will too."""
    from ...engine.traffic.directed.hero_route import Room

    traffic = next(own for own in world.populations if own.system == TRAFFIC)
    heroes = {hero.kind: hero for hero in heroes_of(world)}
    key = (network.streets, repr(traffic.settings["kinds"]), frozenset(heroes), device)
    if key not in _measured and not Bake.running:
        empty = replace(traffic, settings=Settings().as_dict() | {"kinds": traffic.settings["kinds"]})
        bare = World(world.streets, (empty,), world.seconds, world.fps, heroes=tuple(heroes.values()))
        _measured.clear()
        _measured[key] = {}
        with contextlib.suppress(ThrongError):
            for kind, (length, *tables) in zip(heroes, WORKER.rooms(bare, device).wait(), strict=True):
                _measured[key][kind] = Room(length, *map(np.array, tables))
    return _measured.get(key, {})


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
