"""Reading a scene as one of a comparison's designs."""

import re
from dataclasses import replace
from pathlib import Path

import bpy

from ...engine.comparing.settings import Design, about, streets_only
from .. import versions
from ..dependencies import check_drivers, check_libraries
from ..outputs import check_output
from ..passages.carving import update_rocks
from ..roads.streets import read_streets
from ..roads.surface import compile_network
from ..scene import played_through, read_world
from ..timeline import Timeline


def read_design(scene: bpy.types.Scene, name: str, seconds: int) -> Design:
    """Keyframes play for as long as the scene's bake would last, and then hold."""
    versions.check(scene)
    with about(name):
        check_libraries(scene)
        update_rocks(scene)
        world = read_world(scene, timeline := Timeline(scene))
    streets_only(world, name)  # So that it is refused before the scene is played.
    with about(name):
        world = played_through(replace(world, seconds=min(world.seconds, seconds)), timeline)
        check_drivers(scene, timeline.unsteady)
    return Design(name, streets_only(world, name))


def page_name(*names: str) -> str:
    return "-vs-".join(re.sub(r"[^\w.-]+", "-", name)[:30].strip(".-") or "design" for name in names) + ".html"


def write_blank_counts(scene: bpy.types.Scene, path: Path) -> str:
    check_output(path, ".csv")
    check_libraries(scene)
    network = compile_network(read_streets(scene))
    from ...engine.comparing.counts import write_blank
    from ...engine.comparing.turns import find_sites, named_turns

    return f"Wrote {path}, with {write_blank(path, named_turns(find_sites(network)).values()):,} turns to fill in"
