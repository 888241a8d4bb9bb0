"""What a junction's settings do to the roads round it: roundabouts and turn pockets. The user's curves stay whole."""

import math
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from ..errors import ThrongError
from ..streets import DRIVING, MAX_LANES, PAVEMENT, ROUNDABOUT, USUAL_WIDTHS, JunctionRule, Road, Strip, TurnRule
from . import polyline
from .lines import Lines
from .link import Edge, Link, Run, make_links, parts_of
from .memo import Memo
from .movements import STRAIGHT_COSINE
from .section import seen_going
from .split import Split

_RING_LANE, _RING_SPEED, _RING_IMPORTANCE = 4.0, 35 / 3.6, 5
_LEAST_ARM = 2.0  # Outside the ring, and between two arms on it.
_JUNCTION_REACH = 60.0  # From one of a junction's nodes to any other.
_POCKET_ENDS = 28.0  # Of a pocket's road, taken by the junction and by the taper.
_LEAST_APPROACH = 30.0


def remodel(split: Split, rules: tuple[JunctionRule, ...], kerb: int, memo: Memo) -> Split:
    for rule in rules:
        if rule.control == ROUNDABOUT:
            split = _with_ring(split, rule, kerb, memo)
    for rule in rules:
        for turn in rule.turns:
            if turn.pocket and rule.control != ROUNDABOUT:
                split = _with_pocket(split, rule, turn, kerb, memo)
    return split


def _middle(split: Split, rule: JunctionRule) -> np.ndarray | None:
    """None if its roads no longer meet."""
    nodes = {node for node, names in split.names.items() if rule.id in names}
    ends = ((link, end, node) for link, *own in split.edges for end, node in zip((0, -1), own, strict=True))
    return next((link.points[end] for link, end, node in ends if node in nodes), None)


def _last_node(split: Split) -> int:
    return max(max(edge[1:]) for edge in split.edges)


def _with_ring(split: Split, rule: JunctionRule, kerb: int, memo: Memo) -> Split:
    """Every node on the ring has the rule's name."""
    if (middle := _middle(split, rule)) is None:
        return split
    nodes, edges, arms = count(_last_node(split) + 1), [], []
    ends = np.array([link.points[[0, -1]] for link, *_ in split.edges]) - middle
    within = (polyline.norm(ends) < rule.ring_radius) & (np.abs(ends[..., 2]) < 2 + polyline.norm(ends) / 5)
    for (link, start, end), (starts_in, ends_in) in zip(split.edges, within.tolist(), strict=True):
        if not (starts_in or ends_in):
            edges.append(Edge(link, start, end))
        elif cut := memo(_outside, link, starts_in, ends_in, tuple(middle), rule.ring_radius):
            edges.append(edge := Edge(cut[0], next(nodes) if starts_in else start, next(nodes) if ends_in else end))
            arms += [(edge.start, cut[0].points[0], cut[0])] * starts_in
            arms += [(edge.end, cut[0].points[-1], cut[0])] * ends_in
    if len(arms) < 2:
        raise ThrongError("A roundabout is wider than its roads are long.", tuple(middle))
    arms.sort(key=lambda arm: -kerb * math.atan2(*(arm[1] - middle)[1::-1]))
    paved = any(strip.kind == PAVEMENT for *_, link in arms for strip in link.runs[0].road.strips)
    strips = (*[Strip(PAVEMENT, USUAL_WIDTHS[PAVEMENT])] * paved, *[Strip(DRIVING, _RING_LANE)] * rule.ring_lanes)
    ring = Road("Roundabout", rule.id.replace(" ", "o"), (), strips, _RING_SPEED, _RING_IMPORTANCE, roundabout=True)
    for (first, start, _), (last, end, _) in pairwise([*arms, arms[0]]):
        if polyline.norm(end - start) < _LEAST_ARM:
            raise ThrongError("Two roads join a roundabout at one place, so change its radius.", tuple(end))
        edges.append(Edge(memo(_arc, ring, tuple(middle), tuple(start), tuple(end), kerb), first, last))
    used = {node for edge in edges for node in edge[1:]}
    names = {node: own for node, own in split.names.items() if node in used}
    return Split(edges, names | {node: [rule.id] for node, *_ in arms})


def _outside(link: Link, starts_in: bool, ends_in: bool, middle: tuple[float, ...], radius: float) -> list[Link]:
    """What is left of a link when its ends are cut back to a circle, if anything."""
    beyond, step = polyline.norm(link.points - middle) - radius, link.length / (len(link.points) - 1)
    if beyond.max() < _LEAST_ARM:
        return []
    first, last = np.flatnonzero(beyond >= 0)[[0, -1]]
    start = (first - beyond[first] / (beyond[first] - beyond[first - 1])) * step if starts_in else 0.0
    end = (last + beyond[last] / (beyond[last] - beyond[last + 1])) * step if ends_in else link.length
    return parts_of([(link, float(start), float(end))])


def _arc(ring: Road, middle: tuple[float, ...], start: tuple[float, ...], end: tuple[float, ...], kerb: int) -> Link:
    """Found by halving, which needs no sines."""
    offsets = np.array([start, end]) - middle
    radius = polyline.norm(offsets[0])
    for _ in range(7):
        x, y, _z = np.diff(offsets, axis=0).T
        halves = polyline.unit(np.column_stack([y, -x, 0 * x]) * -kerb) * radius
        halves[:, 2] = (offsets[1:, 2] + offsets[:-1, 2]) / 2
        offsets = np.insert(offsets, np.arange(1, len(offsets)), halves, axis=0)
    line = Lines.of([offsets + middle]).even()
    return make_links(line, [(Run(ring, True, 0.0, float(line.lengths[0])),)])[0]


def _with_pocket(split: Split, rule: JunctionRule, turn: TurnRule, kerb: int, memo: Memo) -> Split:
    """A turn that has gone, or that goes straight on, has none."""
    if (middle := _middle(split, rule)) is None:
        return split

    def nearest(heading: str, end: int) -> tuple[Edge, Edge] | None:
        """The edge that has this heading at its start or its end, as it is driven and as it is listed."""
        own = (edge for edge in split.edges if heading[1:] in (edge.link.runs[0].road.id, edge.link.runs[-1].road.id))
        ways = ((way, edge) for edge in own for way in (edge, edge.reversed()) if way.link.runs[end].heading == heading)
        gaps = {pair: polyline.norm(pair[0].link.points[end] - middle) for pair in ways}
        return min((pair for pair, gap in gaps.items() if gap < _JUNCTION_REACH), key=gaps.__getitem__, default=None)

    if not (arriving := nearest(turn.source, -1)) or not (leaving := nearest(turn.target, 0)):
        return split
    (link, start, end), before, after = arriving[0], arriving[0].link.directions[1], leaving[0].link.directions[0]
    if polyline.dot(before, after) > STRAIGHT_COSINE or not 0 < len(link.section.lanes) < MAX_LANES:
        return split
    leftward = bool(polyline.cross(before, after) > 0)
    links = memo(_pocketed, link, turn.pocket, "L" if leftward else "R", leftward == (kerb > 0))
    nodes = [start, *[_last_node(split) + 1] * (len(links) - 1), end]
    edges = [edge for edge in split.edges if edge is not arriving[1]]
    return Split(edges + [Edge(own, *ends) for own, ends in zip(links, pairwise(nodes), strict=True)], split.names)


def _pocketed(link: Link, length: float, arrow: str, at_kerb: bool) -> list[Link]:
    """A link that is too short for a taper is widened all along."""
    start = link.length - length - _POCKET_ENDS
    spans = [(0.0, start), (start, link.length)] if start > _LEAST_APPROACH else [(0.0, link.length)]
    runs = []
    for run in link.runs:
        strips = list(seen_going(run.road.strips, run.forward))
        lanes = [index for index, strip in enumerate(strips) if strip.is_lane and strip.forward]
        lanes = [index for index in lanes if strips[index].kind == DRIVING] or lanes
        strips.insert(lanes[0] if at_kerb else lanes[-1] + 1, Strip(DRIVING, strips[lanes[0]].width, True, arrow))
        runs.append(run._replace(road=replace(run.road, strips=seen_going(tuple(strips), run.forward))))
    return parts_of([*((link, *span) for span in spans[:-1]), (replace(link, runs=tuple(runs)), *spans[-1])])
