"""Bringing a playback tree from an earlier format up to date."""

import math

import bpy

from ..nodes import Nodes
from .fixed import wire_fixes
from .modifier import find_modifier
from .tree import FRAME_TOLERANCE, time_to_read

# What led up to the choice of a frame.
_TIMING = (
    "ADD",
    "GROUP_INPUT",
    "INPUT_SCENE_TIME",
    "MAXIMUM",
    "MINIMUM",
    *["MULTIPLY"] * 4,
    *["SUBTRACT"] * 2,
    "SWITCH",
)


def steady_shutter(population: bpy.types.Object) -> None:
    """See `time_to_read`. Timing that the user has rewired is left as it is."""
    if not (modifier := find_modifier(population)) or not (tree := modifier.node_group).is_editable:
        return
    for node in [node for node in tree.nodes if _kind(node) == "ADD"]:
        if math.isclose(node.inputs[1].default_value, FRAME_TOLERANCE, rel_tol=1e-6):
            sources = {own.type: own for own in _upstream(node)}
            if tuple(sorted(map(_kind, _upstream(node)))) == _TIMING:
                nodes, kept = Nodes(tree), set(tree.nodes)
                frame = sources["INPUT_SCENE_TIME"].outputs["Frame"]
                nodes.feed(node, {0: time_to_read(nodes, sources["GROUP_INPUT"].outputs, frame)})
                top = max(own.location.y for own in kept) + 300
                for place, own in enumerate(own for own in tree.nodes if own not in kept):
                    own.location = (node.location.x - 180 * (15 - place), top)


def add_fixes_node(population: bpy.types.Object) -> None:
    if modifier := find_modifier(population):
        wire_fixes(modifier.node_group)


def _kind(node: bpy.types.Node) -> str:
    return node.operation if node.type == "MATH" else node.type


def _upstream(node: bpy.types.Node) -> set[bpy.types.Node]:
    feeding = {link.from_node for socket in node.inputs for link in socket.links}
    return feeding.union(*map(_upstream, feeding))
