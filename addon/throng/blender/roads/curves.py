"""Curve objects to roads, and back."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...engine.errors import ThrongError
from ...engine.world import Point, Road, Streets

_RESOLUTION = 32  # Points a segment. A road's shape does not depend on the curve's own display resolution.
_KMH = 3.6


def is_road(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.type == "CURVE" and obj.throng_road.is_road


def read_streets(scene: bpy.types.Scene) -> Streets:
    """The roads are sorted by shape, so that neither their names nor the outliner's order changes a bake."""
    bpy.context.view_layer.update()
    roads = [road for obj in scene.objects if is_road(obj) for road in read_roads(obj)]
    return Streets(sorted(roads, key=lambda road: road.points), scene.throng.drive_side)


def read_roads(obj: bpy.types.Object) -> list[Road]:
    """A road for each spline."""
    if obj.mode == "EDIT":
        obj.update_from_editmode()
    splines = obj.data.splines
    lines = list(map(_poly_line, splines)) if all(s.type == "POLY" for s in splines) else _evaluated_lines(obj.data)
    matrix, settings = np.array(obj.matrix_world), obj.throng_road
    lines = [(line[:, None] * matrix[:3, :3]).sum(axis=2) + matrix[:3, 3] for line in lines]
    if not lines or any(len(line) < 2 or np.ptp(line[:, :2], axis=0).max() < 0.01 for line in lines):
        raise ThrongError(f'The road "{obj.name}" has zero length, so move its points apart or delete it.')
    section = (settings.lanes_forward, settings.lanes_backward, round(settings.lane_width, 3))
    speed = round(settings.speed_limit, 2) / _KMH
    return [Road(obj.name, (line.round(3) + 0.0).tolist(), *section, speed) for line in lines]


def _poly_line(spline: bpy.types.Spline) -> np.ndarray:
    points = np.empty(4 * len(spline.points), np.float32)
    spline.points.foreach_get("co", points)
    line = points.reshape(-1, 4)[:, :3].astype(float)
    return np.vstack([line, line[:1]]) if spline.use_cyclic_u else line


def _evaluated_lines(curve: bpy.types.Curve) -> list[np.ndarray]:
    """Blender's own evaluation of a copy that has no bevel, extrusion or fill."""
    bare = curve.copy()
    holder = bpy.data.objects.new("Throng Scratch", bare)
    try:
        bare.dimensions, bare.bevel_object = "3D", None
        bare.bevel_depth = bare.extrude = bare.offset = 0
        for spline in bare.splines:
            spline.resolution_u = _RESOLUTION
        if (mesh := holder.to_mesh()) is None or not mesh.edges:
            return []
        vertices, edges = np.empty(3 * len(mesh.vertices), np.float32), np.empty(2 * len(mesh.edges), np.int32)
        mesh.vertices.foreach_get("co", vertices)
        mesh.edges.foreach_get("vertices", edges)
    finally:
        bpy.data.objects.remove(holder)
        bpy.data.curves.remove(bare)
    # Each spline's vertices are in order, joined one to the next; a cyclic one also joins its last to its first.
    points, joined = vertices.reshape(-1, 3).astype(float), set(map(tuple, np.sort(edges.reshape(-1, 2)).tolist()))
    runs = np.split(np.arange(len(points)), [i for i in range(1, len(points)) if (i - 1, i) not in joined])
    return [points[[*run, run[0]] if len(run) > 2 and (run[0], run[-1]) in joined else run] for run in runs]


def roads_collection(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    collection = bpy.data.collections.new(name)
    scene.collection.children.link(collection)
    return collection


def new_road(
    collection: bpy.types.Collection, name: str, points: Sequence[Point], smooth: bool = False, **settings: float
) -> bpy.types.Object:
    """A poly curve through the points, or a Bézier if `smooth`. `settings` are the road's properties."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new("BEZIER" if smooth else "POLY")
    if smooth:
        spline.bezier_points.add(len(points) - 1)
        for point, place in zip(spline.bezier_points, points, strict=True):
            point.co, point.handle_left_type, point.handle_right_type = place, "AUTO", "AUTO"
    else:
        spline.points.add(len(points) - 1)
        spline.points.foreach_set("co", [value for point in points for value in (*point, 1)])
    obj = bpy.data.objects.new(name, curve)
    make_road(obj)
    for setting, value in settings.items():
        setattr(obj.throng_road, setting, value)
    collection.objects.link(obj)
    return obj


def make_road(obj: bpy.types.Object) -> None:
    obj.throng_road.is_road = obj.show_in_front = True


def add_roads(collection: bpy.types.Collection, roads: list[Road]) -> None:
    for road in roads:
        new_road(
            collection,
            road.name,
            road.points,
            lanes_forward=road.lanes_forward,
            lanes_backward=road.lanes_backward,
            lane_width=road.lane_width,
            speed_limit=road.speed_limit * _KMH,
        )
