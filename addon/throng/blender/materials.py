"""The built-in look. Each material is made once, and the user's changes to it are kept."""

import bpy

from .nodes import Nodes, Socket

Colour = tuple[float, float, float]

# Linear colour and roughness.
_PLAIN: dict[str, tuple[Colour, float]] = {
    "Asphalt": ((0.062, 0.066, 0.075), 0.9),
    "Verge": ((0.46, 0.44, 0.40), 0.9),
    "Paint": ((0.82, 0.82, 0.78), 0.8),
    "Ground": ((0.20, 0.29, 0.13), 1.0),
    "Glass": ((0.015, 0.025, 0.035), 0.15),
    "Tyre": ((0.012, 0.012, 0.013), 0.9),
    "Trim": ((0.55, 0.56, 0.58), 0.4),
    "White": ((0.8, 0.8, 0.78), 0.4),
    "Headlamp": ((0.95, 0.92, 0.75), 0.2),
    "Tail Lamp": ((0.5, 0.01, 0.01), 0.3),
}
# An agent's `tint`, from 0 to 1, picks one of these.
_PALETTES: dict[str, list[Colour]] = {
    "Body": [
        (0.80, 0.80, 0.78),
        (0.55, 0.02, 0.02),
        (0.38, 0.40, 0.43),
        (0.02, 0.10, 0.42),
        (0.85, 0.52, 0.02),
        (0.025, 0.028, 0.035),
        (0.75, 0.76, 0.78),
        (0.02, 0.30, 0.30),
        (0.78, 0.17, 0.02),
        (0.22, 0.42, 0.66),
        (0.62, 0.55, 0.40),
        (0.12, 0.13, 0.15),
    ],
    "Livery": [(0.60, 0.03, 0.02), (0.02, 0.28, 0.16), (0.85, 0.50, 0.02), (0.02, 0.16, 0.50)],
    "Clothes": [(0.03, 0.05, 0.12), (0.30, 0.04, 0.03), (0.04, 0.04, 0.04), (0.10, 0.20, 0.10), (0.45, 0.40, 0.30)],
}


def material(name: str) -> bpy.types.Material:
    if found := bpy.data.materials.get((f"Throng {name}", None)):
        return found
    made = bpy.data.materials.new(f"Throng {name}")
    nodes = shader_nodes(made)
    surface = nodes.add("ShaderNodeBsdfPrincipled")
    if name in _PALETTES:
        colour, roughness = _PALETTES[name][0], 0.3
        nodes.feed(surface, {"Base Color": _by_tint(nodes, _PALETTES[name])})
    else:
        colour, roughness = _PLAIN[name]
        nodes.feed(surface, {"Base Color": (*colour, 1), "Specular IOR Level": 0.5 if roughness < 0.7 else 0.0})
    nodes.feed(surface, {"Roughness": roughness})
    nodes.add("ShaderNodeOutputMaterial", {"Surface": surface.outputs[0]})
    nodes.arrange()
    made.diffuse_color, made.roughness = (*colour, 1), roughness
    return made


def shader_nodes(owner: bpy.types.Material | bpy.types.World) -> Nodes:
    """The owner's node tree, emptied."""
    if owner.node_tree is None:  # Blender 4.5
        owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return Nodes(owner.node_tree)


def _by_tint(nodes: Nodes, palette: list[Colour]) -> Socket:
    # On a keyframed object, which has no instancer, this reads the object's own `tint`.
    tint = nodes.add("ShaderNodeAttribute", attribute_type="INSTANCER", attribute_name="tint").outputs[2]
    node = nodes.add("ShaderNodeValToRGB", {0: tint})
    ramp = node.color_ramp
    ramp.interpolation = "CONSTANT"
    ramp.elements.remove(ramp.elements[1])
    for index, colour in enumerate(palette):
        (ramp.elements.new(index / len(palette)) if index else ramp.elements[0]).color = (*colour, 1)
    return node.outputs[0]
