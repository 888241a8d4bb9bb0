"""Curve objects to roads, and back."""

import secrets

import bpy
import numpy as np

from ...engine.errors import ThrongError
from ...engine.streets import PAVEMENT, Road, plain_strips
from ..animation import curves_of
from ..space import PLAIN, Space, scene_of
from ..timeline import Timeline
from ..units import KMH
from ..zones.properties import add_zone, read_zone
from .drape import draped
from .lines import centre_lines
from .properties import read_strips, write_strips

_SAME_NAME = ("importance", "turn_class", "roundabout", "bridge")


def is_road(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.type == "CURVE" and obj.throng_road.is_road


def check_local(*roads: bpy.types.Object) -> None:
    """Blender lets a script change a linked object, and then does not save the change."""
    for obj in roads:
        if not obj.is_editable:
            raise ThrongError(f'The road "{obj.name}" is linked from another file: change it there, or make it local.')


def has_keyed_inflow(obj: bpy.types.Object) -> bool:
    """Then the traffic reads it as a track, and the road itself is the same at every frame."""
    return obj.throng_road.use_inflow and any(curve.data_path == "throng_road.inflow" for curve in curves_of(obj))


def new_id() -> str:
    return f"r{secrets.token_hex(4)}"


def read_scene_roads(timeline: Timeline) -> tuple[Road, ...]:
    """Sorted by shape, so that neither their names nor the outliner's order changes a bake."""
    objects, taken = sorted(filter(is_road, timeline.scene.objects), key=lambda obj: obj.session_uid), {""}
    for obj in objects:
        if obj.throng_road.id in taken and obj.is_editable:  # A duplicate: the original keeps its junctions' settings.
            obj.throng_road.id = new_id()
        taken.add(obj.throng_road.id)
    return tuple(sorted((road for obj in objects for road in read_roads(obj, timeline)), key=lambda road: road.points))


def read_roads(obj: bpy.types.Object, timeline: Timeline | None = None) -> list[Road]:
    """A road for each of its centre lines. Zones are on the first."""
    timeline, settings = timeline or Timeline(scene_of(obj)), obj.throng_road
    lines = [timeline.points(obj, line) for line in centre_lines(obj, timeline.scene)]
    if not lines or any(len(line) < 2 or np.ptp(line[:, :2], axis=0).max() < 0.01 for line in lines):
        raise ThrongError(
            f'The road "{obj.name}" has zero length, so move its points apart or delete it.',
            lines[0][0] if lines and len(lines[0]) else timeline.matrix(obj)[:3, 3],
        )
    if settings.drape:
        # A guide lies on the user's own street, whose kerbs must not lift it.
        width = 0.0 if settings.guide else sum(strip.width for strip in settings.strips if strip.kind != PAVEMENT)
        lines = [draped(line, settings.drape, timeline, width / 2) for line in lines]
    return [
        Road(
            obj.name,
            settings.id + f"/{index}" * (index > 0),
            tuple(map(tuple, (line.round(3) + 0.0).tolist())),
            read_strips(settings),
            round(settings.speed_limit, 2) / KMH,
            inflow=round(settings.inflow, 2) if settings.use_inflow and not has_keyed_inflow(obj) else None,
            zones=tuple(map(read_zone, settings.zones)) if index == 0 else (),
            **{name: getattr(settings, name) for name in _SAME_NAME},
        )
        for index, line in enumerate(lines)
    ]


def new_road(
    collection: bpy.types.Collection, road: Road, smooth: bool = False, space: Space = PLAIN
) -> bpy.types.Object:
    """A poly curve through the road's points, or a Bézier if `smooth`."""
    places = space.to_scene(np.array(road.points))
    curve = bpy.data.curves.new(road.id, "CURVE")
    curve.dimensions = "3D"
    spline = curve.splines.new("BEZIER" if smooth else "POLY")
    if smooth:
        spline.bezier_points.add(len(road.points) - 1)
        for point, place in zip(spline.bezier_points, places, strict=True):
            point.co, point.handle_left_type, point.handle_right_type = place, "AUTO", "AUTO"
    else:
        spline.points.add(len(road.points) - 1)
        spline.points.foreach_set("co", [value for point in places.tolist() for value in (*point, 1)])
    obj = bpy.data.objects.new(road.name, curve)
    settings = obj.throng_road
    write_strips(settings, road.strips)
    settings.is_road, settings.id, settings.speed_limit = True, road.id, road.speed_limit * KMH
    for name in _SAME_NAME:
        setattr(settings, name, getattr(road, name))
    for zone in road.zones:
        add_zone(settings, zone)
    if road.inflow is not None:
        settings.use_inflow, settings.inflow = True, road.inflow
    collection.objects.link(obj)
    return obj


def make_road(obj: bpy.types.Object) -> None:
    obj.throng_road.is_road = True
    if not obj.throng_road.strips:
        write_strips(obj.throng_road, plain_strips())
