"""What the user may keyframe on roads and junctions, as the traffic's tracks."""

from typing import Any

import bpy

from ...engine.tracks import Track
from ..roads.curves import has_keyed_inflow, is_road, read_roads
from ..timeline import Timeline


def read_keyed(timeline: Timeline) -> dict[str, Any]:
    """Only what differs from an open road and a signal that runs its plan."""
    inflows: dict[str, Track] = {}
    closures: dict[str, Track] = {}
    for obj in filter(_may_differ, filter(is_road, timeline.scene.objects)):
        road = obj.throng_road
        ids = [own.id for own in read_roads(obj, timeline)]
        if (closed := timeline.track(road, "closed")) != 0:
            closures |= dict.fromkeys(ids, closed)
        if has_keyed_inflow(obj):
            inflows |= dict.fromkeys(ids, timeline.track(road, "inflow"))
    holds = {rule.id: timeline.track(rule, "hold") for rule in timeline.scene.throng_junctions.rules}
    return {"inflows": inflows, "closures": closures, "holds": {name: own for name, own in holds.items() if own != 0}}


def _may_differ(obj: bpy.types.Object) -> bool:
    return bool(obj.throng_road.closed or obj.animation_data)
