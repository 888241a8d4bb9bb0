"""Reading a scene as the engine's World."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from ..engine.cache.frames import HEADER_BYTES
from ..engine.errors import ThrongError
from ..engine.world import Population, World, digest
from .animation import frame_rate, time_stretch
from .crowds.places import moving_obstacles
from .directing.obstacles import family_of, obstacles_of
from .directing.reading import Direction
from .first_names import Named, first_name_of, note_first_names
from .playback.modifier import find_modifier
from .roads.streets import read_streets
from .space import unit_of
from .systems import SYSTEMS, populations_of, system_of
from .timeline import Recording, Timeline, Typical, recording


def read_world(scene: bpy.types.Scene, timeline: Timeline | None = None) -> World:
    """Return the scene's World, with only a stand-in for whatever moves: see `played_through`."""
    timeline = timeline or Timeline(scene)
    world = World(
        read_streets(scene, timeline),
        _read_populations(timeline),
        _seconds(scene),
        stored_fps(scene),
        scene.throng.seed,
        round(scene.throng.warm_up, 1),
        timeline.space.origin,
        loop=scene.throng.loop,
    )
    return Direction(timeline).put_in(world)


class Reading:
    """All of a World that may move, as a Recording reads it. It is whole once that has played."""

    def __init__(self, recorded: Recording) -> None:
        self._populations = _read_populations(recorded)
        self._direction = Direction(recorded)

    def put_in(self, world: World) -> World:
        return self._direction.put_in(replace(world, populations=self._populations))


def played_through(world: World, timeline: Timeline) -> World:
    """Return the world that was read with this timeline, with a value for each tick of whatever moves."""
    if not timeline.unsteady:
        return world
    playing = [modifier for obj in populations_of(timeline.scene) if (modifier := find_modifier(obj))]
    with recording(timeline, world.seconds, playing) as recorded:
        reading = Reading(recorded)
        for _ in recorded.ticks(world.seconds):
            pass
    return reading.put_in(world)


def keep_names(scene: bpy.types.Scene) -> None:
    """Note the present name of all whose name has a say in a bake or its digest, so that it can be renamed."""
    obstacles = [obj for obstacle in (*obstacles_of(scene), *moving_obstacles(scene)) for obj in family_of(obstacle)]
    ordered = [*populations_of(scene), *obstacles]
    note_first_names([*ordered, *(data for population in populations_of(scene) for data in _named_by(population))])


def _named_by(population: bpy.types.Object) -> list[Named]:
    system = SYSTEMS.get(population.throng_population.system)
    return system.named(population) if system else []


def inputs_digest(scene: bpy.types.Scene, world: World) -> str:
    """Return the digest of a world that was read from this scene, as if nothing in it had ever been renamed."""
    populations = []
    for obj, population in zip(populations_of(scene), world.populations, strict=True):
        first_names = {data.name: first_name_of(data) for data in _named_by(obj)}
        settings = {key: _renamed(value, first_names) for key, value in population.settings.items()}
        populations.append(replace(population, settings=settings))
    return digest(replace(world, populations=tuple(populations)))


def _renamed(setting: Any, names: dict[str, str]) -> Any:
    """Return a list of named things, such as places or models, under other names. Any other setting stays as it is."""
    if not (isinstance(setting, tuple) and all(isinstance(item, dict) and "name" in item for item in setting)):
        return setting
    return tuple(item | {"name": names.get(item["name"], item["name"])} for item in setting)


def typical(world: World, timeline: Timeline) -> World:
    """The world that was read with this timeline, with one likely value for whatever is keyframed."""
    if not timeline.unsteady:
        return world
    return replace(world, populations=_read_populations(Typical(timeline.scene, timeline.space)))


def bake_bytes(scene: bpy.types.Scene, world: World) -> float:
    """About how much a bake of a `typical` world would store, at the scene's present length and rate."""
    world = replace(world, seconds=_seconds(scene), fps=stored_fps(scene))
    sizes = (HEADER_BYTES + SYSTEMS[own.system].frame_bytes(world, own) for own in world.populations)
    return world.frame_count * sum(sizes)


def _read_populations(timeline: Timeline) -> tuple[Population, ...]:
    populations: list[Population] = []
    for obj in populations_of(timeline.scene):
        system = system_of(obj)
        if system.single and populations and populations[-1].system == system.name:
            names = f'"{populations[-1].name}" and "{obj.name}"'
            raise ThrongError(f"A scene can have one {system.label.lower()} population, so delete one of {names}.")
        populations.append(Population(obj.name, system.name, system.read(obj, timeline)))
    return tuple(populations)


class Content(NamedTuple):
    """Digests of what can be read from a scene without playing it. Not every bake heeds the view."""

    still: str = ""
    view: str = ""
    lacks_shapes: bool = False  # Whether `still` has a mesh without the modifiers that deform it.


def content(world: World, timeline: Timeline) -> Content:
    """Return that of the world that was read with this timeline."""
    still = inputs_digest(timeline.scene, replace(world, seconds=0, fps=0, seed=0, warm_up=0))
    if timeline.moves_besides_camera:
        still += f" and what moves, subdivided {list(timeline.levels.values())}"
    return Content(still, digest(world.view) if world.view else "", timeline.lacks_shapes)


def timing(scene: bpy.types.Scene) -> str:
    """The rest of what decides a bake, quick enough to read while drawing."""
    values = (
        scene.throng.seed,
        scene.throng.warm_up,
        _seconds(scene),
        stored_fps(scene),
        frame_rate(scene),
        scene.frame_start,
    )
    unit = unit_of(scene)
    return " ".join([*(f"{value:.4f}" for value in values), *[f"{unit:g}"] * (unit != 1)])


def without_range(timing: str) -> list[str]:
    """Return the parts of a `timing` that are not about which frames are stored."""
    seed, warm_up, _length, _stored_fps, rate, _first_frame, *unit = timing.split()
    return [seed, warm_up, rate, *unit]


def _seconds(scene: bpy.types.Scene) -> float:
    if scene.throng.use_seconds:
        return round(scene.throng.seconds, 4)
    last_frame = max(scene.frame_end / time_stretch(scene), scene.frame_start)
    return (last_frame - scene.frame_start + 1) / frame_rate(scene)


def stored_fps(scene: bpy.types.Scene) -> float:
    return round(scene.throng.fps, 4) if scene.throng.use_fps else frame_rate(scene)


def set_length(scene: bpy.types.Scene, seconds: float) -> None:
    """Make both the bake and the frame range this long."""
    scene.throng.seconds = seconds
    last_frame = scene.frame_start + max(1, round(seconds * frame_rate(scene))) - 1
    scene.frame_end = max(int(last_frame * time_stretch(scene)), scene.frame_start)
