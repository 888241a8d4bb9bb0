"""The road surface: asphalt, and a verge beside it."""

import numpy as np
import shapely

from ..mesh import Mesh
from . import polyline
from .links import Link
from .markings import mark_road, mark_stop_lines
from .network import Network
from .outline import ribbon
from .turns import Turn

SHOULDER = 0.3
VERGE = 1.8
GROUND = -0.12  # The height of flat ground that lies under everything here.
_ASPHALT_DEPTH, _VERGE_DEPTH = 0.01, 0.05
_STAGGER = 0.001  # Overlapping faces at one height would render black.


def road_surface(network: Network) -> Mesh:
    mesh = Mesh()
    for index, piece in enumerate(network.open):
        _pave_road(mesh, piece, _STAGGER * (index % 8))
        mark_road(mesh, piece, network.kerb)
    turns: list[list[Turn]] = [[] for _ in network.junctions]
    for turn in network.turns:
        turns[turn.junction].append(turn)
    for index, junction in enumerate(network.junctions):
        _pave_junction(mesh, junction.pieces, network.outlines[index], turns[index], _STAGGER * (8 + index % 8))
    mark_stop_lines(mesh, network)
    return mesh


def _pave_road(mesh: Mesh, piece: Link, stagger: float) -> None:
    keep = polyline.essential(piece.points)
    for material, margin, depth in (("Asphalt", SHOULDER, _ASPHALT_DEPTH), ("Verge", VERGE, _VERGE_DEPTH)):
        reach, lowered = piece.section.half_width + margin, piece.points - (0, 0, depth + stagger)
        mesh.add_strip(polyline.offset(lowered, reach)[keep], polyline.offset(lowered, -reach)[keep], material)


def _pave_junction(mesh: Mesh, pieces: list[Link], outline: shapely.Polygon, turns: list[Turn], stagger: float) -> None:
    inside = outline.buffer(-0.9, quad_segs=2)
    astray = [ribbon(t.points, 1.3) for t in turns if not shapely.contains_xy(inside, t.points[2:-2, :2]).all()]
    paved = shapely.union_all([outline, *astray])
    spine = np.vstack([piece.points for piece in pieces])
    for material, margin, depth in (("Asphalt", SHOULDER, _ASPHALT_DEPTH), ("Verge", VERGE, _VERGE_DEPTH)):
        shape = paved.buffer(margin, quad_segs=3, join_style="mitre", mitre_limit=1.5).simplify(0.02)
        mesh.add_polygons(_triangles(shape, spine) - (0, 0, depth + stagger), material)


def _triangles(shape: shapely.Polygon, spine: np.ndarray) -> np.ndarray:
    """The shape as triangles that face up, each corner at the height of the nearest part of the spine."""
    level = np.ptp(spine[:, 2]) < 1e-3
    parts = shapely.get_parts(shapely.constrained_delaunay_triangles(shape if level else shape.segmentize(2.0)))
    flat = shapely.get_coordinates(parts).reshape(-1, 4, 2)[:, :3]
    flat = np.where(
        (polyline.cross(flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]) < 0)[:, None, None], flat[:, ::-1], flat
    )
    nearest = 0 if level else polyline.norm(flat[:, :, None] - spine[:, :2]).argmin(axis=2)
    return np.dstack([flat, np.broadcast_to(spine[nearest, 2], flat.shape[:2])])
