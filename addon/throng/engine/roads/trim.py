"""Links to open road and junction space.

Junction space is wherever vehicles could touch although they keep to their lanes: where links meet, overlap or bend
too tightly. Places too close together for a vehicle to wait between them are one junction.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from . import polyline
from .groups import Groups
from .links import Link, Section, Segments

HEADROOM = 4.0  # Roads further apart than this in height never touch.
MIN_LANE = 10.0
_KERB_ROOM = 5.0  # Added around each contested place, for vehicles to turn in.
_HALF_VEHICLE = 1.15
_QUAD = 4.0

_Span = tuple[float, float, int]  # From and to along a link, and a member of the junction's group.


@dataclass(frozen=True)
class Junction:
    pieces: list[Link]


@dataclass(frozen=True)
class Trimmed:
    """Open pieces and junction pieces share a node where a road enters a junction."""

    open: list[Link]
    junctions: list[Junction]


def trim(links: list[Link]) -> Trimmed:
    next_node = 1 + max((max(link.start, link.end) for link in links), default=0)
    groups = Groups(next_node)
    spans = _node_spans(links)
    for index, link in enumerate(links):
        spans[index] += [(at - _KERB_ROOM, at + _KERB_ROOM, groups.add()) for at in _tight_bends(link)]
    for overlap in _overlaps(links):
        group = groups.add()
        for index, start, end in overlap:
            spans[index].append((start - _KERB_ROOM, end + _KERB_ROOM, group))

    open_pieces, inside = [], []
    for index, link in enumerate(links):
        total = polyline.length(link.points)
        done, node = 0.0, link.start
        for start, end, group in [*_merged(spans[index], total, groups), (total, total, -1)]:
            for until, owner in ((start, -1), (end, group)):
                if until > done:
                    last, next_node = (link.end, next_node) if until == total else (next_node, next_node + 1)
                    piece = Link(polyline.even(link.points, done, until), link.section, node, last)
                    if owner < 0:
                        open_pieces.append(piece)
                    else:
                        inside.append((owner, piece))
                    done, node = until, last
    pieces = defaultdict(list)
    for group, piece in inside:
        pieces[groups.find(group)].append(piece)
    return Trimmed(open_pieces, [Junction(group) for group in pieces.values()])


def _node_spans(links: list[Link]) -> dict[int, list[_Span]]:
    arms = defaultdict(list)
    for index, link in enumerate(links):
        arms[link.start].append((index, 0.0, link.section))
        arms[link.end].append((index, polyline.length(link.points), link.section.reversed()))
    spans = defaultdict(list)
    for node, meeting in arms.items():
        if len(meeting) > 1:
            reach = _KERB_ROOM + (_taper(meeting[0][2], meeting[1][2]) if len(meeting) == 2 else 0)
            for index, at, _ in meeting:
                spans[index].append((at - reach, at + reach, node))
    return spans


def _taper(a: Section, b: Section) -> float:
    """Room for lanes to move across where one cross-section becomes another, at about the speed limit."""
    return min(40.0, abs(a.half_width - b.half_width) * min(a.speed_limit, b.speed_limit) / 2)


def _tight_bends(link: Link) -> list[float]:
    """Where the inner lane is too tight to drive, or a van would swing into the next lane."""
    section = link.section
    least = 5.0 if section.lanes + section.oncoming == 1 else max(5.0, 2.6 / (section.lane_width / 2 - 1.05))
    tight = np.abs(polyline.curvature(link.points)) * (least + section.toward_kerb(0)) > 1
    return polyline.distances(link.points)[tight].tolist()


def _overlaps(links: list[Link]) -> Iterator[list[tuple[int, float, float]]]:
    """Each place where two carriageways overlap on one level, as the link and its stretch for both."""
    if not links:
        return
    lines = [polyline.even(link.points, step=_QUAD) for link in links]
    corners = []
    for link, line in zip(links, lines, strict=True):
        reach = link.section.toward_kerb(0) + _HALF_VEHICLE
        left, right = polyline.offset(line, reach), polyline.offset(line, -reach)
        corners.append(np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)[..., :2])
    quads = shapely.convex_hull(shapely.linestrings(np.vstack(corners)))
    segments = Segments(lines)
    a, b = shapely.STRtree(quads).query(quads, "intersects")
    height = (segments.start[:, 2] + segments.end[:, 2]) / 2
    keep = (a < b) & ((segments.line[a] != segments.line[b]) | (b - a > 1)) & (np.abs(height[a] - height[b]) < HEADROOM)
    a, b = a[keep], b[keep]
    points, pair = shapely.get_coordinates(shapely.intersection(quads[a], quads[b]), return_index=True)
    if len(pair) == 0:
        return
    pairs, firsts = np.unique(pair, return_index=True)
    stretch = np.array(
        [polyline.length(link.points) / polyline.length(line) for link, line in zip(links, lines, strict=True)]
    )
    sides = []
    for quad in (a, b):
        along = segments.nearest(quad[pair], points)[1] * stretch[segments.line[quad[pair]]]
        starts, ends = np.minimum.reduceat(along, firsts), np.maximum.reduceat(along, firsts)
        sides.append(zip(segments.line[quad[pairs]].tolist(), starts.tolist(), ends.tolist(), strict=True))
    yield from map(list, zip(*sides, strict=True))


def _merged(spans: list[_Span], total: float, groups: Groups) -> list[_Span]:
    """The spans, grown over any gap too short to be a lane."""
    merged: list[_Span] = []
    for start, end, group in sorted(spans):
        start, end = (0.0 if start < MIN_LANE else start), (total if end > total - MIN_LANE else end)
        if merged and start - merged[-1][1] < MIN_LANE:
            groups.join(group, merged[-1][2])
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), group)
        else:
            merged.append((start, end, group))
    return merged
