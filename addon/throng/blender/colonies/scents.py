"""A bake's scents in shaders: a node group that reads them, and a material that shows them over the ground."""

import json
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from ...engine.cache.frames import FIELDS_KEY, extra_path
from ...engine.colonies.figure import COLOURS
from ...engine.colonies.settings import BANDS, CHANNELS, GROUND_MESH, MAX_COLONIES
from ..nodes import Nodes, Socket
from ..playback.images import follow_playback, image_of
from ..playback.inputs import set_input
from ..playback.modifier import find_modifier
from ..playback.tree import read_ply
from ..shading.parts import linear, shader_nodes, stepped_ramp
from ..space import Space, placement_of
from ..systems import Playing

SHOW, _STORED, _MATERIAL = "Show Scents", "Scents Stored", "Scent Material"
TERRITORIES = "territories"
# From the bottom up: each one's colour, how much of it shows at first, and the units at which it is half as opaque.
_LAYERS = {
    TERRITORIES: ((0, 0, 0), 0.0, 1.0),
    "home": ((0.05, 0.25, 1.0), 0.0, 6.0),
    "lasting": ((0.45, 0.1, 0.9), 0.0, 1.0),
    "food": ((0.05, 0.75, 0.4), 0.7, 8.0),
    "brief": ((1.0, 0.95, 0.3), 0.0, 8.0),
    "repellent": ((0.9, 0.1, 0.6), 0.5, 8.0),
    "alarm": ((1.0, 0.05, 0.02), 0.7, 1.0),
}
_OWNER = "throng_population"


def dress(nodes: Nodes, playing: Playing) -> tuple[Socket, Socket]:
    shown = nodes.new_input(SHOW, "Bool", True, "Lay a see-through copy of the ground over it, that shows the scents")
    shown = nodes.math("MULTIPLY", shown, nodes.new_input(_STORED, "Bool", False, "Whether the bake has them"))
    paint = nodes.new_input(_MATERIAL, "Material", None, "Of that copy")
    sheet = read_ply(nodes, f"{{folder}}.{GROUND_MESH}", playing.folder, 0)
    sheet = nodes.out("GeometryNodeSetMaterial", {"Geometry": sheet, "Material": paint})
    return playing.agents, nodes.either(shown, None, sheet)


def sliders(population: bpy.types.Object) -> dict[str, bpy.types.NodeSocket]:
    """How much of each layer shows."""
    overlay = population.throng_colonies.overlay
    return {name: node.outputs[0] for name in _LAYERS if overlay and (node := overlay.node_tree.nodes.get(name))}


def show_scents(population: bpy.types.Object, frames: Path) -> None:
    """Point the node group at a bake's images."""
    if population.library or not frames.is_dir():
        return
    key_file, modifier = extra_path(frames, FIELDS_KEY), find_modifier(population)
    set_input(modifier, _STORED, key_file.is_file())
    if not key_file.is_file():
        return
    try:
        key = json.loads(key_file.read_bytes())
    except ValueError:  # The Bake panel tells of damage.
        return
    overlay = overlay_of(population)
    set_input(modifier, _MATERIAL, overlay)
    for group in (
        node.node_tree for node in overlay.node_tree.nodes if node.type == "GROUP" and _OWNER in node.node_tree
    ):
        for name, value in _mapping(key, placement_of(population)).items():
            if (node := group.nodes.get(name)) and Vector(node.inputs[1].default_value) != Vector(value):
                node.inputs[1].default_value = value
        for node in (node for node in group.nodes if node.type == "TEX_IMAGE"):
            follow_playback(node, modifier, key["every"])


def _mapping(key: dict[str, Any], space: Space) -> dict[str, tuple[float, ...]]:
    """From the scene to a storey's part of a band, and from that storey's number to the whole band."""
    (width, depth), storeys = key["size"], key["storeys"]
    size = (width, depth / storeys, key["storey_height"])
    return {
        "corner": tuple(space.to_scene((*key["corner"], key["bottom"]))),
        "size": tuple(metres / space.unit for metres in size),
        "last": (1, 1, storeys - 1),
        "storeys": (1, storeys, 1),
    }


def overlay_of(population: bpy.types.Object) -> bpy.types.Material:
    """A copy of a population gets its own, since each plays its own bake."""
    own = population.throng_colonies
    if own.overlay is None or own.overlay.get(_OWNER) != population:
        own.overlay = _overlay(_scents_group(population))
        own.overlay[_OWNER] = population
    return own.overlay


def _scents_group(population: bpy.types.Object) -> bpy.types.NodeTree:
    nodes = Nodes(bpy.data.node_groups.new("Throng Scents", "ShaderNodeTree"))
    nodes.tree[_OWNER], image = True, image_of(population, fresh=True)
    place = nodes.add("ShaderNodeNewGeometry").outputs["Position"]
    place = nodes.out("ShaderNodeVectorMath", {0: place}, operation="SUBTRACT", name="corner")
    place = nodes.out("ShaderNodeVectorMath", {0: place, 1: (1, 1, 1)}, operation="DIVIDE", name="size")
    place = nodes.out("ShaderNodeVectorMath", {0: place}, operation="MAXIMUM")
    x, y, z = nodes.add(
        "ShaderNodeSeparateXYZ", {0: nodes.out("ShaderNodeVectorMath", {0: place}, operation="MINIMUM", name="last")}
    ).outputs
    place = nodes.vector(x, nodes.math("ADD", y, nodes.math("FLOOR", z)), 0)
    x, y, _ = nodes.add(
        "ShaderNodeSeparateXYZ", {0: nodes.out("ShaderNodeVectorMath", {0: place}, operation="DIVIDE", name="storeys")}
    ).outputs

    def band(number: int, interpolation: str) -> list[Socket]:
        spot = nodes.vector(x, nodes.math("DIVIDE", nodes.math("ADD", y, number), BANDS), 0)
        pixel = nodes.out("ShaderNodeTexImage", {0: spot}, image=image, interpolation=interpolation, extension="EXTEND")
        return list(nodes.add("ShaderNodeSeparateXYZ", {0: pixel}).outputs)

    values = dict(zip(map(str.title, CHANNELS), band(0, "Cubic") + band(1, "Cubic"), strict=True))
    values |= {"Colony": band(2, "Closest")[0], "Territory": band(2, "Cubic")[1]}
    tint = nodes.math("DIVIDE", nodes.math("SUBTRACT", values["Colony"], 0.5), MAX_COLONIES)
    values["Colony Colour"] = stepped_ramp(nodes, tint, list(map(linear, COLOURS)))
    for name, socket in values.items():
        kind = "NodeSocketColor" if socket.type == "RGBA" else "NodeSocketFloat"
        nodes.tree.interface.new_socket(name, in_out="OUTPUT", socket_type=kind)
    nodes.add("NodeGroupOutput", values)
    nodes.arrange()
    return nodes.tree


def _overlay(group: bpy.types.NodeTree) -> bpy.types.Material:
    made = bpy.data.materials.new("Throng Scents")
    nodes = shader_nodes(made)
    scents, surface = nodes.add("ShaderNodeGroup", node_tree=group).outputs, nodes.out("ShaderNodeBsdfTransparent")
    # Where grounds overlap, only the first copy that a ray meets is stained. None casts a shadow.
    ray = nodes.add("ShaderNodeLightPath").outputs
    first = nodes.math("LESS_THAN", nodes.math("ADD", ray["Transparent Depth"], ray["Is Shadow Ray"]), 0.5)
    for name, (colour, shown, half) in _LAYERS.items():
        slider = nodes.add("ShaderNodeValue", name=name, label=name.title()).outputs[0]
        slider.default_value, is_scent = shown, name != TERRITORIES
        units = scents[name.title() if is_scent else "Territory"]
        opacity = nodes.math(
            "MULTIPLY",
            nodes.math("DIVIDE", units, nodes.math("ADD", units, half)),
            nodes.math("MULTIPLY", slider, first),
        )
        stain = nodes.out("ShaderNodeBsdfDiffuse", {"Color": (*colour, 1) if is_scent else scents["Colony Colour"]})
        surface = nodes.out("ShaderNodeMixShader", {0: opacity, 1: surface, 2: stain})
    nodes.add("ShaderNodeOutputMaterial", {"Surface": surface})
    nodes.arrange()
    made.diffuse_color, made.surface_render_method = (0, 0, 0, 0), "BLENDED"
    return made
