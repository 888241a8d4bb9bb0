"""The paint on the roads."""

from itertools import pairwise

import numpy as np
import shapely

from ..mesh import Mesh
from ..roads import polyline
from ..roads.control import MERGE, Control
from ..roads.crossings import CROSSING_MIDDLE, CROSSING_WIDTH
from ..roads.lanes import Carriageway, Lane
from ..roads.link import Link
from ..roads.network import Network
from ..roads.turns import Layout
from ..shape_tree import ShapeTree
from ..streets import CROSSING, MEDIAN, PAVEMENT, PRIORITY, STOP, Marker
from .bands import LINE, ZEBRA_BAR, Profile
from .guides import Guides, is_guide_at
from .paving import pavements

_DASH, _DASH_PERIOD = 3.0, 8.0
_MARKER_REACH = 6.0
_ARROW_SETBACK = 7.0
# Triangles, with X ahead and Y to the left. The right arrow is the left one mirrored.
_STEM = [[(-2, -0.09), (0.4, -0.09), (0.4, 0.09)], [(-2, -0.09), (0.4, 0.09), (-2, 0.09)]]
_AHEAD = [
    [(0.4, -0.09), (1.2, -0.09), (1.2, 0.09)],
    [(0.4, -0.09), (1.2, 0.09), (0.4, 0.09)],
    [(1.2, -0.36), (2.5, 0), (1.2, 0.36)],
]
_LEFT = [
    [(-0.3, 0.09), (0.4, 0.09), (0.75, 0.55)],
    [(-0.3, 0.09), (0.75, 0.55), (0.15, 0.55)],
    [(-0.4, 0.55), (1.2, 0.55), (0.65, 1.05)],
]
_ARROWS = {"S": np.array(_AHEAD), "L": np.array(_LEFT), "R": (np.array(_LEFT) * (1, -1))[:, ::-1]}


def paint(mesh: Mesh, origin: np.ndarray, ahead: np.ndarray, shapes: np.ndarray) -> None:
    """Flat shapes, given with X along `ahead` and Y to its left."""
    left = np.array([-ahead[1], ahead[0], 0])
    mesh.add_polygons(origin + shapes[..., :1] * ahead + shapes[..., 1:] * left, "Paint")


def bars(near: float, far: float, middles: np.ndarray, width: float) -> np.ndarray:
    corners = np.array([(near, -width / 2), (far, -width / 2), (far, width / 2), (near, width / 2)])
    return corners + middles[:, None, None] * (0, 1)


def mark_road(link: Link, kerb: int) -> Mesh:
    mesh, profile, section = Mesh(), Profile(), link.section

    def solid(middle: float) -> None:
        profile.between((middle + LINE / 2, 0, 0), (middle - LINE / 2, 0, 0), "Paint")

    raised = (MEDIAN, PAVEMENT)
    for (before, after), edge in zip(pairwise([None, *section.strips, None]), section.edges, strict=True):
        if before is None or before.kind in raised or after is None or after.kind in raised:
            for strip, inward in ((before, 0.25), (after, -0.25)):
                if strip and strip.is_lane and section.speed_limit > 40 / 3.6:
                    solid(edge + inward)
        elif before.kind != after.kind:
            solid(edge)
        elif before.forward != after.forward and len(section.all_lanes) > 2:
            solid(edge - LINE)
            solid(edge + LINE)
        else:
            _dashed(mesh, link, kerb * edge)
    profile.sweep(mesh, link, kerb)
    return mesh


def _dashed(mesh: Mesh, link: Link, left: float) -> None:
    steps, count = len(link.points) - 1, max(1, round(link.length / _DASH_PERIOD))
    dash = min(steps, round(_DASH * steps / link.length))
    starts = np.maximum((np.arange(count) + 0.5) * steps / count - dash / 2, 0).astype(int)
    corners = starts[:, None] + (0, 0, dash, dash)
    sides = left + np.array([[1], [-1], [-1], [1]]) * LINE / 2
    mesh.add_polygons(link.points[corners] + link.left[corners] * sides, "Paint")


def lane_class(layout: Layout, control: Control, lane: Lane) -> str:
    """What a lane's line and sign should say: priority, unless all its turns stop or give way at the line."""
    own = [
        (name, gap)
        for turn, name, gap in zip(layout.turns, control.classes, control.gaps, strict=True)
        if turn.entry is lane
    ]
    if not own or any(name == PRIORITY or (name != STOP and gap == MERGE) for name, gap in own):
        return PRIORITY
    return own[0][0]


def mark_junction(layout: Layout, control: Control, markers: tuple[Marker, ...], kerb: int, guides: Guides) -> Mesh:
    mesh = Mesh()
    if len(layout.arms) <= 2:
        for link, *_ in layout.space.pieces:
            if link.curvature * (link.section.half_width + 1) < 1:
                mesh.extend(mark_road(link, kerb))
        return mesh
    crossed = zebra_arms(layout, control, markers)
    for entry, _ in layout.arms:
        link, ahead = entry.link, entry.link.directions[1]
        if entry in crossed:
            _zebra(mesh, link.points[-1] + ahead * CROSSING_MIDDLE, ahead, link.section.half_width)
        arrows = [{turn.movement.arrow for turn in layout.turns if turn.entry is lane} for lane in entry.lanes]
        for lane, own in zip(entry.lanes, arrows, strict=True):
            if own and (control.plan or lane_class(layout, control, lane) == STOP):
                paint(mesh, lane.points[-1], ahead, bars(0.02, 0.42, np.zeros(1), lane.width))
            elif lane_class(layout, control, lane) != PRIORITY:
                paint(mesh, lane.points[-1], ahead, bars(0.02, 0.42, np.arange(-1, 2) * lane.width / 3, lane.width / 5))
            if link.runs[-1].road.id in guides:  # The arrows would lie on the user's own street.
                continue
            has_choice = set().union(*arrows) != {"S"} and (lane.arrows or not entry.is_ring)
            if own and has_choice and (len(entry.lanes) > 1 or control.plan):
                at = max(3, len(lane.points) - 1 - round(_ARROW_SETBACK / polyline.STEP))
                shapes = np.vstack([_STEM, *(_ARROWS[arrow] for arrow in sorted(own))])
                paint(mesh, lane.points[at], polyline.unit(lane.points[at + 1] - lane.points[at - 1]), shapes)
    return mesh


def zebra_arms(layout: Layout, control: Control, markers: tuple[Marker, ...]) -> set[Carriageway]:
    """The approaches with a painted crossing: those with a marker, and at signals all with a pavement."""
    entries = [entry for entry, _ in layout.arms]
    places = (marker.position for marker in markers if marker.kind == CROSSING)
    marked = {min(entries, key=lambda entry: polyline.norm(entry.link.points[-1] - place)) for place in places}
    return marked | {entry for entry in entries if control.plan and any(pavements(entry.link.runs[-1]))}


def _zebra(mesh: Mesh, middle: np.ndarray, ahead: np.ndarray, half_width: float) -> None:
    count = max(2, int(half_width / ZEBRA_BAR))
    middles = (np.arange(count) - (count - 1) / 2) * 2 * ZEBRA_BAR
    paint(mesh, middle + (0, 0, 0.004), ahead, bars(-CROSSING_WIDTH / 2, CROSSING_WIDTH / 2, middles, ZEBRA_BAR))


def mark_crossings(network: Network, guides: Guides) -> Mesh:
    mesh = Mesh()
    for link, index in zebras_between_junctions(network):
        if not is_guide_at(link, link.length * index / (len(link.points) - 1), guides):
            _zebra(mesh, link.points[index], link.ahead(index), link.section.half_width)
    return mesh


def zebras_between_junctions(network: Network) -> list[tuple[Link, int]]:
    """For each crossing marker that no junction has taken: the nearest link, and its nearest point."""
    taken, links = {marker for junction in network.junctions for marker in junction.markers}, network.open
    tree, found = ShapeTree([link.box for link in links]), []
    for marker in (marker for marker in network.streets.markers if marker.kind == CROSSING and marker not in taken):
        options = []
        for number in np.sort(tree.query(shapely.Point(marker.position[:2]), "dwithin", _MARKER_REACH)):
            gaps = np.linalg.norm(links[number].points - marker.position, axis=1)
            options.append((gaps.min() - links[number].section.half_width, number, int(gaps.argmin())))
        if options and (best := min(options))[0] < _MARKER_REACH:
            found.append((links[best[1]], best[2]))
    return found
