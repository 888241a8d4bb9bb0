"""Street lamps and headlights. Their beams are instances of a few spot lights, which exist only after dark."""

import math
from typing import NamedTuple

import bpy

from ...engine.scenery.figures import LANTERN, street_lamp
from ..meshes import built_in_object
from ..nodes import Nodes, Socket
from ..playback.models import PART
from ..shading.parts import Colour
from .holders import rotation

LIT = "Lit"
_TOWARD_ROAD = math.radians(20)
_ICON = 0.02  # The scale of each light, which changes only how big a cone the viewport draws for it.


class _Beam(NamedTuple):
    name: str
    watts: float
    colour: Colour
    degrees: float
    reach: float


_STREET = _Beam("Street Light", 3600, (1.0, 0.74, 0.46), 140, 32)
_HEAD = _Beam("Headlight", 3000, (1.0, 0.94, 0.8), 50, 30)


def unit_suffix(unit: float) -> str:
    """A light's power and reach do not follow its scale, so each unit scale has its own lights."""
    return f" at {unit:g} m" * (unit != 1)


def street_lamps(unit: float, nodes: Nodes, spots: Socket) -> Socket:
    lit = nodes.new_input(LIT, "Bool", False, "Whether they light the street")
    reach = nodes.new_input("Shadows Within", "Float", 150.0, "Only lamps this near the camera cast shadows, in metres")
    model = nodes.geometry_of(built_in_object("Street Lamp", street_lamp), as_instance=True)
    posts = nodes.out("GeometryNodeInstanceOnPoints", {0: spots, "Instance": model, "Rotation": rotation(nodes)})
    arm = nodes.out("FunctionNodeRotateVector", {0: LANTERN, 1: rotation(nodes)})
    lanterns = nodes.out("GeometryNodeSetPosition", {0: spots, "Offset": arm})
    beams = [nodes.geometry_of(_light(_STREET, shadows, unit), as_instance=True) for shadows in (False, True)]
    inputs = {"Instance": nodes.join(*beams), "Pick Instance": True, "Instance Index": _is_near(nodes, reach)}
    aim = nodes.out("ShaderNodeVectorMath", {0: rotation(nodes), 1: (0, -_TOWARD_ROAD, 0)}, operation="ADD")
    lights = nodes.out("GeometryNodeInstanceOnPoints", {0: lanterns, "Rotation": aim, "Scale": (_ICON,) * 3, **inputs})
    lights = nodes.either(lit, None, lights)
    return nodes.join(nodes.out("GeometryNodeRealizeInstances", {0: posts}), lights)


def headlights(traffic: bpy.types.Object, unit: float, nodes: Nodes, spots: Socket) -> Socket:
    """On whatever the traffic's playback shows, so the user's own vehicles get them too."""
    reach = nodes.new_input("Within", "Float", 300.0, "Only vehicles this near the camera light the road, in metres")
    vehicles = nodes.geometry_of(traffic, "RELATIVE")
    length = nodes.attribute("length")
    is_body = nodes.math("MULTIPLY", nodes.math("LESS_THAN", nodes.attribute(PART), 0.5), length)
    points = nodes.out("GeometryNodeInstancesToPoints", {0: vehicles, "Selection": is_body})
    slope, yaw = nodes.math("MULTIPLY", nodes.attribute("pitch"), -1), nodes.attribute("yaw")
    nose = nodes.vector(nodes.math("MULTIPLY_ADD", length, 0.5, 0.1), 0, 0.9)
    nose = nodes.out("FunctionNodeRotateVector", {0: nose, 1: nodes.vector(0, slope, yaw)})
    inputs = {
        "Points": nodes.out("GeometryNodeSetPosition", {0: points, "Offset": nose}),
        "Selection": _is_near(nodes, reach),
        "Instance": nodes.geometry_of(_light(_HEAD, False, unit), as_instance=True),
        "Rotation": nodes.vector(0, nodes.math("SUBTRACT", slope, math.radians(71)), yaw),
        "Scale": (_ICON,) * 3,
    }
    return nodes.out("GeometryNodeInstanceOnPoints", inputs)


def _is_near(nodes: Nodes, reach: Socket) -> Socket:
    camera = nodes.add(
        "GeometryNodeObjectInfo", {"Object": nodes.out("GeometryNodeInputActiveCamera")}, transform_space="RELATIVE"
    )
    ends = {0: nodes.out("GeometryNodeInputPosition"), 1: camera.outputs["Location"]}
    return nodes.math("LESS_THAN", nodes.out("ShaderNodeVectorMath", ends, operation="DISTANCE"), reach)


def _light(beam: _Beam, shadows: bool, unit: float) -> bpy.types.Object:
    """Made once, so the user's changes to it are kept. EEVEE has no room for the shadows of a whole town's."""
    name = f"Throng {beam.name}{' With Shadows' * shadows}{unit_suffix(unit)}"
    if found := bpy.data.objects.get((name, None)):
        return found
    light = bpy.data.lights.new(name, "SPOT")
    light.energy, light.color, light.use_shadow, light.shadow_soft_size = beam.watts / unit**2, beam.colour, shadows, 0
    light.spot_size, light.spot_blend = math.radians(beam.degrees), 0.7
    light.use_custom_distance = True
    light.cutoff_distance, light.shadow_maximum_resolution = beam.reach / unit, 0.05 / unit
    return bpy.data.objects.new(name, light)
