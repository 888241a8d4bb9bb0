"""Reading a scene as the engine's World."""

from dataclasses import replace

import bpy

from ..engine.cache.frames import HEADER_BYTES
from ..engine.errors import ThrongError
from ..engine.world import Population, World, digest
from .animation import frame_rate
from .directing.reading import Direction
from .playback.modifier import find_modifier
from .roads.streets import read_streets
from .space import unit_of
from .systems import SYSTEMS, populations_of, system_of
from .timeline import Timeline, Typical, recording


def read_world(scene: bpy.types.Scene, timeline: Timeline | None = None) -> World:
    """Whatever is keyframed is only a checksum in it: see `played_through`."""
    timeline = timeline or Timeline(scene)
    world = World(
        read_streets(scene, timeline),
        _read_populations(timeline),
        _seconds(scene),
        _fps(scene),
        scene.throng.seed,
        round(scene.throng.warm_up, 1),
        timeline.space.origin,
        loop=scene.throng.loop,
    )
    return Direction(timeline).put_in(world)


def played_through(world: World, timeline: Timeline) -> World:
    """The world that was read with this timeline, with a value for each tick of whatever is keyframed."""
    if not (timeline.unsteady or timeline.levels):
        return world
    playing = [modifier for obj in populations_of(timeline.scene) if (modifier := find_modifier(obj))]
    with recording(timeline, playing) as recorded:
        populations, direction = _read_populations(recorded), Direction(recorded)
        recorded.play(world.seconds)
    return direction.put_in(replace(world, populations=populations))


def typical(world: World, timeline: Timeline) -> World:
    """The world that was read with this timeline, with one likely value for whatever is keyframed."""
    if not timeline.unsteady:
        return world
    return replace(world, populations=_read_populations(Typical(timeline.scene, timeline.space)))


def bake_bytes(scene: bpy.types.Scene, world: World) -> float:
    """About how much a bake of a `typical` world would store, at the scene's present length and rate."""
    world = replace(world, seconds=_seconds(scene), fps=_fps(scene))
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


def content(world: World) -> str:
    """A hash of what is slow to read from a scene, and after a space one of the view, which not every bake heeds."""
    return " ".join(
        [digest(replace(world, seconds=0, fps=0, seed=0, warm_up=0)), *[digest(world.view)] * bool(world.view)]
    )


def is_same_content(now: str, baked: str, heeds_view: bool) -> bool:
    return now.split()[: 1 + heeds_view] == baked.split()[: 1 + heeds_view]


def timing(scene: bpy.types.Scene) -> str:
    """The rest of what decides a bake, quick enough to read while drawing."""
    values = (
        scene.throng.seed,
        scene.throng.warm_up,
        _seconds(scene),
        _fps(scene),
        frame_rate(scene),
        scene.frame_start,
    )
    unit = unit_of(scene)
    return " ".join([*(f"{value:.4f}" for value in values), *[f"{unit:g}"] * (unit != 1)])


def _seconds(scene: bpy.types.Scene) -> float:
    if scene.throng.use_seconds:
        return round(scene.throng.seconds, 4)
    return (scene.frame_end - scene.frame_start + 1) / frame_rate(scene)


def _fps(scene: bpy.types.Scene) -> float:
    return round(scene.throng.fps, 4) if scene.throng.use_fps else frame_rate(scene)


def set_length(scene: bpy.types.Scene, seconds: float) -> None:
    """Make both the bake and the frame range this long."""
    scene.throng.seconds = seconds
    scene.frame_end = scene.frame_start + max(1, round(seconds * frame_rate(scene))) - 1
