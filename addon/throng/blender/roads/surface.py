"""The scene's road surface object, which is remade from the streets.

The engine's geometry is imported when first needed, so that enabling the extension stays quick.
"""

from functools import cache
from typing import TYPE_CHECKING

import bpy

from ...engine.client import require
from ...engine.mesh import Mesh
from ...engine.problems import placed_zones
from ...engine.streets import Streets
from ...engine.world import digest
from ..centre import space_of
from ..meshes import fill_mesh
from ..scenery.holders import leave_to_others
from ..scenery.keeping import clear_scenery, dress_scenery, place_scenery, wanted
from ..space import placement_of
from .curves import is_road
from .lines import centre_lines
from .streets import read_streets

if TYPE_CHECKING:
    from ...engine.roads.memo import Memo
    from ...engine.roads.network import Network

_MADE_FROM = "throng_streets"


@cache
def _surface_memo() -> "Memo":
    require("shapely")
    from ...engine.roads.memo import Memo

    return Memo()


def compile_network(streets: Streets) -> "Network":
    require("shapely")
    from ...engine.roads.network import compiled

    return compiled(streets)


def check_streets(scene: bpy.types.Scene) -> None:
    """Raise now whatever would stop the surface being remade, so that an operator never leaves a scene half changed."""
    require("shapely")
    if (streets := read_streets(scene)).roads:
        compile_network(streets)


def guides_of(scene: bpy.types.Scene) -> frozenset[str]:
    return _ids(scene, [obj for obj in scene.objects if is_road(obj) and obj.throng_road.guide])


def _tunnels_of(scene: bpy.types.Scene) -> frozenset[str]:
    return _ids(scene, [obj for obj in scene.objects if is_road(obj) and obj.throng_passage.is_passage])


def _ids(scene: bpy.types.Scene, roads: list[bpy.types.Object]) -> frozenset[str]:
    counts = ((obj, len(centre_lines(obj, scene) if obj.modifiers else obj.data.splines)) for obj in roads)
    return frozenset(obj.throng_road.id + f"/{index}" * (index > 0) for obj, count in counts for index in range(count))


def _made_from(streets: Streets, guides: frozenset[str]) -> str:
    return " ".join([digest(streets), *sorted(guides)])


def _surface_of(scene: bpy.types.Scene) -> bpy.types.Object | None:
    surface = scene.throng.surface
    return surface if surface and scene in surface.users_scene else None


def is_current(scene: bpy.types.Scene, streets: Streets) -> bool:
    if not (surface := _surface_of(scene)):
        return not streets.roads
    is_placed = placement_of(surface) == space_of(scene)
    return is_placed and surface.data.get(_MADE_FROM) == _made_from(streets, guides_of(scene))


def update_surface(scene: bpy.types.Scene, streets: Streets | None = None) -> None:
    """And the scenery with it. Pass the scene's streets if they are already to hand."""
    streets = streets or read_streets(scene)
    if not is_current(scene, streets):
        _remake(scene, streets)
    elif scene.throng_look.placed:  # A scene that never had scenery gets none until it is edited.
        update_scenery(scene, streets)


def update_scenery(scene: bpy.types.Scene, streets: Streets | None = None) -> None:
    """After a change to anything but the streets. They are read only if something is to be placed anew."""
    if _surface_of(scene) and scene.throng_look.placed != (placed := _placed_for(scene)):
        if (streets := streets or read_streets(scene)).roads:
            network = compile_network(streets)
            place_scenery(scene, network, placed_zones(network)[0], guides_of(scene), _tunnels_of(scene))
        scene.throng_look.placed = placed
    dress_scenery(scene)


def _placed_for(scene: bpy.types.Scene) -> str:
    return digest([wanted(scene), sorted(_tunnels_of(scene))])


def _remake(scene: bpy.types.Scene, streets: Streets) -> None:
    mesh, guides = Mesh(), guides_of(scene)
    if streets.roads:
        network = compile_network(streets)
        from ...engine.surface.assemble import road_surface

        zones, _ = placed_zones(network)  # One that does not fit is in the list of problems.
        mesh = road_surface(network, _surface_memo(), guides, zones)
        place_scenery(scene, network, zones, guides, _tunnels_of(scene))
    else:
        clear_scenery(scene)
    surface = scene.throng.surface
    if surface is None or surface.users_scene != (scene,):
        leave_to_others(scene, surface)
        surface = scene.throng.surface = bpy.data.objects.new("Road Surface", bpy.data.meshes.new("Road Surface"))
        surface.hide_select = True
        scene.collection.objects.link(surface)
    space_of(scene).place(surface)
    fill_mesh(surface.data, mesh)[_MADE_FROM] = _made_from(streets, guides)
    scene.throng_look.placed = _placed_for(scene)
    dress_scenery(scene)
