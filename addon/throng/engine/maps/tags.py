"""What an OpenStreetMap way's tags say about its road. An odd value gives the default, and a remark."""

import re
from dataclasses import replace

from ..streets import (
    BUS,
    CYCLE,
    DRIVING,
    MAX_LANES,
    PARKING,
    PAVEMENT,
    ROAD_LIMITS,
    USUAL_WIDTHS,
    Road,
    Strip,
)
from .raw import Tags

# For each kind of highway: its importance, speed limit in km/h, lane width, and lanes if it is one-way.
_KINDS = {
    "motorway": (9, 110, 3.5, 2),
    "trunk": (7, 80, 3.5, 2),
    "primary": (6, 50, 3.25, 2),
    "secondary": (5, 50, 3.25, 1),
    "tertiary": (4, 50, 3.0, 1),
    "unclassified": (2, 40, 3.0, 1),
    "road": (2, 40, 3.0, 1),
    "residential": (2, 30, 3.0, 1),
    "busway": (2, 40, 3.25, 1),
    "living_street": (1, 15, 2.75, 1),
    "service": (0, 20, 2.75, 1),
}
_NO_PAVEMENT = {"motorway", "trunk", "service"}
_NOT_THROUGH_ROADS = {"parking_aisle", "driveway", "drive-through", "emergency_access"}
_CLOSED = {"no", "private", "agricultural", "forestry", "emergency", "military"}
_OPEN = {"yes", "designated", "permissive", "destination", "customers", "delivery", "permit", "discouraged", "unknown"}
_KMH_PER_UNIT = {"": 1.0, "km/h": 1.0, "kmh": 1.0, "kph": 1.0, "mph": 1.609344, "knots": 1.852}
_NAMED_SPEEDS = {"walk": 7, "none": 130, "urban": 50, "rural": 90, "living_street": 15, "motorway": 120}
_ARROWS = {"none": "", "": "", "through": "S", "merge_to_left": "S", "merge_to_right": "S", "reverse": ""}
_ARROWS |= {prefix + side: side[0].upper() for side in ("left", "right") for prefix in ("", "slight_", "sharp_")}


class WayTags:
    """Reads one way. `remarks` then has a line for each value that was not understood."""

    def __init__(self, way_id: int, tags: Tags, drive_side: str) -> None:
        self.remarks: list[str] = []
        self._id, self._tags = way_id, {key: value.strip().lower() for key, value in tags.items()}
        self._name = tags.get("name") or tags.get("ref")
        self._sides = ("left", "right") if drive_side == "left" else ("right", "left")  # The forward kerb first.

    def road(self) -> Road | None:
        """The road without its points, or None if neither cars nor buses drive on this way."""
        tags = self._tags
        highway = tags.get("highway", "")
        kind = highway.removesuffix("_link")
        if kind not in _KINDS or tags.get("area") == "yes" or tags.get("service") in _NOT_THROUGH_ROADS:
            return None
        cars = kind != "busway" and self._is_open("motorcar", "motor_vehicle", "vehicle", "access")
        if not cars and kind != "busway" and not {tags.get("bus"), tags.get("psv")} & _OPEN:
            return None
        importance, speed, width, usual = _KINDS[kind]
        roundabout = tags.get("junction") in ("roundabout", "circular")
        if kind != highway:
            importance, speed, usual = importance - 1, min(speed, 60), 1
        counts = self._lane_counts(roundabout or kind == "motorway", 1 if roundabout else usual)
        halves = []
        for forward, side in zip((True, False), self._sides, strict=True):
            lanes = self._lanes(forward, counts, width, DRIVING if cars else BUS)
            halves.append(self._verge(side, forward, kind, one_way=0 in counts, has_lanes=bool(lanes)) + lanes)
        return Road(
            self._name or f"{highway.replace('_', ' ').capitalize()} {self._id}",
            str(self._id),
            (),
            (*halves[0], *reversed(halves[1])),
            round(self._speed(speed), 2) / 3.6,
            importance,
            roundabout=roundabout,
            bridge=tags.get("bridge", "no") != "no",
        )

    @property
    def is_tunnel(self) -> bool:
        return self._tags.get("tunnel", "no") not in ("no", "building_passage")

    def layer(self) -> int:
        usual = int(self._tags.get("bridge", "no") != "no") - int(self.is_tunnel)
        if "layer" not in self._tags:
            return usual
        if re.fullmatch(r"[-+]?[0-9]", self._tags["layer"]):
            return int(self._tags["layer"])
        self._remark("layer", f"layer {usual} is used")
        return usual

    def _remark(self, key: str, outcome: str, problem: str = "is not understood") -> None:
        self.remarks.append(f"Way {self._id}: {key}={self._tags[key]!r} {problem}, so {outcome}.")

    def _is_open(self, *keys: str) -> bool:
        for key in filter(self._tags.__contains__, keys):
            values = set(self._tags[key].split(";"))
            if values & (_OPEN | _CLOSED):
                return bool(values & _OPEN)
            self._remark(key, "it is ignored")
        return True

    def _count(self, key: str) -> int:
        if key not in self._tags:
            return 0
        found = re.match(r"[0-9]{1,3}\b", self._tags[key])
        count = min(int(found[0]), MAX_LANES * (1 + (key == "lanes"))) if found else 0
        if str(count) != self._tags[key]:
            self._remark(key, f"{count} is used" if count else "the usual number is used")
        return count

    def _lane_counts(self, implied_one_way: bool, usual: int) -> tuple[int, int]:
        oneway = self._tags.get("oneway", "")
        if oneway not in ("", "yes", "true", "1", "-1", "reverse", "no", "false", "0"):
            self._remark("oneway", f"the road is {'one' if implied_one_way else 'two'}-way")
            oneway = ""
        total, forward, backward = map(self._count, ("lanes", "lanes:forward", "lanes:backward"))
        if oneway in ("yes", "true", "1") or (implied_one_way and not oneway):
            forward, backward = total or forward or usual, 0
        elif oneway in ("-1", "reverse"):
            forward, backward = 0, total or backward or usual
        else:
            if total == 1:
                self._remark("lanes", "it has a lane each way", "is too few for a two-way road")
            forward = forward or max(1, total - backward if backward else (total + 1) // 2)
            backward = backward or max(1, total - forward)
        return min(forward, MAX_LANES), min(backward, MAX_LANES)

    def _per_lane(self, key: str, forward: bool, counts: tuple[int, int]) -> list[str]:
        """A |-separated value, which mappers list from the driver's left, as a list from the kerb."""
        count, directed = counts[not forward], f"{key}:{'forward' if forward else 'backward'}"
        key = directed if directed in self._tags or 0 not in counts else key
        if not count or key not in self._tags:
            return [""] * count
        values = [value.strip() for value in self._tags[key].split("|")]
        if len(values) != count:
            self._remark(key, "it is ignored", f"lists {len(values)} lanes where there are {count}")
            return [""] * count
        return values if self._sides[0] == "left" else values[::-1]

    def _lanes(self, forward: bool, counts: tuple[int, int], width: float, kind: str) -> list[Strip]:
        lanes = []
        reserved = zip(*(self._per_lane(f"{who}:lanes", forward, counts) for who in ("bus", "psv")), strict=True)
        for turns, users in zip(self._per_lane("turn:lanes", forward, counts), reserved, strict=True):
            words = [word.strip() for word in turns.split(";")]
            if odd := [word for word in words if word not in _ARROWS]:
                self.remarks.append(f"Way {self._id}: {odd[0]!r} in turn:lanes is not understood, so it is ignored.")
            arrows = "".join(arrow for arrow in "LSR" if arrow in map(_ARROWS.get, words))
            lanes.append(Strip(BUS if "designated" in users else kind, width, forward, arrows))
        way, side = "forward" if forward else "backward", self._sides[not forward]
        counted = [f"lanes:{who}{suffix}" for who in ("bus", "psv") for suffix in (f":{way}", "")]
        at_kerb = self._either_side("busway", side) == "lane" or any(self._tags.get(key, "0") != "0" for key in counted)
        if at_kerb and len(lanes) > 1 and all(lane.kind != BUS for lane in lanes):
            lanes[0] = replace(lanes[0], kind=BUS)
        return lanes

    def _either_side(self, key: str, side: str, plain: bool = True) -> str:
        keys = (f"{key}:{side}", f"{key}:both", *([key] * plain))
        return next((self._tags[name] for name in keys if name in self._tags), "")

    def _verge(self, side: str, forward: bool, kind: str, one_way: bool, has_lanes: bool) -> list[Strip]:
        """What lies between one edge of the road and its lanes."""
        sidewalk = self._either_side("sidewalk", side)
        usual = kind not in _NO_PAVEMENT and not self.is_tunnel
        parking = self._either_side("parking", side, False), self._either_side("parking:lane", side, False)
        present = {
            PAVEMENT: sidewalk in (side, "both", "yes", "separate") if sidewalk else usual,
            PARKING: parking[0] == "lane" or parking[1] in ("parallel", "diagonal", "perpendicular"),
            CYCLE: self._either_side("cycleway", side, has_lanes or not one_way) == "lane",
        }
        return [Strip(strip, USUAL_WIDTHS[strip], forward) for strip, there in present.items() if there]

    def _speed(self, usual: float) -> float:
        if not (text := self._tags.get("maxspeed")):
            return usual
        found = re.match(r"(?:[a-z]{2}:zone:?)?([0-9]{1,3}(?:\.[0-9]+)?)\s*([a-z/]*)\s*(;|$)", text)
        speed = float(found[1]) * _KMH_PER_UNIT.get(found[2], 0) if found else _NAMED_SPEEDS.get(text.split(":")[-1], 0)
        least, most = ROAD_LIMITS["kmh"]
        if least <= speed <= most:
            return speed
        self._remark("maxspeed", f"{usual} km/h is used")
        return usual
