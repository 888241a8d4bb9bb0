"""Turns as someone who counts them sees them: from one arm to another, with a whole roundabout as one junction."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..roads.lanes import Carriageway
from ..roads.network import Network
from ..roads.turns import Layout
from ..streets import Road
from ..world import World

SIDES = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
_SAME_PLACE = 30.0  # Between one junction's middles in two designs.
_SAME_ARM = math.cos(math.radians(35))


class Name(NamedTuple):
    junction: str
    source: str
    target: str


@dataclass(frozen=True)
class Arm:
    name: str
    way: Carriageway
    outward: complex  # Its direction from the junction.


@dataclass(frozen=True)
class Site:
    name: str
    middle: complex  # In the scene.
    entries: list[Arm]
    exits: list[Arm]
    turns: list[tuple[Carriageway, Carriageway]]


def origin_of(world: World) -> complex:
    return complex(*world.origin[:2])


def name_of(road: Road) -> str:
    """Without the number by which Blender tells pieces of one street, or copies of it, apart."""
    return re.sub(r"(?<=.)\.\d{3,}$", "", road.name)


def find_sites(network: Network, origin: complex = 0j) -> list[Site]:
    """Each junction of three or more arms, from west to east."""
    onward = defaultdict(list)
    for junction in network.junctions:
        for movement in junction.layout.movements:
            onward[movement.entry].append(movement.exit)
    sites = [site for layouts in _joined_by_rings(network) if (site := _site(layouts, onward, origin))]
    sites.sort(key=lambda site: (round(site.middle.real), round(site.middle.imag)))
    return [replace(site, name=name) for site, name in zip(sites, _numbered([s.name for s in sites]), strict=True)]


def named_turns(sites: list[Site]) -> dict[tuple[Carriageway, Carriageway], Name]:
    named: dict[tuple[Carriageway, Carriageway], Name] = {}
    for site in sites:
        arms = [{arm.way: arm.name for arm in own} for own in (site.entries, site.exits)]
        named |= {(a, b): Name(site.name, arms[0][a], arms[1][b]) for a, b in site.turns}
    return named


def named_like(sites: list[Site], others: list[Site]) -> list[Site]:
    """A junction takes the name of the other design's in the same place, and its arms those that point the same way."""
    here, there = (np.array([site.middle for site in own], complex) for own in (sites, others))
    taken, named = {other.name for other in others}, []
    for number, site in enumerate(sites):
        nearest = int(np.abs(there - site.middle).argmin()) if others else -1
        if (
            others
            and abs(there[nearest] - site.middle) < _SAME_PLACE
            and np.abs(here - there[nearest]).argmin() == number
        ):
            other = others[nearest]
            entries, exits = _arms_like(site.entries, other.entries), _arms_like(site.exits, other.exits)
            named.append(replace(site, name=other.name, entries=entries, exits=exits))
        else:
            named.append(replace(site, name=site.name + " in B" * (site.name in taken)))
    return named


def _arms_like(arms: list[Arm], others: list[Arm]) -> list[Arm]:
    pairs = [((a.outward / b.outward).real, i, b.name) for i, a in enumerate(arms) for b in others]
    names: dict[int, str] = {}
    for cosine, index, name in sorted(pairs, reverse=True):
        if cosine > _SAME_ARM and index not in names and name not in names.values():
            names[index] = name
    own = (names.get(i) or arm.name + " in B" * (arm.name in names.values()) for i, arm in enumerate(arms))
    return [replace(arm, name=name) for arm, name in zip(arms, own, strict=True)]


def _joined_by_rings(network: Network) -> list[list[Layout]]:
    at_ring = defaultdict(list)
    layouts = [junction.layout for junction in network.junctions if junction.layout.turns]
    for layout in layouts:
        for way in _ring_ways(layout):
            at_ring[way].append(layout)
    groups, seen = [], set()
    for first in layouts:
        if first not in seen:
            seen.add(first)
            groups.append(group := [first])
            for layout in group:
                more = dict.fromkeys(own for way in _ring_ways(layout) for own in at_ring[way] if own not in seen)
                seen.update(more)
                group += more
    return groups


def _ring_ways(layout: Layout) -> list[Carriageway]:
    return [way for arm in layout.arms for way in arm if way.is_ring]


def _site(layouts: list[Layout], onward: dict[Carriageway, list[Carriageway]], origin: complex) -> Site | None:
    arms = [arm for layout in layouts for arm in layout.arms if not arm[0].is_ring]
    if len(arms) < 3:
        return None
    entries, exits = (_arms([arm[side] for arm in arms if arm[side].lanes], leaving=bool(side)) for side in (0, 1))
    turns = []
    for entry in entries:
        reached = list(onward[entry.way])
        for way in reached:
            reached += [own for own in onward[way] if own not in reached] if way.is_ring else []
        turns += [(entry.way, arm.way) for arm in exits if arm.way in reached]
    x, y, _ = np.mean([leaving.link.points[0] for _, leaving in arms], axis=0)
    roads = sorted({name_of(entry.link.runs[-1].road) for entry, _ in arms})
    return Site(" / ".join(roads), complex(x, y) + origin, entries, exits, turns)


def _arms(ways: list[Carriageway], leaving: bool) -> list[Arm]:
    """Clockwise from the north."""
    arms = []
    for way in ways:
        link = way.link if leaving else way.link.reversed
        outward = complex(*link.directions[0, :2])
        side = SIDES[round(np.angle(outward) / math.tau * 8) % 8]
        arms.append(Arm(f"{name_of(link.runs[0].road)} ({side})", way, outward / abs(outward)))
    arms.sort(key=lambda arm: (5 * math.pi / 8 - np.angle(arm.outward)) % math.tau)
    return [replace(arm, name=name) for arm, name in zip(arms, _numbered([arm.name for arm in arms]), strict=True)]


def _numbered(names: list[str]) -> list[str]:
    """Those that are not alone."""
    totals, seen, numbered = Counter(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        numbered.append(f"{name} #{seen[name]}" if totals[name] > 1 else name)
    return numbered
