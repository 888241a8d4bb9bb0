"""Throng's own sun and sky, at each time of day. Any other, or one that the user has changed, is left alone."""

import math
from typing import NamedTuple

import bpy

from .nodes import Nodes, Socket
from .shading.parts import Colour, axes, mix, remap, shader_nodes

DAY, DUSK, NIGHT = "DAY", "DUSK", "NIGHT"
_LEFT_AS = "throng_time"  # On the sun's light and the sky: the time of day that they were last set to.
_FOR_EEVEE = "Output For EEVEE"
_AS_SUN = 0.56  # A sun overhead lights the ground about twice as well as the sky that it was made from.
_UNSHADED = 0.09  # The share of the sky's light that stands for what bounces.


class Hour(NamedTuple):
    horizon: Colour
    zenith: Colour
    sun: Colour  # At night it is the moon.
    strength: float
    height: float  # In degrees.
    lamps: float  # How far they are on.


HOURS = {
    DAY: Hour((0.62, 0.7, 0.78), (0.22, 0.36, 0.66), (1.0, 0.92, 0.79), 3.5, 40, 0.0),
    DUSK: Hour((0.85, 0.42, 0.22), (0.11, 0.17, 0.4), (1.0, 0.5, 0.22), 2.4, 12, 0.7),
    NIGHT: Hour((0.04, 0.055, 0.12), (0.016, 0.03, 0.085), (0.42, 0.58, 1.0), 0.36, 48, 1.0),
}


def add_sun(scene: bpy.types.Scene, bearing: float) -> None:
    """`bearing` is where it shines from, in degrees anticlockwise from the south."""
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.data.angle, sun.location, sun.rotation_euler.z = math.radians(2), (0, 0, 60), math.radians(bearing)
    _set_sun(sun, scene.throng_look.time)
    scene.collection.objects.link(sun)


def add_sky(scene: bpy.types.Scene) -> None:
    scene.world = bpy.data.worlds.new("Sky")
    nodes = shader_nodes(scene.world)
    horizon, zenith = (nodes.out("ShaderNodeRGB", name=name, label=name) for name in ("Horizon", "Zenith"))
    height = axes(nodes, nodes.add("ShaderNodeTexCoord").outputs["Generated"])[2]
    colour = mix(nodes, nodes.math("SQRT", remap(nodes, height, 0, 0.4)), horizon, zenith)
    nodes.add("ShaderNodeOutputWorld", {"Surface": nodes.out("ShaderNodeBackground", {"Color": colour})})
    _shade_in_eevee(scene.world, nodes, colour, height)
    nodes.arrange()
    if cycles := getattr(scene.world, "cycles", None):
        cycles.sampling_method = "NONE"  # Every light sample then goes to the sun, which leaves almost no noise.
    _set_sky(scene.world, scene.throng_look.time)


def _shade_in_eevee(world: bpy.types.World, nodes: Nodes, colour: Socket, height: Socket) -> None:
    """Nothing shades EEVEE's sky, so it would light caves. But what is over a threshold becomes a sun, with shadows.

    So nearly all of it does, as a sun that is as wide as the sky.
    """
    light = nodes.math("MULTIPLY_ADD", nodes.math("GREATER_THAN", height, 0), _AS_SUN - _UNSHADED, _UNSHADED)
    strength = nodes.math("MAXIMUM", light, nodes.add("ShaderNodeLightPath").outputs["Is Camera Ray"])
    sky = nodes.out("ShaderNodeBackground", {"Color": colour, "Strength": strength})
    nodes.add("ShaderNodeOutputWorld", {"Surface": sky}, name=_FOR_EEVEE, target="EEVEE")
    world.sun_angle, world.use_sun_shadow = math.radians(170), True


def show_time(scene: bpy.types.Scene) -> None:
    time = scene.throng_look.time
    for sun in filter(is_our_sun, suns_of(scene)):
        _set_sun(sun, time)
    if is_our_sky(scene.world):
        if scene.world.users > 1:  # Another scene has it too, and its own time of day.
            scene.world = scene.world.copy()
        _set_sky(scene.world, time)


def suns_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.type == "LIGHT" and obj.data.type == "SUN" and not obj.hide_render]


def is_our_sun(sun: bpy.types.Object) -> bool:
    """It may have been turned to another bearing."""
    light = sun.data
    if not (hour := HOURS.get(light.get(_LEFT_AS))) or not (sun.is_editable and light.is_editable):
        return False
    found = (*light.color, light.energy, 90 - math.degrees(sun.rotation_euler.x))
    return math.dist(found, (*hour.sun, hour.strength, hour.height)) < 1e-3


def is_our_sky(world: bpy.types.World | None) -> bool:
    if world is None or not world.is_editable or not (hour := HOURS.get(world.get(_LEFT_AS))):
        return False
    return all(
        (node := world.node_tree.nodes.get(name)) and math.dist(node.outputs[0].default_value[:3], colour) < 1e-4
        for name, colour in (("Horizon", hour.horizon), ("Zenith", hour.zenith))
    )


def _set_sun(sun: bpy.types.Object, time: str) -> None:
    hour, sun.data[_LEFT_AS] = HOURS[time], time
    sun.data.color, sun.data.energy, sun.rotation_euler.x = hour.sun, hour.strength, math.radians(90 - hour.height)


def _set_sky(world: bpy.types.World, time: str) -> None:
    hour, world[_LEFT_AS] = HOURS[time], time
    for name, colour in (("Horizon", hour.horizon), ("Zenith", hour.zenith)):
        world.node_tree.nodes[name].outputs[0].default_value = (*colour, 1)
    if _FOR_EEVEE in world.node_tree.nodes:
        world.sun_threshold = _UNSHADED * max(hour.zenith)
