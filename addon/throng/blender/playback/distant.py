"""Boxes or points in place of distant agents, in the viewport alone."""

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Vector

from ..model_parts import Model
from ..nodes import Nodes, Socket

SIMPLIFY, DISTANCE, FROM, AS_POINTS = "Simplify Distant", "Distance", "Distance From", "As Points"
MOST = "Most Jointed"
# Name: socket type, default and tooltip.
INPUTS = {
    SIMPLIFY: ("Bool", False, "Show distant agents as boxes or points in the viewport. Renders show all in full"),
    DISTANCE: ("Float", 100.0, "Agents more than this many metres away are simplified"),
    FROM: ("Object", None, "What the distance is measured from. Empty means the scene's camera"),
    AS_POINTS: ("Bool", False, "Show points, which are faster than boxes"),
    MOST: ("Int", 20_000, "With more agents than this, the viewport shows each in one piece, which plays faster"),
}


def add_inputs(tree: bpy.types.NodeTree) -> None:
    """After all others, since a modifier's values and keyframes go by the inputs' numbers."""
    if SIMPLIFY in tree.interface.items_tree:
        return
    panel = tree.interface.new_panel("Viewport", default_closed=True)
    for name, (kind, default, tooltip) in INPUTS.items():
        socket = tree.interface.new_socket(name, description=tooltip, socket_type=f"NodeSocket{kind}", parent=panel)
        socket.default_value, socket.force_non_field = default, True
        if name == MOST:
            socket.min_value = 0
        if name == DISTANCE:
            socket.min_value, socket.max_value = 0, 100_000


def simplified(nodes: Nodes, given: bpy.types.NodeOutputs, models: Sequence[Model]) -> tuple[Socket, Socket]:
    """The agents that keep their models, and what is shown of the others."""
    gap = nodes.out(
        "ShaderNodeVectorMath",
        {0: nodes.out("GeometryNodeInputPosition"), 1: _viewpoint(nodes, given[FROM])},
        operation="DISTANCE",
    )
    is_far = nodes.math("GREATER_THAN", gap, given[DISTANCE])
    far, near = nodes.add("GeometryNodeSeparateGeometry", {0: given["Agents"], "Selection": is_far}).outputs
    boxes, kind = _boxes(nodes, models), nodes.attribute("kind")
    inputs = {"Points": far, "Instance": boxes, "Rotation": given["Rotation"], "Scale": given["Scale"]}
    as_boxes = nodes.out("GeometryNodeInstanceOnPoints", {**inputs, "Pick Instance": True, "Instance Index": kind})

    inputs = {"Geometry": boxes, "Value": nodes.out("GeometryNodeInputInstanceScale"), "Index": kind}
    size = nodes.out("GeometryNodeSampleIndex", inputs, data_type="FLOAT_VECTOR", domain="INSTANCE")
    radius = nodes.out("ShaderNodeVectorMath", {0: size, 1: (1 / 6,) * 3}, operation="DOT_PRODUCT")
    radius = nodes.math("MULTIPLY", radius, given["Scale"])
    as_points = nodes.out("GeometryNodeMeshToPoints", {"Mesh": far, "Radius": radius})

    wanted = nodes.math("MULTIPLY", given[SIMPLIFY], nodes.out("GeometryNodeIsViewport"))
    shown = nodes.either(given[AS_POINTS], as_boxes, as_points)
    shown = nodes.either(wanted, None, shown)
    return nodes.either(wanted, given["Agents"], near), shown


def _viewpoint(nodes: Nodes, chosen: Socket) -> Socket:
    own, camera = (
        nodes.add("GeometryNodeObjectInfo", {"Object": obj}, transform_space="RELATIVE").outputs
        for obj in (chosen, nodes.out("GeometryNodeInputActiveCamera"))
    )
    is_chosen = nodes.out("ShaderNodeVectorMath", {0: own["Scale"]}, operation="LENGTH")  # No object has no scale.
    return nodes.either(is_chosen, camera["Location"], own["Location"], "VECTOR")


def _boxes(nodes: Nodes, models: Sequence[Model]) -> Socket:
    """An instance for each kind."""
    cube = nodes.out("GeometryNodeGeometryToInstance", {0: nodes.out("GeometryNodeMeshCube")})
    boxes = ({0: cube, "Translation": (low + high) / 2, "Scale": high - low} for low, high in map(bounds_of, models))
    return nodes.join(*(nodes.out("GeometryNodeTransform", box) for box in boxes))


def bounds_of(model: Model) -> np.ndarray:
    if model.bounds is not None:
        return model.bounds
    places = np.array([part.matrix @ Vector(corner) for part in model.parts for corner in part.source.bound_box])
    return np.array([places.min(axis=0), places.max(axis=0)])
