"""The scene's road surface object, which is remade from the streets.

The engine's geometry is imported when first needed, so that enabling the extension stays quick.
"""

from functools import cache
from typing import TYPE_CHECKING

import bpy

from ...engine.client import require
from ...engine.mesh import Mesh
from ...engine.streets import Streets
from ...engine.world import digest
from ..meshes import fill_mesh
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


def is_current(scene: bpy.types.Scene, streets: Streets) -> bool:
    surface = scene.throng.surface
    if surface is None or scene not in surface.users_scene:
        return not streets.roads
    return surface.data.get(_MADE_FROM) == digest(streets)


def update_surface(scene: bpy.types.Scene, streets: Streets | None = None) -> None:
    """Pass the scene's streets if they are already to hand."""
    streets = streets or read_streets(scene)
    if is_current(scene, streets):
        return
    mesh = Mesh()
    if streets.roads:
        network = compile_network(streets)
        from ...engine.surface.assemble import road_surface

        mesh = road_surface(network, _surface_memo())
    surface = scene.throng.surface
    if surface is None or surface.users_scene != (scene,):
        surface = scene.throng.surface = bpy.data.objects.new("Road Surface", bpy.data.meshes.new("Road Surface"))
        surface.hide_select = True
        scene.collection.objects.link(surface)
    fill_mesh(surface.data, mesh)[_MADE_FROM] = digest(streets)
