"""A preset's loose objects, and the settings that name them or are keyframed."""

import math
from functools import partial
from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ..engine.errors import ThrongError
from ..engine.mesh import Mesh
from ..engine.shapes import ball_triangles, box, prism
from .animation import frame_rate
from .meshes import new_object
from .passages.operators import new_passage
from .scenery.holders import SCENERY, dress, fill_spots
from .scenery.scatter import scatter, tree_mix
from .shading.palette import PLAIN, SIGNALS, TINTED

_RING_POINTS, _HILL_POINTS = 96, 91
_LAMP_COLOUR = (1.0, 0.72, 0.42)
_STEEPEST_WOOD = 0.75  # The upward part of the ground's normal.


def add_woods(scene: bpy.types.Scene, groves: list[list[float]], ground: bpy.types.Object | None) -> None:
    """A grove is a middle, a radius and a number of trees. None stands where the ground is steep."""
    spots, random = [], np.random.default_rng(0)
    for east, north, radius, count in groves:
        number = np.arange(count)
        reach, angle = radius * np.sqrt(number / count), 2.39996 * number + random.uniform(-0.12, 0.12, len(number))
        spots += [
            (x, y, 0.0, 0.0, 0.0)
            for x, y in zip(east + reach * np.cos(angle), north + reach * np.sin(angle), strict=True)
        ]
    if ground:
        if ground.type != "MESH":
            raise ThrongError(f'The preset\'s woods stand on "{ground.name}", which is not a mesh.')
        tree = BVHTree.FromPolygons([v.co for v in ground.data.vertices], [f.vertices for f in ground.data.polygons])
        hits = (tree.ray_cast((x, y, 1e3), (0, 0, -1)) for x, y, *_ in spots)
        spots = [
            (place.x, place.y, place.z, 0.0, 0.0) for place, normal, *_ in hits if place and normal.z > _STEEPEST_WOOD
        ]
    scene.collection.objects.link(obj := bpy.data.objects.new("Woods", bpy.data.meshes.new("Woods")))
    obj.hide_select = obj[SCENERY] = True
    fill_spots(obj.data, np.array(spots))
    dress(obj, partial(scatter, tree_mix(), True), {})


def check_material(owner: str, name: str | None) -> None:
    if name and name not in (known := sorted({*PLAIN, *SIGNALS, *TINTED})):
        raise ThrongError(f'"{owner}" has the material "{name}"; the materials are: {", ".join(known)}.')


def named(objects: dict[str, bpy.types.Object], name: str) -> bpy.types.Object:
    if name not in objects:
        raise ThrongError(f'The preset has no object or population called "{name}".')
    return objects[name]


def add_object(scene: bpy.types.Scene, table: dict[str, Any]) -> bpy.types.Object:
    """With no material, it is an outline that is not rendered."""
    name, material, mesh = table["name"], table.get("material"), Mesh()
    check_material(name, material)
    if "text" in table:
        text = bpy.data.curves.new(name, "FONT")
        text.body, text.align_x, text.align_y, text.extrude = table["text"], "CENTER", "CENTER", 0.03
        obj = bpy.data.objects.new(name, text)
    elif "ring" in table:
        angles = np.linspace(0, math.tau, _RING_POINTS + 1)
        circle = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]).round(5)
        mesh.add_strip(circle * table["ring"][0], circle * table["ring"][1], material or "Paint")
        obj = new_object(name, mesh)
    elif "route" in table:
        obj = new_passage(scene.collection, name, np.array(table["route"]))
        scene.collection.objects.unlink(obj)
    elif "lamp" in table:
        obj = bpy.data.objects.new(name, bpy.data.lights.new(name, "POINT"))
        obj.data.energy, obj.data.color, obj.data.shadow_soft_size = (
            table["lamp"],
            table.get("colour", _LAMP_COLOUR),
            0.2,
        )
    elif "hills" in table:
        mesh.add(*_hills(table.get("mesas", []), *table["hills"]), material or "Paint")
        obj = new_object(name, mesh)
        obj.data.shade_smooth()
    elif "path" in table:
        for number, (start, end) in enumerate(pairwise(np.array(table["path"], float))):
            _add_plank(mesh, start, end, table["width"], -1e-5 * number + table.get("top", 0), material or "Paint")
        obj = new_object(name, mesh)
    elif "box" in table:
        box(mesh, (0, 0, 0), table["box"], material or "Paint")
        obj = new_object(name, mesh)
    elif "ball" in table and material:
        mesh.add_polygons(ball_triangles(48) * table["ball"], material)
        obj = new_object(name, mesh)
    else:
        obj = bpy.data.objects.new(name, None)
        obj.empty_display_type, obj.empty_display_size = (
            "SPHERE" if "ball" in table else "PLAIN_AXES",
            table.get("ball", 1),
        )
    if obj.type != "LIGHT":
        obj.hide_render, obj.display_type = not material, "TEXTURED" if material else "WIRE"
    assign(scene, obj, {"throng_role": table.get("role", obj.throng_role)}, {})
    obj.rotation_euler = np.radians(table.get("rotation", (0, 0, 0)))
    scene.collection.objects.link(obj)
    assign(scene, obj, {name: table[name] for name in ("location", "scale") if name in table}, {})
    return obj


def _hills(mesas: list[list[float]], width: float, depth: float, height: float) -> tuple[np.ndarray, np.ndarray]:
    """The vertices and faces of gently rolling ground.

    A mesa is a middle, two radii and a height. One of no height levels what is there.
    """
    x, y = np.meshgrid(*[np.linspace(-0.5, 0.5, _HILL_POINTS)] * 2)
    z = np.sin(9 * x + 1) * np.cos(7 * y) + 0.4 * np.sin(19 * y + 13 * x)
    firsts = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    x, y, z = x * width, y * depth, z * height / 1.4
    for east, north, across, along, top in mesas:
        share = (2.5 - 2.5 * np.hypot((x - east) / across, (y - north) / along)).clip(0, 1)
        share = share * share * (3 - 2 * share)
        z += share * (top * (1 + 0.07 * np.sin(x / 4.1) * np.cos(y / 5.3)) if top else -z)
    vertices = np.dstack([x, y, z]).reshape(-1, 3)
    return vertices.round(5), firsts + np.array([0, 1, _HILL_POINTS + 1, _HILL_POINTS])


def _add_plank(mesh: Mesh, start: np.ndarray, end: np.ndarray, width: float, top: float, material: str) -> None:
    """With round ends."""
    angles = math.atan2(*(end - start)[::-1]) + np.linspace(-math.pi / 2, math.pi / 2, 9)
    rim = np.column_stack([np.cos(angles), np.sin(angles)]) * width / 2
    outline = np.pad(np.vstack([end + rim, start - rim]).round(5), ((0, 0), (0, 1)))
    prism(mesh, outline + (0, 0, -0.02), outline + (0, 0, top), material)


def assign(
    scene: bpy.types.Scene, owner: bpy.types.bpy_struct, values: dict[str, Any], objects: dict[str, bpy.types.Object]
) -> None:
    """An object is given by its name in the preset, and keyframes as {keys = [[seconds, value], …]}."""
    for name, value in values.items():
        what = f'In the preset, "{name.removeprefix("throng_")}" of "{owner.id_data.name}"'
        if (setting := owner.bl_rna.properties.get(name)) is None or setting.is_readonly:
            raise ThrongError(f"{what} is not one of its settings.")
        try:
            if isinstance(value, dict):
                for seconds, own in value["keys"]:
                    _set(owner, setting, own, objects)
                    owner.keyframe_insert(name, frame=scene.frame_start + seconds * frame_rate(scene))
            _set(owner, setting, value["keys"][0][1] if isinstance(value, dict) else value, objects)
        except (TypeError, ValueError, OverflowError) as error:
            raise ThrongError(f"{what} can't be {value!r} ({str(error).removeprefix('bpy_struct: ')}).") from error


def _set(
    owner: bpy.types.bpy_struct, setting: bpy.types.Property, value: Any, objects: dict[str, bpy.types.Object]
) -> None:
    """Blender would take the nearest value in range, and say nothing."""
    setattr(owner, setting.identifier, named(objects, value) if setting.type == "POINTER" else value)
    if setting.type in ("INT", "FLOAT") and not np.allclose(getattr(owner, setting.identifier), value):
        raise ValueError(f"it goes from {setting.hard_min:g} to {setting.hard_max:g}")
