"""The user's objects as the engine's shapes."""

import contextlib
from collections.abc import Iterator

import bpy
import numpy as np

from ..engine.errors import ThrongError
from ..engine.packed_shape import Shape
from ..engine.shapes import ball_triangles
from ..engine.tracks import posed
from .timeline import Timeline

SHAPED = ("MESH", "CURVE", "SURFACE", "FONT", "EMPTY")
MAX_PARTS = 1_000_000
_SUBDIVIDING = ("SUBSURF", "MULTIRES")
_PARTS = {3: "triangles", 2: "edges", 1: "vertices"}
_VALUES = {"FLOAT": 1, "INT": 1, "INT8": 1, "BOOLEAN": 1, "FLOAT_COLOR": 4, "BYTE_COLOR": 4}


def has_shape(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.type in SHAPED and not obj.throng_population.system


def selected_shape(context: bpy.types.Context) -> bpy.types.Object | None:
    obj = context.view_layer.objects.active
    return obj if has_shape(obj) and obj.select_get() else None


def read_shape(timeline: Timeline, obj: bpy.types.Object, sides: int = 3, weights: str = "") -> Shape:
    """With its modifiers, at the first frame. Without triangles it is its edges, and without those its vertices.

    `weights` names a vertex group or an attribute. An empty is a ball as large as it is drawn.
    """
    if not has_shape(obj):
        raise ThrongError(
            f'"{obj.name}" has no shape that Throng can use, so choose a mesh, a curve, text or an empty.'
        )
    if obj.type == "EMPTY":
        return Shape.of(obj.name, ball_triangles(32) * obj.empty_display_size, ball_triangles(32))
    # Until a bake, the shape without modifiers stands in for one that changes with time.
    source = timeline.evaluated(obj) or obj
    with mesh_of(source, preserve_all_data_layers=bool(weights), depsgraph=timeline.depsgraph_of(obj)) as mesh:
        if mesh is None or not mesh.vertices:
            return Shape.of(obj.name, np.zeros((0, 1, 3)))
        counts = {3: len(mesh.loop_triangles), 2: len(mesh.edges), 1: len(mesh.vertices)}
        sides = next(own for own in range(sides, 0, -1) if counts[own])
        if counts[sides] > MAX_PARTS:
            raise ThrongError(f'"{obj.name}" has {counts[sides]:,} {_PARTS[sides]}, and the most is {MAX_PARTS:,}.')
        indices = _indices(mesh, sides)
        places = array_of(mesh.vertices, "co", 3)[indices["POINT"]]
        normals = array_of(mesh.corner_normals, "vector", 3)[indices["CORNER"]].round(4) if sides == 3 else 0.0
        weighed = weights and source.is_evaluated
        return Shape.of(obj.name, places, normals, _weights(obj, mesh, weights, indices) if weighed else 1.0)


def read_as_rendered(timeline: Timeline, obj: bpy.types.Object) -> Shape:
    """For a bake it is subdivided as in a render, or as nearly as the limit on triangles allows."""
    shape, evaluated = read_shape(timeline, obj), timeline.evaluated(obj)
    finer = [own for own in obj.modifiers if own.type in _SUBDIVIDING and own.show_viewport and own.show_render]
    if finer and evaluated and obj.type == "MESH":
        parts = 2 * len(evaluated.data.loops)  # After one more level. Each further one makes four times as many.
        for modifier in finer:
            levels = min(modifier.levels, modifier.render_levels)
            while levels < modifier.render_levels and parts <= MAX_PARTS:
                levels, parts = levels + 1, 4 * parts
            if levels != modifier.levels:
                timeline.subdivide(modifier, levels)
    return shape


@contextlib.contextmanager
def mesh_of(obj: bpy.types.Object, **options: object) -> Iterator[bpy.types.Mesh | None]:
    """None for a curve or text that has no points."""
    try:
        yield obj.to_mesh(**options)
    finally:
        obj.to_mesh_clear()


def world_triangles(mesh: bpy.types.Mesh, matrix: np.ndarray) -> np.ndarray:
    """(count, 3, 3) corners, which face the same way under a mirroring matrix."""
    points = posed(matrix[:3].T, array_of(mesh.attributes["position"].data, "vector", 3))
    way = -1 if np.linalg.det(matrix) < 0 else 1
    return points[array_of(mesh.loop_triangles, "vertices", 3, np.int32)[:, ::way]]


def _indices(mesh: bpy.types.Mesh, sides: int) -> dict[str, np.ndarray]:
    """For each domain that they have, the element at each corner of each part."""
    if sides == 1:
        return {"POINT": np.arange(len(mesh.vertices))[:, None]}
    if sides == 2:
        return {"POINT": array_of(mesh.edges, "vertices", 2, np.int32), "EDGE": np.arange(len(mesh.edges))[:, None]}
    names = {"POINT": ("vertices", 3), "CORNER": ("loops", 3), "FACE": ("polygon_index", 1)}
    return {domain: array_of(mesh.loop_triangles, name, width, np.int32) for domain, (name, width) in names.items()}


def _weights(obj: bpy.types.Object, mesh: bpy.types.Mesh, name: str, indices: dict[str, np.ndarray]) -> np.ndarray:
    if attribute := mesh.attributes.get(name):
        if attribute.data_type not in _VALUES or attribute.domain not in indices:
            raise ThrongError(
                f'The attribute "{name}" of "{obj.name}" must be a number or a colour, '
                f"on one of: {', '.join(indices).lower()}."
            )
        width = _VALUES[attribute.data_type]
        values = array_of(attribute.data, "value" if width == 1 else "color", width)[:, :3].mean(axis=1)
        return values[indices[attribute.domain]]
    if (group := obj.vertex_groups.get(name)) is None:
        raise ThrongError(f'"{obj.name}" has no vertex group or attribute called "{name}".')
    number = group.index
    values = np.array([sum(own.weight for own in vertex.groups if own.group == number) for vertex in mesh.vertices])
    return values[indices["POINT"]]


def array_of(items: bpy.types.bpy_prop_collection, name: str, width: int, kind: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)
