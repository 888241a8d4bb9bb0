"""The particles' own part of the playback tree: points and bonds."""

from ..materials import material
from ..nodes import Nodes, Socket
from ..playback.models import between_frames
from ..systems import Playing

MATERIAL, BOND_WIDTH = "Material", "Bond Width"


def dress(nodes: Nodes, playing: Playing) -> tuple[Socket, Socket]:
    paint = nodes.new_input(MATERIAL, "Material", material("Particle"), "Of the points and the bonds")
    width = nodes.new_input(BOND_WIDTH, "Float", 0.5, "As a share of the particle's size")
    # With this attribute, Cycles blurs by it, and does not compare frames. So a particle that snaps leaves no streak.
    agents = nodes.store(playing.agents, "velocity", playing.velocity, "FLOAT_VECTOR")
    size = nodes.attribute("size")
    parted = nodes.add("GeometryNodeSeparateGeometry", {0: agents, "Selection": nodes.attribute("kind")}).outputs
    points = nodes.out("GeometryNodeMeshToPoints", {"Mesh": parted["Inverted"], "Radius": size})

    bond = nodes.vector(*(between_frames(nodes, f"bond_{axis}", playing.seconds) for axis in "xyz"))
    bonded = nodes.math("GREATER_THAN", nodes.out("ShaderNodeVectorMath", {0: bond}, operation="LENGTH"), 0)
    ends = nodes.out("GeometryNodeSeparateGeometry", {0: agents, "Selection": bonded})
    edges = nodes.out("GeometryNodeExtrudeMesh", {"Mesh": ends, "Offset": bond}, mode="VERTICES")
    profile = nodes.out("GeometryNodeCurvePrimitiveCircle", {"Resolution": 3, "Radius": width})
    lines = nodes.out("GeometryNodeMeshToCurve", {"Mesh": edges})
    tubes = nodes.out("GeometryNodeCurveToMesh", {"Curve": lines, "Profile Curve": profile, "Scale": size})

    joined = nodes.join(_odd_one(nodes, points, playing.number), points, tubes)
    return parted["Selection"], nodes.out("GeometryNodeSetMaterial", {"Geometry": joined, "Material": paint})


def _odd_one(nodes: Nodes, points: Socket, number: Socket) -> Socket:
    """In a render, a point of no size wherever that is needed for no two frames in a row to have as many.

    EEVEE blurs each point toward the one with its index in the frame before, unless the counts differ. That would
    streak those that snap, and all that follow a birth or a death.
    """
    count = nodes.add("GeometryNodeAttributeDomainSize", {0: points}, component="POINTCLOUD").outputs["Point Count"]
    wanted = nodes.math(
        "MULTIPLY", nodes.math("MODULO", nodes.math("ADD", count, number), 2), nodes.math("SIGN", count)
    )
    wanted = nodes.math("GREATER_THAN", wanted, nodes.out("GeometryNodeIsViewport"))
    return nodes.out("GeometryNodePoints", {"Count": wanted, "Radius": 0})
