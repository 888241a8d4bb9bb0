"""Making roads fit side by side. Mappers draw centre lines, and often closer together than the tagged lanes allow."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import shapely

from ..roads import polyline
from ..roads.lines import Lines
from ..roads.section import between_pavements, section_of
from ..roads.segments import Segments
from ..roads.trim import HALF_VEHICLE, HEADROOM
from ..streets import PAVEMENT, Road, Strip

_STEP = 4.0
_REACH = 24.0
_MERGING = 3.0  # Lines closer than this are joining, and no width would fit.
_SUSTAINED = 24.0  # Metres side by side, or most of a shorter road.
_NARROWEST = 2.65


def fit_side_by_side(roads: list[Road], kerb: int) -> tuple[list[Road], list[str]]:
    """Pavements between close roads go first, then lanes narrow, and only then are lanes dropped."""
    strips = [road.strips for road in roads]
    for index, other, side, gap in _neighbours(roads):
        while _reach(strips[index]) + _reach(strips[other]) > gap - 0.1:
            options = [(road, less) for road in (index, other) if (less := _narrowed(strips[road])) != strips[road]]
            options = options or [
                (road, less) for road in (index, other) if (less := _fewer(strips[road])) != strips[road]
            ]
            if not options:
                break
            widest, less = max(options, key=lambda option: _reach(strips[option[0]]))
            strips[widest] = less
        end = 0 if side == kerb else -1
        room = gap - sum(section_of(strips[road], 1.0, True).half_width for road in (index, other))
        if strips[index][end].kind == PAVEMENT and room < 2 * strips[index][end].width:
            strips[index] = strips[index][1:] if end == 0 else strips[index][:-1]
    remarks = [
        f"Way {road.id}: its {before} lanes do not fit beside the next road, so it has {after}."
        for road, own in zip(roads, strips, strict=True)
        if (before := sum(s.is_lane for s in road.strips)) > (after := sum(s.is_lane for s in own))
    ]
    return [replace(road, strips=own) for road, own in zip(roads, strips, strict=True)], remarks


def _reach(strips: tuple[Strip, ...]) -> float:
    return section_of(strips, 1.0, True).reach + HALF_VEHICLE


def _narrowed(strips: tuple[Strip, ...]) -> tuple[Strip, ...]:
    inner = between_pavements(strips)
    kept = (s for index, s in enumerate(strips) if s.is_lane or not inner.start <= index < inner.stop)
    return tuple(replace(s, width=max(_NARROWEST, round(s.width - 0.15, 2))) if s.is_lane else s for s in kept)


def _fewer(strips: tuple[Strip, ...]) -> tuple[Strip, ...]:
    """Without the middle lane of its wider direction, unless that is its last."""
    lanes = max(([i for i, s in enumerate(strips) if s.is_lane and s.forward == way] for way in (True, False)), key=len)
    return strips if len(lanes) < 2 else tuple(s for i, s in enumerate(strips) if i != lanes[len(lanes) // 2])


def _neighbours(roads: list[Road]) -> list[tuple[int, int, int, float]]:
    """Each road, another that runs beside it, the side (1 is left), and the gap that they keep for a while."""
    drawn = Lines.of([np.array(road.points) for road in roads])
    lines = drawn.even(_STEP)
    samples, others = Segments(lines), Segments(drawn)
    middles, ahead = (samples.start + samples.end) / 2, polyline.unit(samples.end - samples.start)
    across = np.column_stack([-ahead[:, 1], ahead[:, 0]])
    rays = shapely.linestrings(np.stack([middles[:, :2] - across * _REACH, middles[:, :2] + across * _REACH], axis=1))
    sample, segment = others.tree.query(rays, "intersects")
    points, _ = others.nearest(segment, middles[sample])
    left = polyline.cross(ahead[sample], points - middles[sample])
    parallel = np.abs(polyline.dot(ahead[sample], polyline.unit(others.end - others.start)[segment])) > 0.97
    keep = parallel & (np.abs(left) > _MERGING) & (np.abs(points[:, 2] - middles[sample, 2]) < HEADROOM)
    keep &= samples.line[sample] != others.line[segment]

    beside = defaultdict(list)
    for road, other, gap in zip(
        samples.line[sample[keep]].tolist(), others.line[segment[keep]].tolist(), left[keep].tolist(), strict=True
    ):
        beside[road, other, 1 if gap > 0 else -1].append(abs(gap))
    found = []
    for (road, other, side), gaps in sorted(beside.items()):
        needed = max(2, round(min(_SUSTAINED / _STEP, 0.7 * (lines.counts[road] - 1))))
        if len(gaps) >= needed:
            gaps.sort()
            steady = gaps[needed - 1] - gaps[0] < 1.0  # Otherwise they are parting, and a junction covers the start.
            found.append((road, other, side, gaps[0] if steady else gaps[len(gaps) // 2]))
    return found
