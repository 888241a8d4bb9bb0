"""What an OpenStreetMap way's tags say about its road."""

import re
from collections.abc import Mapping

from ..world import MAX_LANES, Road

# For each kind of highway: its speed limit in km/h, its lane width, and its lanes if it is one-way.
_KINDS = {
    "motorway": (110, 3.5, 2),
    "trunk": (80, 3.5, 2),
    "primary": (50, 3.25, 2),
    "secondary": (50, 3.25, 1),
    "tertiary": (50, 3.0, 1),
    "unclassified": (40, 3.0, 1),
    "road": (40, 3.0, 1),
    "residential": (30, 3.0, 1),
    "living_street": (15, 2.75, 1),
    "service": (20, 2.75, 1),
}
_NOT_THROUGH_ROADS = {"parking_aisle", "driveway", "drive-through"}
_KMH_PER_UNIT = {"": 1.0, "km/h": 1.0, "kmh": 1.0, "kph": 1.0, "mph": 1.609344, "knots": 1.852}


def road_from_tags(tags: Mapping[str, str], way_id: int) -> Road | None:
    """The road without its points, or None if cars don't drive on this way. An odd value gives the default."""
    highway = tags.get("highway", "")
    kind = highway.removesuffix("_link")
    if kind not in _KINDS or tags.get("area") == "yes" or tags.get("service") in _NOT_THROUGH_ROADS:
        return None
    speed, lane_width, usual_lanes = _KINDS[kind]
    if kind != highway:
        speed, usual_lanes = min(speed, 60), 1
    circular = tags.get("junction") in ("roundabout", "circular")
    oneway = tags.get("oneway", "yes" if circular or kind == "motorway" else "no")
    total, forward, backward = (_lanes(tags.get(key, "")) for key in ("lanes", "lanes:forward", "lanes:backward"))
    if oneway in ("yes", "true", "1"):
        forward, backward = total or forward or (1 if circular else usual_lanes), 0
    elif oneway in ("-1", "reverse"):
        forward, backward = 0, total or backward or usual_lanes
    else:
        forward = forward or max(1, total - backward if backward else (total + 1) // 2)
        backward = backward or max(1, total - forward)
    name = tags.get("name") or tags.get("ref") or f"{highway.replace('_', ' ').capitalize()} {way_id}"
    return Road(name, [], forward, backward, lane_width, (_kmh(tags.get("maxspeed", "")) or speed) / 3.6)


def layer_from_tags(tags: Mapping[str, str]) -> int:
    if re.fullmatch(r"[-+]?[0-9]", tags.get("layer", "")):
        return int(tags["layer"])
    return int(tags.get("bridge", "no") != "no") - int(tags.get("tunnel") == "yes")


def _lanes(text: str) -> int:
    found = re.match(r"\s*([0-9]{1,2})\b", text)
    return min(int(found[1]), MAX_LANES) if found else 0


def _kmh(text: str) -> float:
    found = re.match(r"\s*([0-9]{1,3}(?:\.[0-9]+)?)\s*([a-z/]*)\s*(;|$)", text.lower())
    speed = float(found[1]) * _KMH_PER_UNIT.get(found[2], 0) if found else 0
    return speed if 5 <= speed <= 200 else 0
