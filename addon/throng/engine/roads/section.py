"""A road's cross-section between its pavements, seen in one direction of travel."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate

from ..errors import ThrongError
from ..streets import MAX_LANES, MIN_LANE_WIDTH, PAVEMENT, Road, Strip


@dataclass(frozen=True)
class Section:
    """Strips go from this direction's kerb, and `forward` means this direction. Lane 0 is nearest the kerb."""

    strips: tuple[Strip, ...]
    speed_limit: float

    @cached_property
    def half_width(self) -> float:
        return sum(strip.width for strip in self.strips) / 2

    @cached_property
    def edges(self) -> list[float]:
        """Where each strip begins, and the last ends: distances from the centre line toward the kerb."""
        return [self.half_width - done for done in accumulate((strip.width for strip in self.strips), initial=0.0)]

    @cached_property
    def all_lanes(self) -> list[tuple[Strip, float]]:
        """Each lane of either direction, and how far its middle is toward the kerb."""
        return [(s, edge - s.width / 2) for s, edge in zip(self.strips, self.edges, strict=False) if s.is_lane]

    @cached_property
    def lanes(self) -> list[tuple[Strip, float]]:
        return [lane for lane in self.all_lanes if lane[0].forward]

    @cached_property
    def reach(self) -> float:
        """From the centre line to the middle of the furthest lane."""
        return max(abs(middle) for _, middle in self.all_lanes)


@cache
def seen_going(strips: tuple[Strip, ...], forward: bool) -> tuple[Strip, ...]:
    return strips if forward else tuple(replace(strip, forward=not strip.forward) for strip in reversed(strips))


def between_pavements(strips: tuple[Strip, ...]) -> slice:
    inner = [index for index, strip in enumerate(strips) if strip.kind != PAVEMENT]
    return slice(inner[0], inner[-1] + 1)


@cache
def section_of(strips: tuple[Strip, ...], speed_limit: float, forward: bool) -> Section:
    """Arrows, and the direction of what is not a lane, are left out: roads that differ only there are one link."""
    inner = seen_going(strips[between_pavements(strips)], forward)
    return Section(tuple(Strip(s.kind, s.width, s.forward or not s.is_lane) for s in inner), speed_limit)


def check_strips(road: Road) -> None:
    lanes = [strip for strip in road.strips if strip.is_lane]
    if not lanes:
        raise ThrongError(f'The road "{road.name}" has no driving or bus lane.')
    if min(lane.width for lane in lanes) < MIN_LANE_WIDTH:
        raise ThrongError(f'The road "{road.name}" has a lane narrower than {MIN_LANE_WIDTH} m.')
    if max(sum(lane.forward == way for lane in lanes) for way in (True, False)) > MAX_LANES:
        raise ThrongError(f'The road "{road.name}" has more than {MAX_LANES} lanes in one direction.')
