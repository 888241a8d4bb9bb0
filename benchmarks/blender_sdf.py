"""A passage cut from a box by Blender's SDF grid nodes, and by Throng."""

import bpy
import numpy as np

from throng.blender.nodes import geometry_group
from throng.blender.passages.joining import joined
from throng.engine.compute.device import Device
from throng.engine.passages.carving import carve
from throng.engine.passages.settings import Carving
from timing import median_seconds


def time_both(device: Device, carving: Carving, rock: np.ndarray) -> tuple[float, float]:
    """Seconds from the curve to a mesh in Blender, with nothing kept from the run before."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_cube_add(size=1, scale=np.ptp(rock, axis=(0, 1)))
    block, scene, points = bpy.context.object, bpy.context.scene, np.reshape(carving.passages[0].points, (-1, 4))
    faces = {}

    def ours() -> None:
        carved = carve(device, carving, rock)
        mesh = joined(scene, block, rock, carved.solids)
        faces["Throng"] = len(mesh.polygons)
        bpy.data.meshes.remove(mesh)

    our_seconds = median_seconds(ours)
    line = bpy.data.objects.new("Line", bpy.data.meshes.new("Line"))
    line.data.from_pydata(points[:, :3].tolist(), [(i, i + 1) for i in range(len(points) - 1)], [])
    scene.collection.objects.link(line)
    nodes = geometry_group("SDF")
    solid, path = map(nodes.geometry_of, (block, line))
    circle = nodes.out("GeometryNodeCurvePrimitiveCircle", {"Radius": points[0, 3]})
    tube = nodes.out(
        "GeometryNodeCurveToMesh", {0: nodes.out("GeometryNodeMeshToCurve", {0: path}), 1: circle, "Fill Caps": True}
    )
    grids = (nodes.out("GeometryNodeMeshToSDFGrid", {0: own, "Voxel Size": carving.voxel}) for own in (solid, tube))
    cut = nodes.out("GeometryNodeSDFGridBoolean", dict(enumerate(grids)), operation="DIFFERENCE")
    nodes.add("NodeGroupOutput", {0: nodes.out("GeometryNodeGridToMesh", {0: cut, "Threshold": 0})})
    bpy.ops.mesh.primitive_plane_add()
    holder = bpy.context.object
    holder.modifiers.new("SDF", "NODES").node_group = nodes.tree

    def theirs() -> None:
        line.data.update()
        faces["Blender"] = len(holder.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.polygons)

    their_seconds = median_seconds(theirs)
    print("Faces:", ", ".join(f"{name} {count:,}" for name, count in faces.items()))
    return our_seconds, their_seconds
