"""Carriageways, pavements and front paths."""

import numpy as np
import shapely

from .. import planar
from ..mesh import Mesh
from ..roads import polyline
from ..roads.fronts import Front
from ..roads.link import Link, Run
from ..roads.outline import outlines
from ..roads.relief import Relief
from ..roads.section import between_pavements, seen_going
from ..roads.turns import Layout, coarse_shapes
from ..streets import BUS, CYCLE, MEDIAN, PAVEMENT
from .bands import SKIRT, Profile
from .slabs import add_slabs
from .zones import KERB, Recess, recess_depths

SINK = 0.015  # Asphalt lies this far under the road's own height, which leaves room for paint.
_SLIVER = 0.15  # Pavement less than twice as wide is left out.
_UNDER = 0.002  # A junction lies this far under its roads, since faces at one height would render black.
_PARAPET = 0.9
_KERBSTONE, _PROUD = 0.2, 0.004  # Kerbstones lie on the pavement, so that people have all of it to walk on.
_MATERIALS = {BUS: "Bus Lane", CYCLE: "Cycle Lane", MEDIAN: "Ground", PAVEMENT: "Pavement"}
_FRONT_WIDTH = 2.8


def pavements(run: Run) -> tuple[float, float]:
    """Their widths at this direction's kerb and at the other."""
    strips = seen_going(run.road.strips, run.forward)
    inner = between_pavements(strips)
    return sum(strip.width for strip in strips[: inner.start]), sum(strip.width for strip in strips[inner.stop :])


def pave_road(link: Link, recesses: tuple[Recess, ...], kerb: int) -> Mesh:
    mesh, profile, section, half = Mesh(), Profile(), link.section, link.section.half_width
    for strip, outer, inner in zip(section.strips, section.edges, section.edges[1:], strict=False):
        if strip.kind in (MEDIAN, PAVEMENT):
            profile.raised(outer, inner, KERB, _MATERIALS[strip.kind])
        else:
            profile.between((outer, -SINK, 0), (inner, -SINK, 0), _MATERIALS.get(strip.kind, "Asphalt"))
    depths = recess_depths(link, recesses) if recesses else None
    for side in {recess.side for recess in recesses}:
        first, second = [(side * half, -SINK, side), (side * half, -SINK, 0)][::side]
        profile.between(first, second, "Asphalt")
    profile.sweep(mesh, link, kerb, depths=depths)
    for run in link.runs:
        profile = Profile()
        for side, width in zip((1, -1), pavements(run), strict=True):
            edges = sorted((side * half, side * (half + width)), reverse=True)
            if width:
                profile.raised(edges[0], edges[1], KERB, "Pavement", side)
                stones = sorted((side * half, side * (half + min(width, _KERBSTONE))), reverse=True)
                profile.between((stones[0], KERB + _PROUD, side), (stones[1], KERB + _PROUD, side), "Kerb")
            else:
                first, second = [(side * half, -SKIRT, side), (side * half, -SINK, side)][::side]
                profile.between(first, second, "Asphalt")
            if run.road.bridge:
                outer = side * (half + width + 0.15)
                profile.raised(outer + 0.15, outer - 0.15, _PARAPET, "Kerb", side)
        profile.sweep(mesh, link, kerb, run.start, run.end, depths)
    return mesh


def pave_junctions(layouts: list[Layout], kerb: int) -> list[Mesh]:
    meshes, (paved, walked) = [Mesh() for _ in layouts], junction_grounds(layouts, kerb)
    reliefs = list(map(Relief, layouts))
    stones = shapely.intersection(walked, planar.buffer(paved, _KERBSTONE, quad_segs=1))
    for shapes, height, top, side in (
        (paved, -SINK - _UNDER, "Asphalt", "Asphalt"),
        (walked, KERB - _UNDER, "Pavement", "Kerb"),
        (planar.buffer(stones, 0), KERB + _UNDER, "Kerb", ""),
    ):
        add_slabs(meshes, shapely.simplify(shapes, 0.01, preserve_topology=False), reliefs, height, top, side)
    return meshes


def junction_grounds(layouts: list[Layout], kerb: int) -> tuple[np.ndarray, np.ndarray]:
    """Each junction's carriageway, and its pavements."""
    paved = _widened(layouts)
    widths = [
        [pavements(max(link.runs, key=lambda run: run.end - run.start))[::kerb] for link, *_ in layout.space.pieces]
        for layout in layouts
    ]
    walked = np.full(len(layouts), shapely.Polygon())
    if some := [index for index, own in enumerate(widths) if any(map(any, own))]:
        margins = np.array([both for index in some for both in widths[index]])
        full = outlines([layouts[index].space for index in some], margins, 0.5)
        shrunk = planar.buffer(shapely.difference(full, paved[some]), -_SLIVER, join_style="mitre")
        walked[some] = planar.buffer(shrunk, _SLIVER, join_style="mitre")
    return paved, walked


def _widened(layouts: list[Layout]) -> np.ndarray:
    """The carriageway widens under any turn that comes close to the kerb."""
    paved = np.array([layout.outline for layout in layouts])
    turns = [turn for layout in layouts for turn in layout.turns]
    owners = np.repeat(np.arange(len(layouts)), [len(layout.turns) for layout in layouts])
    astray = np.flatnonzero([turn.near_kerb for turn in turns])
    tracks = planar.buffer(coarse_shapes([turns[index] for index in astray]), 1.4, quad_segs=2, cap_style="flat")
    for owner in np.unique(owners[astray]):
        paved[owner] = planar.union_all([paved[owner], *tracks[owners[astray] == owner]])
    return paved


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
        depth = 0.03 + (front.along * 0.618 + reach * 0.414) % 1 * 0.05
        line = np.array([start + ahead * edge, wall + ahead * 0.5]) - (0, 0, depth)
        mesh.add_strip(line + across, line - across, "Path")
    return mesh
