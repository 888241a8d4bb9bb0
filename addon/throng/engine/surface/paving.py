"""Carriageways, pavements and front paths. They lie side by side and never on top of each other."""

import numpy as np
import shapely

from ..mesh import Mesh
from ..roads import polyline
from ..roads.fronts import Front
from ..roads.link import Link, Run, part_of
from ..roads.outline import ribbon, rounded
from ..roads.section import between_pavements, seen_going
from ..roads.trim import KERB_ROOM
from ..roads.turns import Layout
from ..streets import BUS, CYCLE, MEDIAN, PAVEMENT

KERB = 0.12
SINK = 0.015  # Asphalt lies this far under the road's own height, which leaves room for paint.
_SKIRT = 0.7  # How far the sides reach down, to meet the ground or show a bridge's thickness.
_WHEEL_ROOM = 0.9
_PARAPET = 0.9
_MATERIALS = {BUS: "Bus Lane", CYCLE: "Cycle Lane", MEDIAN: "Ground", PAVEMENT: "Pavement"}
_FRONT_WIDTH = 2.8


def pavements(run: Run) -> tuple[float, float]:
    """Their widths at this direction's kerb and at the other."""
    strips = seen_going(run.road.strips, run.forward)
    inner = between_pavements(strips)
    return sum(strip.width for strip in strips[: inner.start]), sum(strip.width for strip in strips[inner.stop :])


class Band:
    """Draws along a line, at distances toward the kerb."""

    def __init__(self, mesh: Mesh, link: Link, kerb: int) -> None:
        self._mesh, self._kerb, self._points, self._across = mesh, kerb, link.sparse[0], link.sparse[1] * kerb

    def between(self, a: tuple[float, float], b: tuple[float, float], material: str) -> None:
        """From one (distance, height) to another. It faces up if `a` is nearer the kerb."""
        sides = [self._points + self._across * distance + (0, 0, height) for distance, height in (a, b)]
        left, right = sides[:: self._kerb]
        self._mesh.add_strip(left, right, material)

    def raised(self, outer: float, inner: float, height: float, material: str, foot: float = -_SKIRT) -> None:
        self.between((outer, foot), (outer, height), "Kerb")
        self.between((outer, height), (inner, height), material)
        self.between((inner, height), (inner, foot), "Kerb")


def pave_road(link: Link, kerb: int) -> Mesh:
    mesh, section = Mesh(), link.section
    band, half = Band(mesh, link, kerb), section.half_width
    for strip, outer, inner in zip(section.strips, section.edges, section.edges[1:], strict=False):
        if strip.kind in (MEDIAN, PAVEMENT):
            band.raised(outer, inner, KERB, _MATERIALS[strip.kind])
        else:
            band.between((outer, -SINK), (inner, -SINK), _MATERIALS.get(strip.kind, "Asphalt"))
    for run in link.runs:
        own = Band(mesh, part_of(link, run.start, run.end), kerb) if len(link.runs) > 1 else band
        for side, width in zip((1, -1), pavements(run), strict=True):
            edges = sorted((side * half, side * (half + width)), reverse=True)
            if width:
                own.raised(edges[0], edges[1], KERB, "Pavement")
            else:
                first, second = [(side * half, -_SKIRT), (side * half, -SINK)][::side]
                own.between(first, second, "Asphalt")
            if run.road.bridge:
                outer = side * (half + width + 0.15)
                own.raised(outer + 0.15, outer - 0.15, _PARAPET, "Kerb")
    return mesh


def pave_junction(layout: Layout, kerb: int) -> Mesh:
    paved, links = layout.outline, [piece.link for piece in layout.space.pieces]
    # The carriageway widens under any turn that comes close to the kerb.
    clear = shapely.buffer(paved, -_WHEEL_ROOM, quad_segs=1)
    astray = [not shapely.contains_xy(clear, turn.points[2:-2, :2]).all() for turn in layout.turns]
    if any(astray):
        paved = shapely.union_all([paved, *shapely.buffer(layout.lines[astray], 1.4, quad_segs=2, cap_style="flat")])
    widths = [pavements(max(link.runs, key=lambda run: run.end - run.start))[::kerb] for link in links]
    walked = shapely.Polygon()
    if any(map(any, widths)):
        full = (
            ribbon(link, *(link.section.half_width + side for side in own))
            for link, own in zip(links, widths, strict=True)
        )
        walked = rounded(full, KERB_ROOM - 2).difference(paved)
        walked = walked.buffer(-0.15, join_style="mitre").buffer(0.15, join_style="mitre")

    mesh, spine = Mesh(), np.vstack([link.points for link in links])
    for shape, height, top, side in ((paved, -SINK, "Asphalt", "Asphalt"), (walked, KERB, "Pavement", "Kerb")):
        _slab(mesh, shape.simplify(0.01), spine, height, top, side)
    return mesh


def _slab(mesh: Mesh, shape: shapely.Polygon, spine: np.ndarray, height: float, top: str, side: str) -> None:
    if shape.is_empty:
        return
    level = np.ptp(spine[:, 2]) < 1e-3
    shape = shapely.orient_polygons(shape if level else shape.segmentize(2.0))

    def lifted(flat: np.ndarray) -> np.ndarray:
        """Each point at the height of the nearest part of the spine."""
        nearest = 0 if level else polyline.norm(flat[..., None, :] - spine[:, :2]).argmin(axis=-1)
        return np.concatenate([flat, np.broadcast_to(spine[nearest, 2] + height, flat.shape[:-1])[..., None]], axis=-1)

    triangles = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(shape)))
    mesh.add_polygons(lifted(shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]), top)
    for ring in shapely.get_rings(shapely.get_parts(shape)):
        edge = lifted(shapely.get_coordinates(ring))
        mesh.add_strip(edge, edge - (0, 0, height + _SKIRT), side)


def pave_front(front: Front) -> Mesh:
    """From the outer edge of the road to the wall."""
    mesh, link, (start, wall) = Mesh(), front.carriageway.link, front.path
    run = next((run for run in link.runs if run.end >= front.along), link.runs[-1])
    ahead = polyline.unit((wall - start) * (1, 1, 0))
    here = link.points[polyline.norm(link.points - start).argmin()]
    on_kerb_side = polyline.dot(ahead, start - here) >= 0 if link.section.lanes[0][1] > 0.1 else True
    edge = link.section.half_width + pavements(run)[0 if on_kerb_side else 1] - polyline.dot(ahead, start - here)
    reach = polyline.norm(wall - start)
    if edge < reach and abs(wall[2] - start[2]) < 1 + 0.6 * (reach - edge):
        across = np.array([-ahead[1], ahead[0], 0]) * _FRONT_WIDTH / 2
        # Each at its own depth, since overlapping faces at one height would render black.
        line = np.array([start + ahead * edge, wall + ahead * 0.5]) - (
            0,
            0,
            0.03 + (front.along * 0.618 + reach * 0.414) % 1 * 0.05,
        )
        mesh.add_strip(line + across, line - across, "Path")
    return mesh
