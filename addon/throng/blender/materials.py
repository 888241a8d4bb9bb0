"""The built-in materials. Each is made once, and the user's changes to it are kept."""

import bpy

from .nodes import Nodes, Socket
from .shading.facades import facade
from .shading.grounds import PATTERNS
from .shading.palette import AFTER_DARK, GLOSSY, PLAIN, ROUNDS, SIGNALS, TINTED
from .shading.parts import PARKED, attribute, by_tint, lamps_on, shader_nodes
from .shading.points import round_points

_SIGNAL_STRENGTH = 3.0


def material(name: str) -> bpy.types.Material:
    return _existing(name) or _build(bpy.data.materials.new(f"Throng {name}"), name)


def reset_materials() -> int:
    """Make those that the file has afresh, and return how many."""
    return len([_build(found, name) for name in {*PLAIN, *SIGNALS, *TINTED} if (found := _existing(name))])


def _existing(name: str) -> bpy.types.Material | None:
    return bpy.data.materials.get((f"Throng {name}", None))


def _build(made: bpy.types.Material, name: str) -> bpy.types.Material:
    if name in TINTED:
        colour, roughness = TINTED[name][0], 0.3 if name in GLOSSY else 0.8
    else:
        colour, roughness = (SIGNALS[name][0], 0.3) if name in SIGNALS else PLAIN[name]
    nodes = shader_nodes(made)
    inputs = {"Base Color": (*colour, 1), "Roughness": roughness, "Specular IOR Level": 0.5 * (roughness < 0.7)}
    surface = nodes.add("ShaderNodeBsdfPrincipled", inputs)
    if name == "Heat":
        nodes.feed(surface, {"Base Color": nodes.out("ShaderNodeAttribute", attribute_name="heat")})
    elif name == "Particle":
        _glow(nodes, surface)
    elif name == "Wall":
        facade(nodes, surface)
    elif name in PATTERNS:
        nodes.feed(surface, {"Base Color": PATTERNS[name](nodes, colour)})
    elif name in TINTED:
        nodes.feed(surface, {"Base Color": by_tint(nodes, TINTED[name], "INSTANCER", ROUNDS.get(name, 1))})
    elif name in SIGNALS or name in AFTER_DARK:
        _lamp(nodes, surface, name)
    nodes.add("ShaderNodeOutputMaterial", {"Surface": surface.outputs[0]})
    if name == "Particle":
        round_points(made, nodes, surface.outputs[0])
    nodes.arrange()
    made.diffuse_color, made.roughness = (*colour, 1), roughness
    if cycles := getattr(made, "cycles", None):  # Thousands of tiny lights would take every sample from the sun.
        cycles.emission_sampling = "NONE" if name in (*SIGNALS, *AFTER_DARK, "Particle", "Wall") else "AUTO"
    return made


def _lamp(nodes: Nodes, surface: bpy.types.Node, name: str) -> None:
    strength: Socket | float = 0.0
    if name in AFTER_DARK:
        colour, full = AFTER_DARK[name]
        in_use = nodes.math("MULTIPLY_ADD", attribute(nodes, PARKED, "INSTANCER"), -full, full)
        strength = nodes.math("MULTIPLY", lamps_on(nodes), in_use)
    if name in SIGNALS:
        colour, switch, sign = SIGNALS[name]
        on = attribute(nodes, switch, "INSTANCER") if switch else 1.0
        strength = nodes.math("MAXIMUM", nodes.math("MULTIPLY", on, sign * _SIGNAL_STRENGTH), strength)
        nodes.feed(surface, {"Base Color": (*(0.22 * part for part in colour), 1)})
    # Seen, but lighting nothing: a bounce that happened on so small and bright a thing would be a speck of noise.
    strength = nodes.math("MULTIPLY", strength, nodes.math("SUBTRACT", 1, _is_bounce(nodes)))
    nodes.feed(surface, {"Emission Color": (*colour, 1), "Emission Strength": strength})


def _is_bounce(nodes: Nodes) -> Socket:
    return nodes.add("ShaderNodeLightPath").outputs["Is Diffuse Ray"]


def _glow(nodes: Nodes, surface: bpy.types.Node) -> None:
    """A point has the attributes itself, and an instance has them on its instancer. The other gives zero."""
    r, g, b, heat = (
        nodes.math("ADD", attribute(nodes, name), attribute(nodes, name, "INSTANCER"))
        for name in ("r", "g", "b", "heat")
    )
    facing = nodes.add("ShaderNodeLayerWeight").outputs["Facing"]
    strength = nodes.math(
        "MULTIPLY", nodes.math("MULTIPLY_ADD", heat, 2, 1.2), nodes.math("MULTIPLY_ADD", facing, -0.7, 1)
    )
    glow = {"Emission Color": nodes.vector(r, g, b), "Emission Strength": strength}
    nodes.feed(surface, {"Base Color": (0, 0, 0, 1), "Specular IOR Level": 0, **glow})
