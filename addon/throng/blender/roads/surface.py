"""The scene's road surface object, which is remade from the roads."""

from typing import TYPE_CHECKING

import bpy

from ...engine.client import require
from ...engine.mesh import Mesh
from ...engine.world import Streets
from .. import staging
from ..meshes import fill_mesh
from .curves import read_streets

if TYPE_CHECKING:
    from ...engine.roads.network import Network

_MADE_FROM = "throng_streets"


def is_current(scene: bpy.types.Scene, streets: Streets) -> bool:
    surface = scene.throng.surface
    if surface is None or scene not in surface.users_scene:
        return not streets.roads
    return surface.data.get(_MADE_FROM) == streets.digest()


def compile_network(streets: Streets) -> "Network":
    require("shapely")
    from ...engine.roads.network import compile_streets  # Not at the top, so that enabling the extension stays quick.

    return compile_streets(streets)


def update_surface(scene: bpy.types.Scene, streets: Streets | None = None, network: "Network | None" = None) -> None:
    """Pass whichever of the scene's streets and their network is already to hand."""
    streets = streets or read_streets(scene)
    if is_current(scene, streets):
        return
    mesh = Mesh()
    if streets.roads:
        network = network or compile_network(streets)
        from ...engine.roads.surface import road_surface

        mesh = road_surface(network)
    surface = scene.throng.surface
    if surface is None or surface.users_scene != (scene,):
        surface = scene.throng.surface = bpy.data.objects.new("Road Surface", bpy.data.meshes.new("Road Surface"))
        surface.hide_select = True
        scene.collection.objects.link(surface)
    fill_mesh(surface.data, mesh)[_MADE_FROM] = streets.digest()


def add_ground(scene: bpy.types.Scene) -> None:
    from ...engine.roads.surface import GROUND

    staging.add_ground(scene, GROUND)
