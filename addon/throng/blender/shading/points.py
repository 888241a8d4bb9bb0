"""Round points in EEVEE, which draws each as a diamond that faces the camera."""

import math

import bpy

from ..nodes import Nodes, Socket
from .parts import geometry, scaled


def round_points(material: bpy.types.Material, nodes: Nodes, surface: Socket) -> None:
    """An output for EEVEE alone: the diamond grows until it holds the point's disc, and its corners are cut away.

    Whatever is not a point has no radius, and stays as it is.
    """
    point = nodes.add("ShaderNodePointInfo").outputs
    is_point = nodes.math("GREATER_THAN", point["Radius"], 0)
    spoke = nodes.out(
        "ShaderNodeVectorMath", {0: geometry(nodes, "Position"), 1: point["Position"]}, operation="SUBTRACT"
    )
    across = nodes.out("ShaderNodeVectorMath", {0: spoke, 1: geometry(nodes, "Incoming")}, operation="CROSS_PRODUCT")
    off_centre = nodes.out("ShaderNodeVectorMath", {0: across}, operation="LENGTH")
    is_corner = nodes.math("MULTIPLY", nodes.math("GREATER_THAN", off_centre, point["Radius"]), is_point)
    disc = nodes.out("ShaderNodeMixShader", {0: is_corner, 1: surface, 2: nodes.out("ShaderNodeBsdfTransparent")})
    growth = scaled(nodes, spoke, nodes.math("MULTIPLY", is_point, math.sqrt(2) - 1))
    nodes.add("ShaderNodeOutputMaterial", {"Surface": disc, "Displacement": growth}, target="EEVEE")
    material.displacement_method = "DISPLACEMENT"
