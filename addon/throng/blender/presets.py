"""Building a preset as a scene."""

from typing import Any

import bpy
import numpy as np

from ..engine.errors import ThrongError
from ..engine.mesh import Mesh
from ..engine.preset_keys import GROUPS
from ..engine.presets import Preset
from ..engine.shapes import prism
from ..engine.streets import GROUND
from . import staging
from .animation import frame_rate
from .colonies.scents import overlay_of
from .directing.heroes import new_hero, new_mark
from .meshes import new_object
from .passages.carving import update_rocks
from .passages.reading import make_tunnels
from .populations import add_population
from .preset_objects import add_object, add_woods, assign, check_material, named
from .roads.streets import add_streets
from .roads.surface import update_scenery, update_surface
from .scene import set_length


def build_preset(scene: bpy.types.Scene, preset: Preset) -> None:
    """`scene` is empty."""
    staging.set_up_render(scene)
    set_length(scene, preset.scene["seconds"])
    scene.throng.warm_up, scene.throng.loop = preset.scene.get("warm_up", 0), preset.scene.get("loop", False)
    streets = preset.streets
    if streets.roads or streets.buildings or streets.markers or preset.places:
        town = add_streets(scene, "Town", streets, preset.smooth)
        for values, outline in preset.places:
            _add_place(town, np.array(outline), **values)
        update_surface(scene)
        if not preset.tunnels:
            staging.add_ground(scene)
        staging.show_whole_streets(150)
    objects = {table["name"]: add_object(scene, table) for table in preset.objects}
    for population in preset.populations:
        settings = dict(population)
        obj = add_population(scene, system := settings.pop("system"))
        obj.name = name = settings.pop("name", obj.name)
        objects[name] = obj
        assign(scene, getattr(obj, f"throng_{system}"), settings, objects)
    for owner, table in [(scene, preset.scene), *((objects[table["name"]], table) for table in preset.objects)]:
        for group in (name for name in table if name in GROUPS):
            assign(scene, getattr(owner, f"throng_{group}"), table[group], objects)
    for table in preset.heroes:
        _add_hero(scene, table)
    make_tunnels(scene.collection, {road: named(objects, rock) for road, rock in preset.tunnels.items()})
    update_rocks(scene)
    update_scenery(scene)
    if woods := preset.scene.get("woods"):
        add_woods(scene, woods["groves"], named(objects, woods["on"]) if "on" in woods else None)
    for name, shown in preset.scene.get("scents", {}).items():
        ants = next((obj for obj in objects.values() if obj.throng_population.system == "colonies"), None)
        if not (node := ants and overlay_of(ants).node_tree.nodes.get(name)) or node.type != "VALUE":
            raise ThrongError(f'The preset has no ants with a scent called "{name}".')
        node.outputs[0].default_value = shown
    if "sky" in preset.scene:
        staging.add_backdrop(scene, *preset.scene["sky"])
    else:
        staging.add_daylight(scene, preset.scene.get("sun", -50))
    if any("lamp" in table for table in preset.objects):
        staging.sample_for_lamps(scene)
    staging.add_camera(scene, **preset.camera)


def _add_hero(scene: bpy.types.Scene, table: dict[str, Any]) -> None:
    route = np.array([(*point, 0)[:3] for point in table["route"]], float)
    hero = new_hero(scene.collection, table["name"], route)
    assign(scene, hero.throng_hero, {name: table[name] for name in ("system", "model") if name in table}, {})
    for own in table.get("marks", []):
        mark = new_mark(scene, hero, own["name"], (*own["place"], 0)[:3] - route[0]).throng_mark
        mark.use_at, mark.use_until = "at" in own, "until" in own
        mark.at, mark.until = (
            scene.frame_start + round(own.get(key, 0) * frame_rate(scene)) for key in ("at", "until")
        )


def _add_place(
    collection: bpy.types.Collection, outline: np.ndarray, name: str, role: str, height: float = 0.2, material: str = ""
) -> None:
    """With no material, it is an outline that is not rendered."""
    check_material(name, material)
    mesh = Mesh()
    prism(mesh, outline + (0, 0, GROUND), outline + (0, 0, height), material or "Paint")
    obj = new_object(name, mesh, collection)
    assign(bpy.context.scene, obj, {"throng_role": role}, {})
    obj.hide_render, obj.display_type = not material, "TEXTURED" if material else "WIRE"
