"""Streets, and the world that holds them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from numpy.typing import ArrayLike

from ..engine.client import require
from ..engine.errors import ThrongError
from ..engine.particles import settings as particles
from ..engine.presets import read_preset
from ..engine.streets import ROAD_LIMITS, SIDES, SIGNAL, Marker, Road, Streets, plain_strips
from ..engine.world import LIMITS, Population, World
from . import checks

if TYPE_CHECKING:
    import bpy

Side = Literal["left", "right"]
_SINGLE = ("traffic", "crowds", "colonies")


def road(
    points: ArrayLike,
    forward: int = 1,
    backward: int = 1,
    lane_width: float = 3.25,
    kmh: float = 50,
    pavements: bool = True,
    name: str = "Road",
) -> Road:
    """A road through these points. Its `forward` lanes run from the first to the last."""
    forward = checks.whole("forward", forward, *ROAD_LIMITS["lanes"])
    backward = checks.whole("backward", backward, *ROAD_LIMITS["lanes"])
    if not forward and not backward:
        raise ThrongError(f'"{name}" needs at least one lane.')
    lane_width = checks.number("lane_width", lane_width, *ROAD_LIMITS["lane_width"])
    strips = plain_strips(forward, backward, lane_width, bool(pavements))
    line = tuple((x, y, z) for x, y, z in checks.points("points", points, 2).tolist())
    checks.of_kind("name", name, str, "text")
    return Road(name, "", line, strips, checks.number("kmh", kmh, *ROAD_LIMITS["kmh"]) / 3.6)


def streets(roads: Iterable[Road], signals: ArrayLike = (), drive_side: Side = "right") -> Streets:
    """Junctions form where the roads meet. The one nearest each of the `signals` points gets traffic lights."""
    roads = checks.list_of("roads", roads, Road, "a Road, from road()")
    numbered = tuple(replace(own, id=str(number)) for number, own in enumerate(roads, 1))
    markers = tuple(Marker(SIGNAL, (x, y, z)) for x, y, z in checks.points("signals", signals).tolist())
    return Streets(numbered, checks.choice("drive_side", drive_side, *SIDES), markers)


def preset_streets(name: str) -> Streets:
    """The roads, junctions, zones and buildings of a built-in preset."""
    return read_preset(checks.of_kind("name", name, str, "a preset's name")).streets


def map_streets(path: str | os.PathLike[str], drive_side: Side = "right") -> Streets:
    """The streets of an OpenStreetMap file, about their own centre, with +X east and +Y north."""
    for module in ("osmium", "pyproj", "shapely"):
        require(module)
    from ..engine.maps.importing import import_map

    return import_map(checks.path("path", path), checks.choice("drive_side", drive_side, *SIDES)).streets


def world(
    populations: Iterable[Population],
    streets: Streets | None = None,
    seconds: float | None = None,
    fps: float = 24,
    seed: int = 0,
    warm_up: float = 0,
    loop: bool = False,
) -> World:
    """Return all that decides a bake.

    `seconds` must be given. `warm_up` is the seconds simulated before the first frame.
    """
    every = checks.list_of("populations", populations, Population, "a Population, such as traffic() gives")
    names = [checks.of_kind("A population's name", own.name, str, "text") for own in every]
    systems = [own.system for own in every]
    for own in every:
        if own.system in _SINGLE and systems.count(own.system) > 1:
            raise ThrongError(f"A world can have one {own.system} population.")
        if names.count(own.name) > 1:
            raise ThrongError(f'Two populations are called "{own.name}", so give one another name.')
    return World(
        Streets()
        if streets is None
        else checks.of_kind("streets", streets, Streets, "Streets, such as streets() gives"),
        _with_clusters_numbered(every),
        checks.number("seconds", seconds, *LIMITS["seconds"]),
        checks.number("fps", fps, *LIMITS["fps"]),
        checks.whole("seed", seed, *LIMITS["seed"]),
        round(checks.number("warm_up", warm_up, *LIMITS["warm_up"]), 1),
        loop=bool(loop),
    )


def _with_clusters_numbered(populations: list[Population]) -> tuple[Population, ...]:
    """Particles share one space, which the first cluster holds. Each one's forces stay its own."""
    clusters = [own for own in populations if own.system == particles.SYSTEM]
    if len(clusters) > particles.MAX_CLUSTERS:
        raise ThrongError(f"A world can have {particles.MAX_CLUSTERS} populations of particles.")
    if any(numbers := sorted(own.settings["number"] for own in clusters)):
        if numbers != list(range(len(numbers))):
            raise ThrongError("Clusters share their forces, so take all of a world's particles and no others.")
        return tuple(populations)
    spaces = [space for own in clusters for space in own.settings["space"]]
    rules = [replace(space, forces=(), colliders=()) for space in spaces]
    shared = replace(
        next((own for own in rules if own != particles.Space()), particles.Space()),
        forces=tuple(replace(force, cluster=number) for number, own in enumerate(spaces) for force in own.forces),
        colliders=tuple(collider for own in spaces for collider in own.colliders),
    )
    numbered = {
        own.name: replace(own, settings=own.settings | {"number": i, "space": () if i else (shared,)})
        for i, own in enumerate(clusters)
    }
    return tuple(numbered.get(own.name, own) for own in populations)


def scene_world(scene: "bpy.types.Scene") -> World:
    """What Bake would simulate of a scene in Blender, keyframes included. Throng must be enabled."""
    import bpy

    from ..blender.dependencies import check_drivers, check_libraries
    from ..blender.passages.carving import update_rocks
    from ..blender.scene import played_through, read_world
    from ..blender.timeline import Timeline

    if not hasattr(checks.of_kind("scene", scene, bpy.types.Scene, "a Scene"), "throng"):
        raise ThrongError("Throng is not enabled, so enable it, or call throng.register().")
    check_libraries(scene)
    update_rocks(scene)
    timeline = Timeline(scene)
    world = played_through(read_world(scene, timeline), timeline)
    check_drivers(scene, timeline.unsteady)
    return world
