"""Making a playback tree repeat its bake. A tree is given these nodes when it first plays a loop."""

import math

import bpy

from ..nodes import Nodes, Socket
from .inputs import set_input
from .tree import FRAME_TOLERANCE

LOOP = "Loop"
_TOOLTIP = "Play on from the last stored frame into the first. A bake sets this"


def set_repeat(modifier: bpy.types.NodesModifier, repeats: bool) -> None:
    tree = modifier.node_group
    if repeats and LOOP not in tree.interface.items_tree and tree.is_editable:
        _wire(tree)
    if LOOP in tree.interface.items_tree:
        set_input(modifier, LOOP, repeats)


def _wire(tree: bpy.types.NodeTree) -> None:
    """Time is no longer kept within the bake, and only the frame's number wraps. So a shutter that spans the seam sees
    one smooth motion. Timing that the user has rewired is left as it is."""
    nodes, kept = Nodes(tree), set(tree.nodes)
    loops = nodes.new_input(LOOP, "Bool", False, _TOOLTIP)
    frames = nodes.add("NodeGroupInput").outputs["Frames"]
    panel = tree.interface.items_tree["Frames"].parent
    tree.interface.move_to_parent(tree.interface.items_tree[LOOP], panel, len(panel.interface_items))
    for node in [node for node in tree.nodes if node in kept]:
        if (least := _chain(node, "MAXIMUM", "MINIMUM")) and _is_last_frame(least.inputs[1]):
            _insert(nodes, node, loops, least.inputs[0].links[0].from_socket)
        elif (added := _chain(node, "ADD", "FLOOR", "ADD")) and _is_tolerance(added.inputs[1]):
            whole = node.inputs[0].links[0].from_socket
            wrapped = nodes.math("FLOORED_MODULO", whole, frames)
            nodes.feed(node, {0: nodes.either(loops, whole, wrapped, "FLOAT")})
    left, top = min(own.location.x for own in kept), max(own.location.y for own in kept) + 300
    for place, own in enumerate(own for own in tree.nodes if own not in kept):
        own.location = (left + 180 * place, top)


def _chain(node: bpy.types.Node, operation: str, *earlier: str) -> bpy.types.Node | None:
    """The last of these Math nodes, if each feeds the first input of the one before."""
    if node.type != "MATH" or node.operation != operation or not node.inputs[0].links:
        return None
    return _chain(node.inputs[0].links[0].from_node, *earlier) if earlier else node


def _is_last_frame(socket: Socket) -> bool:
    less = socket.links and _chain(socket.links[0].from_node, "SUBTRACT")
    return bool(less and less.inputs[0].links[0].from_socket.name == "Frames")


def _is_tolerance(socket: Socket) -> bool:
    return math.isclose(socket.default_value, FRAME_TOLERANCE, rel_tol=1e-6)


def _insert(nodes: Nodes, after: bpy.types.Node, switch: Socket, instead: Socket) -> None:
    targets = [link.to_socket for link in after.outputs[0].links]
    chosen = nodes.either(switch, after.outputs[0], instead, "FLOAT")
    for target in targets:
        nodes.tree.links.new(chosen, target)
