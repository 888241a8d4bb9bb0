"""Trimming links back from junction space.

Junction space is wherever vehicles could touch although they keep to their lanes: where links meet, overlap or bend
too tightly. Places too close together for a vehicle to wait between them are one junction.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import shapely

from ..shape_tree import ShapeTree
from ..streets import PAVEMENT, JunctionRule
from ..zones.zone import TWO_STAGE
from . import polyline
from .groups import Groups
from .lines import Lines
from .link import Edge, Link, middle_of, parts_of
from .memo import Memo
from .polyline import band
from .section import Section
from .segments import Segments
from .split import Split

HEADROOM = 4.0  # Roads further apart than this in height never touch.
MIN_LANE = 10.0
HALF_VEHICLE = 1.15
KERB_ROOM = JunctionRule.corner  # Added around each contested place, for vehicles to turn in.
HOOK_START = 6.0  # From a lane's end to a two-stage box in front of it: past the crossing, and room to turn in.
_HOOK_CLEARANCE = 2.2  # From the box to the road that crosses.
_CORNER, _ROOMY = 2.5, 30.0
_QUAD = 4.0
_RING_LANE, _MOST_GIVEN_UP = MIN_LANE + 0.1, 2.7  # The second is of KERB_ROOM.

_Span = tuple[float, float, int]  # From and to along a link, and a member of the junction's group.
_Overlap = tuple[float, float, float, float]  # From and to along one link, and along the other.


@dataclass(frozen=True)
class Space:
    """One junction's ground. Its nodes are numbered from zero, so it is equal between compiles if it is unchanged."""

    pieces: tuple[Edge, ...]
    mouths: tuple[tuple[int, Link], ...]  # Where open road meets it, and that road, pointing in.
    corner: float  # The radius of its kerbs.


@dataclass(frozen=True)
class Trimmed:
    open: list[Link]
    spaces: list[Space]
    names: list[list[str]]  # Of the meetings in each space.


def trim(split: Split, corners: dict[str, float], memo: Memo) -> Trimmed:
    """`corners` has the radii that are not the usual one, by the name of a meeting."""
    edges = split.edges
    next_node = 1 + max((max(edge.start, edge.end) for edge in edges), default=0)
    groups = Groups(next_node)
    spans = _node_spans(edges)
    for index, edge in enumerate(edges):
        spans[index] += [(start, end, groups.add()) for start, end in memo(_tight_bends, edge.link)]
    for a, b, (a_start, a_end, b_start, b_end) in memo.pairs(_overlaps, [edge.link for edge in edges]):
        group = groups.add()
        spans[a].append((a_start - KERB_ROOM, a_end + KERB_ROOM, group))
        spans[b].append((b_start - KERB_ROOM, b_end + KERB_ROOM, group))

    named = split.names.items() if corners else ()
    radii = {node: corners[name] for node, names in named for name in names if name in corners}
    if radii:
        _make_room(edges, spans, groups, radii)

    parts, joints = [], []
    for index, (link, node, last_node) in enumerate(edges):
        done, total = 0.0, link.length
        if all(run.road.roundabout for run in link.runs):
            spans[index] = _with_room_for_a_lane(spans[index], total)
        merged = _merged(spans[index], total, groups)
        if any(run.road.zones for run in link.runs):
            merged = _merged(merged + _room_for_hooks(link, merged), total, groups)
        if any(strip.kind == PAVEMENT for strip in link.runs[0].road.strips):
            merged = _with_corners(merged, total)
        for start, end, group in [*merged, (total, total, -1)]:
            for until, owner in ((start, -1), (end, group)):
                if until > done:
                    last, next_node = (last_node, next_node) if until == total else (next_node, next_node + 1)
                    parts.append((link, done, until))
                    joints.append((node, last, owner))
                    done, node = until, last

    open_pieces, by_group = list[Edge](), defaultdict[int, list[Edge]](list)
    for link, (node, last, owner) in zip(memo.batch(parts_of, parts), joints, strict=True):
        (open_pieces if owner < 0 else by_group[groups.find(owner)]).append(Edge(link, node, last))
    inward = {edge.end: edge.link for piece in open_pieces for edge in (piece, piece.reversed())}
    spaces, names = [], []
    for pieces in by_group.values():
        number = {node: i for i, node in enumerate(dict.fromkeys(node for piece in pieces for node in piece[1:]))}
        mouths = tuple((local, inward[node]) for node, local in number.items() if node in inward)
        corner = max((radii[node] for node in number if node in radii), default=KERB_ROOM)
        spaces.append(Space(tuple(Edge(link, number[a], number[b]) for link, a, b in pieces), mouths, corner))
        names.append(sorted(name for node in number for name in split.names.get(node, ())))
    return Trimmed([piece.link for piece in open_pieces], spaces, names)


def _node_spans(edges: list[Edge]) -> dict[int, list[_Span]]:
    arms = defaultdict(list)
    for index, (link, start, end) in enumerate(edges):
        arms[start].append((index, 0.0, link.section))
        arms[end].append((index, link.length, link.section))
    spans = defaultdict(list)
    for node, meeting in arms.items():
        if len(meeting) > 1:
            reach = KERB_ROOM + (_taper(meeting[0][2], meeting[1][2]) if len(meeting) == 2 else 0)
            for index, at, _ in meeting:
                spans[index].append((at - reach, at + reach, node))
    return spans


def _make_room(edges: list[Edge], spans: dict[int, list[_Span]], groups: Groups, radii: dict[int, float]) -> None:
    """Lengthens the spans of the junctions that have these nodes, for wider corners."""
    for index, edge in enumerate(edges):
        spans[index] = _merged(spans[index], edge.link.length, groups)
    more = {groups.find(node): max(radius - KERB_ROOM, 0.0) for node, radius in radii.items()}
    for own in spans.values():
        own[:] = [(start - (by := more.get(groups.find(group), 0.0)), end + by, group) for start, end, group in own]


def _with_room_for_a_lane(spans: list[_Span], total: float) -> list[_Span]:
    """Two arms of a roundabout give up some turning room to stay two junctions, which pass far more than one."""
    start = max((last for first, last, _ in spans if first <= 0), default=0.0)
    end = min((first for first, last, _ in spans if last >= total), default=total)
    by = (_RING_LANE - (end - start)) / 2
    if not 0 < by <= _MOST_GIVEN_UP:
        return spans
    return [
        (max(first, end + by) if first >= end else first, min(last, start - by) if last <= start else last, group)
        for first, last, group in spans
    ]


def _with_corners(spans: list[_Span], total: float) -> list[_Span]:
    """Where lanes have length to spare, they stop further back, so that people have a corner between two crossings."""
    edges = [0.0, *(at for span in spans for at in span[:2]), total]
    spare = [_CORNER * (end - start > _ROOMY) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [(start - spare[i], end + spare[i + 1], group) for i, (start, end, group) in enumerate(spans)]


def _room_for_hooks(link: Link, spans: list[_Span]) -> list[_Span]:
    """A two-stage box lies between an approach's crossing and the road ahead, so that junction reaches further back."""
    more = []
    for road, forward, start, end in link.runs:
        for zone in (zone for zone in road.zones if zone.kind == TWO_STAGE):
            gaps = polyline.norm(link.points - middle_of(zone, road))
            at = gaps.argmin() * link.length / (len(gaps) - 1)
            corner = _CORNER * (road.strips[0].kind == PAVEMENT)
            room = HOOK_START + zone.end - zone.start + _HOOK_CLEARANCE - KERB_ROOM - corner
            if gaps.min() > 2 or not start <= at <= end:
                continue
            if zone.forward == forward:
                more += [(first - room, first, group) for first, last, group in spans if last >= at and first > 0][:1]
            else:
                more += [
                    (last, last + room, group) for first, last, group in spans if first <= at and last < link.length
                ][-1:]
    return more


def _taper(a: Section, b: Section) -> float:
    """Room for lanes to move across where one cross-section becomes another, at about the speed limit."""
    return min(40.0, abs(a.reach - b.reach) * min(a.speed_limit, b.speed_limit) / 2)


def _tight_bends(link: Link) -> list[tuple[float, float]]:
    """Where the inner lane is too tight to drive, or a van would swing into the next lane."""
    lanes = link.section.all_lanes
    least = 5.0 if len(lanes) == 1 else max(5.0, 2.6 / (min(strip.width for strip, _ in lanes) / 2 - 1.05))
    if link.curvature * (least + link.section.reach) <= 1:
        return []
    line = Lines.of([link.points])
    tight = line.along[line.curvature * (least + link.section.reach) > 1]
    bends = np.split(tight, np.flatnonzero(np.diff(tight) > KERB_ROOM) + 1)
    return [(float(bend[0]) - KERB_ROOM, float(bend[-1]) + KERB_ROOM) for bend in bends if len(bend)]


def _overlaps(links: list[Link]) -> list[tuple[int, int, _Overlap]]:
    """Each place where vehicles on two links could touch."""
    lines = Lines.of([link.points for link in links]).even(_QUAD)
    segments = Segments(lines)
    across = lines.left * lines.each([link.section.reach + HALF_VEHICLE for link in links])[:, None]
    left, right, here = (lines.points + across)[:, :2], (lines.points - across)[:, :2], segments.index
    quads = shapely.convex_hull(shapely.linestrings(band(left, right, here)))
    a, b = ShapeTree(quads).query(quads)
    height = (segments.start[:, 2] + segments.end[:, 2]) / 2
    keep = (a < b) & ((segments.line[a] != segments.line[b]) | (b - a > 1)) & (np.abs(height[a] - height[b]) < HEADROOM)
    a, b = a[keep], b[keep]
    keep = shapely.intersects(quads[a], quads[b])
    a, b = a[keep], b[keep]
    points, pair = shapely.get_coordinates(shapely.intersection(quads[a], quads[b]), return_index=True)
    if len(pair) == 0:
        return []
    pairs, firsts = np.unique(pair, return_index=True)
    stretch = np.array([link.length for link in links]) / lines.lengths
    columns = [segments.line[a[pairs]], segments.line[b[pairs]]]
    for quad in (a, b):
        along = segments.nearest(quad[pair], points)[1] * stretch[segments.line[quad[pair]]]
        columns += [np.minimum.reduceat(along, firsts), np.maximum.reduceat(along, firsts)]

    found: list[tuple[int, int, _Overlap]] = []
    for first, second, *span in sorted(zip(*(column.tolist() for column in columns), strict=True)):
        last = found[-1][2] if found and found[-1][:2] == (first, second) else None
        if last and span[0] <= last[1] + _QUAD and span[2] <= last[3] + _QUAD and span[3] >= last[2] - _QUAD:
            found.pop()
            span = [last[0], max(last[1], span[1]), min(last[2], span[2]), max(last[3], span[3])]
        found.append((first, second, tuple(span)))
    return found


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
