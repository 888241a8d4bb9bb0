"""A curve object's centre lines, in its own space."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator

import bpy
import numpy as np

from ..motion import is_evaluated
from ..shapes import array_of, mesh_of

_RESOLUTION = 32  # Points a segment. Without modifiers, a line does not depend on the curve's own display resolution.


def centre_lines(obj: bpy.types.Object, scene: bpy.types.Scene) -> list[np.ndarray]:
    """After its modifiers, but for those at the end of the stack that dress it with faces."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    if obj.modifiers and (lines := _modified_lines(obj, scene)):
        return lines
    splines = obj.data.splines
    return list(map(_poly_line, splines)) if all(own.type == "POLY" for own in splines) else evaluated_lines(obj.data)


def evaluated_lines(curve: bpy.types.Curve) -> list[np.ndarray]:
    """Blender's own evaluation, a line for each spline."""
    with _bared(bpy.data.objects.new("Throng Scratch", curve)) as holder:
        for spline in holder.data.splines:
            spline.resolution_u = _RESOLUTION
        return _wires(holder)


def _poly_line(spline: bpy.types.Spline) -> np.ndarray:
    line = array_of(spline.points, "co", 4)[:, :3].astype(float)
    return np.vstack([line, line[:1]]) if spline.use_cyclic_u else line


def _modified_lines(obj: bpy.types.Object, scene: bpy.types.Scene) -> list[np.ndarray]:
    layer, count = scene.view_layers[0], len(obj.modifiers)
    if _is_bare(obj.data) and is_evaluated(obj, layer.depsgraph):
        if lines := _wires(obj.evaluated_get(layer.depsgraph)):
            return lines
        count -= 1
    if not count:
        return []
    with _bared(obj.copy()) as holder:
        holder.hide_viewport = False
        scene.collection.objects.link(holder)
        for kept in range(count, 0, -1):
            for modifier in holder.modifiers[kept:]:
                holder.modifiers.remove(modifier)
            layer.update()
            if lines := _wires(holder.evaluated_get(layer.depsgraph)):
                return lines
    return []


def _is_bare(curve: bpy.types.Curve) -> bool:
    is_filled = curve.dimensions == "2D" and curve.fill_mode != "NONE"
    return not (is_filled or curve.bevel_object or curve.bevel_depth or curve.extrude or curve.offset)


@contextlib.contextmanager
def _bared(holder: bpy.types.Object) -> Iterator[bpy.types.Object]:
    """A scratch object gets a copy of its curve with no bevel, extrusion or fill. Both are then removed."""
    bare = holder.data = holder.data.copy()
    try:
        bare.dimensions, bare.bevel_object = "3D", None
        bare.bevel_depth = bare.extrude = bare.offset = 0
        yield holder
    finally:
        bpy.data.objects.remove(holder)
        bpy.data.curves.remove(bare)


def _wires(obj: bpy.types.Object) -> list[np.ndarray]:
    """None if it has faces."""
    with mesh_of(obj) as mesh:
        if mesh is None or mesh.polygons:
            return []
        points, edges = array_of(mesh.vertices, "co", 3).astype(float), array_of(mesh.edges, "vertices", 2, np.int32)
    return [points[run] for run in _runs(sorted(np.sort(edges).tolist()))]


def _runs(edges: list[list[int]]) -> Iterator[list[int]]:
    """Vertices from one end or fork to the next, or round a loop and back. Each goes its first edge's way."""
    meeting, unused = defaultdict(list), set(range(len(edges)))
    for number, edge in enumerate(edges):
        for vertex in edge:
            meeting[vertex].append(number)

    def beyond(vertex: int) -> list[int]:
        run = []
        while len(meeting[vertex]) == 2 and (onward := unused.intersection(meeting[vertex])):
            unused.remove(number := onward.pop())
            run.append(vertex := sum(edges[number]) - vertex)
        return run

    for number, (first, second) in enumerate(edges):
        if number in unused:
            unused.remove(number)
            ahead = beyond(second)
            yield [*reversed(beyond(first)), first, second, *ahead]
