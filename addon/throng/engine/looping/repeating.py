"""A longer World in which signals, the camera and all that is keyframed do the same in every lap."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..crowds.settings import SYSTEM as PEOPLE
from ..directing.looped import LoopedHero
from ..directing.settings import RATE
from ..directing.view import SIDES
from ..errors import ThrongError
from ..roads.network import compiled
from ..roads.signals import Plan
from ..streets import JunctionRule, Streets
from ..traffic.settings import SYSTEM as TRAFFIC
from ..world import Population, World

_DEMAND = ("count", "flow", "inflows")
_KEYED = (*_DEMAND, "closures", "holds")
_LEAST_PHASE = 1.25  # Seconds. No driver would start on less.
_AMPLE_GREEN = 4.0  # Seconds a phase, below which the all-red and then the amber give way.
_WALK_IN = 150.0  # The least seconds that a person has to get to its route's start.


def repeating(world: World, lap: float, seconds: float) -> World:
    """The traffic puts its heroes off further, if they need that to come in."""
    walk_in = _WALK_IN * any(own.system == PEOPLE for own in world.heroes)
    heroes = (LoopedHero(**vars(own), lap=lap) for own in world.heroes)
    return replace(
        world,
        streets=_with_whole_cycles(world.streets, lap),
        populations=tuple(_with_tracks(own, lambda track: _lapped(track, lap, seconds)) for own in world.populations),
        seconds=seconds,
        heroes=tuple(own.put_off(walk_in) for own in heroes),
        obstacles=tuple(replace(own, poses=_repeated(own.poses, 12, lap, seconds)) for own in world.obstacles),
        view=_repeated(world.view, 4 * SIDES, lap, seconds),
        loop=False,
    )


def thinned(world: World, share: float) -> World:
    """With this share of its traffic."""

    def less(track: Any) -> Any:
        return np.ceil(np.multiply(track, share)).astype(int).tolist()

    roads = (replace(own, inflow=own.inflow * share) if own.inflow else own for own in world.streets.roads)
    populations = (_with_tracks(own, less, _DEMAND) if own.system == TRAFFIC else own for own in world.populations)
    return replace(world, streets=replace(world.streets, roads=tuple(roads)), populations=tuple(populations))


def without_vehicles(world: World) -> World:
    """Its traffic still tells people how large a vehicle could be."""
    none: dict[str, Any] = {"count": 0, "flow": None, "inflows": {}}
    populations = (
        replace(own, settings=own.settings | none) if own.system == TRAFFIC else own for own in world.populations
    )
    heroes = tuple(own for own in world.heroes if own.system != TRAFFIC)
    return replace(world, populations=tuple(populations), heroes=heroes)


def _with_tracks(population: Population, change: Callable[[Any], Any], names: Sequence[str] = _KEYED) -> Population:
    """A setting is a track, or a table of them."""
    changed = {
        name: {key: change(track) for key, track in own.items()} if isinstance(own, dict) else change(own)
        for name in names
        if (own := population.settings.get(name))
    }
    return replace(population, settings=population.settings | changed)


def _lapped(track: Any, lap: float, seconds: float) -> Any:
    return list(_repeated(track, 1, lap, seconds)) if isinstance(track, list | tuple) else track


def _repeated(values: Sequence[float], each: int, lap: float, seconds: float) -> tuple[float, ...]:
    samples = np.reshape(values, (-1, each))
    if len(samples) < 2:
        return tuple(values)
    within = np.rint(np.arange(math.ceil(seconds * RATE) + 1) % (lap * RATE)).astype(int)
    return tuple(samples.take(within, axis=0, mode="clip").ravel().tolist())


def _with_whole_cycles(streets: Streets, lap: float) -> Streets:
    rules = {rule.id: rule for rule in streets.rules}
    for junction in compiled(streets).junctions if streets.roads else ():
        if plan := junction.control.plan:
            if lap < (least := len(plan.greens) * _LEAST_PHASE):
                raise ThrongError(
                    f"The signals at {junction.layout.name} need a loop of at least {least:g} s, so lengthen it."
                )
            rule = next((rules[name] for name in junction.ids if name in rules), JunctionRule(junction.ids[0]))
            rules[rule.id] = _refitted(rule, plan, lap / max(1, round(lap / plan.cycle)))
    return replace(streets, rules=tuple(rules.values()))


def _refitted(rule: JunctionRule, plan: Plan, cycle: float) -> JunctionRule:
    """Drivers keep time in milliseconds, so only the first green has any finer part, and lamps stay in step."""
    phase = cycle / len(plan.greens)
    between = min(plan.amber + plan.all_red, max(phase - min(_AMPLE_GREEN, *plan.greens), phase / 3))
    amber = round(min(plan.amber, between), 3)
    all_red = round(max(between - amber, 0), 3)
    lit = cycle - len(plan.greens) * (amber + all_red)
    even = min(_AMPLE_GREEN, *plan.greens, lit / len(plan.greens))
    weights = [green - even + 1e-6 for green in plan.greens]
    later = [round(even + (lit - even * len(weights)) * own / sum(weights), 3) for own in weights[1:]]
    turns = rule.turns if rule.greens else tuple(replace(turn, phases=0) for turn in rule.turns)
    return replace(rule, turns=turns, greens=(lit - sum(later), *later), amber=amber, all_red=all_red)
