"""What stands beside, over and under the roads."""

from functools import cache, lru_cache

import numpy as np
import shapely

from ..mesh import Mesh
from ..roads import polyline
from ..roads.control import Control
from ..roads.network import Network
from ..roads.section import Section
from ..roads.signal_heads import HEIGHT, LAMP_RADIUS, LAMP_SPACING, gantries
from ..roads.turns import Layout
from ..shape_tree import ShapeTree
from ..shapes import box, disc
from ..streets import PRIORITY, STOP
from .guides import Guides
from .markings import lane_class

_HEAD_DEPTH = 0.24
_PIER_SPACING, _PIER_DEPTH = 22, 16.0
_OFF_KERB = 0.6


def signal_gantries(layout: Layout, control: Control, kerb: int) -> Mesh:
    mesh = Mesh()
    for gantry in gantries(layout, control):
        mesh.extend(_gantry(gantry.entry.link.section, kerb).placed(gantry.heads[0], gantry.ahead))
    return mesh


@lru_cache
def _gantry(section: Section, kerb: int) -> Mesh:
    """About the head over the kerb lane."""
    mesh, pole = Mesh(), kerb * (section.half_width + _OFF_KERB - section.lanes[0][1])
    heads = [kerb * (middle - section.lanes[0][1]) for _, middle in section.lanes]
    box(mesh, (0, pole, 0.4 - HEIGHT / 2), (0.18, 0.18, HEIGHT + 0.9), "Pole")
    box(mesh, (0, (pole + heads[-1]) / 2, 0.76), (0.12, abs(pole - heads[-1]), 0.12), "Pole")
    for y in heads:
        box(mesh, (0, y, 0), (_HEAD_DEPTH, 0.46, 1.36), "Tyre")
        box(mesh, (0, y, 0), (0.04, 0.62, 1.52), "Waiting Area")
        for z in (-LAMP_SPACING, 0, LAMP_SPACING):
            disc(mesh, (0, y, z), LAMP_RADIUS, _HEAD_DEPTH + 0.02, "Glass", 10)
            box(mesh, (-0.07, y, z + LAMP_RADIUS + 0.03), (_HEAD_DEPTH + 0.16, 0.4, 0.02), "Tyre")
    return mesh


def lit_lamp(material: str) -> Mesh:
    """It covers a dark lamp on both faces of a head, so that a camera sees it from either side."""
    mesh = Mesh()
    disc(mesh, (0, 0, 0), LAMP_RADIUS + 0.01, _HEAD_DEPTH + 0.08, material)
    return mesh


def signs(layout: Layout, control: Control, kerb: int) -> Mesh:
    mesh = Mesh()
    for entry, _ in layout.arms if len(layout.arms) > 2 and not control.plan else ():
        if entry.lanes and (name := lane_class(layout, control, entry.lanes[0])) != PRIORITY:
            link = entry.link
            foot = link.points[-1] + link.left[-1] * kerb * (link.section.half_width + _OFF_KERB)
            mesh.extend(_sign(name).placed(foot, link.directions[1]))
    return mesh


@cache
def _sign(name: str) -> Mesh:
    mesh = Mesh()
    box(mesh, (0.04, 0, 1.2), (0.06, 0.06, 2.4), "Pole")
    if name == STOP:
        disc(mesh, (0, 0, 2.4), 0.42, 0.02, "Sign", 8)
        box(mesh, (-0.01, 0, 2.4), (0.02, 0.5, 0.14), "White")
    else:
        disc(mesh, (0, 0, 2.4), 0.52, 0.02, "Sign", 3)
        disc(mesh, (-0.01, 0, 2.4), 0.3, 0.02, "White", 3)
    return mesh


def piers(network: Network, guides: Guides) -> Mesh:
    """Under bridges, wherever no other road passes below."""
    mesh, links = Mesh(), network.links
    tops = [
        link.points[int(run.start) + _PIER_SPACING // 2 : min(int(run.end), len(link.points) - 1) : _PIER_SPACING]
        for link in links
        for run in link.runs
        if run.road.bridge and run.road.id not in guides
    ]
    points = np.vstack([np.zeros((0, 3)), *tops])
    free, tree = np.ones(len(points), bool), ShapeTree([link.box for link in links])
    for index, number in tree.query(shapely.points(points[:, :2]), "dwithin", 2.0).T.tolist():
        below = links[number].points[links[number].points[:, 2] < points[index, 2] - 2]
        if len(below) and polyline.norm(below - points[index]).min() < links[number].section.half_width + 3:
            free[index] = False
    pier = Mesh()
    box(pier, (0, 0, -0.3 - _PIER_DEPTH / 2), (1.4, 1.4, _PIER_DEPTH), "Kerb")
    for point in points[free]:
        mesh.extend(pier.placed(point, np.array([1.0, 0.0])))
    return mesh
