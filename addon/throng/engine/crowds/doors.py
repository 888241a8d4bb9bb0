"""Where people can come and go without being seen to: out of view, at doors, and at the map's edge."""

from dataclasses import dataclass, field

import numpy as np
import shapely

from .. import planar
from ..directing.settings import RATE
from ..directing.view import SIDES, planes_of, seen
from ..roads.link import Link
from ..roads.network import Network, compiled
from ..shape_tree import ShapeTree
from ..streets import PAVEMENT, Streets
from ..world import World
from . import faces
from .goals import Goals
from .plan import Bounds, Plan, marked
from .raster import Raster
from .settings import WALKABLE, Settings
from .storeys import spots_at

_EDGE, _DOOR = 0.75, 2.0  # Metres from one that count as at it.
_INLAND = 5.0  # Metres inside the convex hull of the roads and buildings.
# A person is a ball, with room for its shadow and for the way that it goes between two stored frames.
_MIDDLE_HEIGHT, _UNSEEN_BY, _UNSEEN_FOR = 0.9, 1.8, RATE // 2
_SPELL, _MOST_SHOTS, _LOOKS, _PROBES = 2 * RATE, 12, 10, 500
_MOST_HOMES = 8  # Further sources share these.

CLAIMS = 1024
CONSTANTS: dict[str, float | str] = {
    "MIDDLE_HEIGHT": _MIDDLE_HEIGHT,
    "UNSEEN_BY": _UNSEEN_BY,
    "UNSEEN_FOR": _UNSEEN_FOR,
    "SIDES": SIDES,
    "DOOR_CLAIMS": CLAIMS,
}


@dataclass(frozen=True)
class Doors:
    heeds_view: bool = False
    ways_out: list[np.ndarray] = field(default_factory=list)  # The squares to make for, in each shot.
    shots: np.ndarray = field(default_factory=lambda: np.zeros(1, int))  # That of each sample.
    homes: list[np.ndarray] = field(default_factory=list)  # The spots of the sources that are in the open.
    planes: np.ndarray = field(default_factory=lambda: planes_of(()))
    sheltered: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # For each square.


def lay_doors(
    world: World, settings: Settings, plan: Plan, raster: Raster, twins: np.ndarray, spots: np.ndarray, goals: Goals
) -> Doors:
    is_keyed = bool(np.ptp(settings.counts))
    sources = [] if settings.once else [squares for _, squares in goals.sources]
    ends = [squares for squares, leaves in zip(goals.squares, goals.table["leaves"], strict=True) if leaves]
    if not settings.counts.any() and not world.heroes:
        return Doors()
    if not (places := [spots] if is_keyed else sources + ends):
        return Doors()
    shelter, every = _shelter(world, settings, plan.bounds), np.concatenate(places)
    shapely.prepare(shelter)
    heeds_view = not shapely.contains_xy(shelter, raster.middles(every)).all()
    if not (heeds_view and world.view):
        return Doors(heeds_view, [spots[:0]] * is_keyed)

    sheltered = np.zeros(len(raster.squares), bool)
    sheltered[raster.inside(shelter)] = True
    for _ in range(3 * bool(len(twins))):  # Round each ring of twins.
        sheltered[twins["next"][sheltered]] = True
    planes = planes_of(world.view)
    planes = planes[: np.flatnonzero((planes[1:] != planes[:-1]).any(axis=(1, 2))).max(initial=-1) + 2]
    points = np.column_stack([spots_at(plan, raster.middles(spots))[:, :2], raster.squares["z"][spots]]).astype(float)
    points[:, 2] += _MIDDLE_HEIGHT
    shots = _shots(planes, points[:: len(points) // _PROBES + 1])
    hidden = (~_seen_in(planes, np.flatnonzero(shots == shot), points) for shot in range(shots.max() + 1))
    ways_out = [spots[sheltered[spots] | own] for own in hidden]
    open_ = [squares for squares in sources if not sheltered[squares].all()]
    homes = [np.concatenate(open_[first::_MOST_HOMES]) for first in range(min(len(open_), _MOST_HOMES))]
    return Doors(True, ways_out, shots, homes, planes, sheltered)


def _shots(planes: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """A number for each sample. Spells that show much the same ground share one, and so share their ways out."""
    spells = np.arange(len(planes)) // _SPELL
    spells[-1] = spells[-2:][0] + (len(spells) > 1)  # The last sample holds for ever after.
    shown = np.array(
        [_seen_in(planes, own, probes) for own in np.split(np.arange(len(planes)), 1 + np.flatnonzero(np.diff(spells)))]
    )
    shots, unlike = np.zeros(len(shown), int), (shown != shown[-1]).sum(axis=1)
    for shot in range(1, _MOST_SHOTS):
        own = (shown != shown[unlike.argmax()]).sum(axis=1)
        shots[own < unlike], unlike = shot, np.minimum(own, unlike)
    return shots[spells]


def _seen_in(planes: np.ndarray, samples: np.ndarray, points: np.ndarray) -> np.ndarray:
    """By a few looks. It only guides people, who check the view themselves before they come or go."""
    around = np.unique((samples + np.array([[-_UNSEEN_FOR], [0], [_UNSEEN_FOR + 1]])).clip(0, len(planes) - 1))
    looks = np.unique(around[np.arange(_LOOKS + 1) * (len(around) - 1) // _LOOKS])
    return np.asarray(seen(planes[looks].ravel().tolist(), points, _UNSEEN_BY + 0.5).any(axis=0))


def _shelter(world: World, settings: Settings, bounds: Bounds) -> shapely.Polygon:
    """All that is at a door or at the map's edge."""
    edges = [shapely.boundary(bounds.area)] * settings.pavements
    doors = []
    if bounds.side:
        network = compiled(world.streets)
        edges += _loose_ends(network)
        doors = [planar.buffer(shapely.Point(front.path[-1, :2]), _DOOR, quad_segs=4) for front in network.fronts]
    near = [own for own in planar.buffer(edges, _EDGE, quad_segs=8) if bounds.area.intersects(own)]
    at_the_edge = planar.union_all([*near, _rim(settings, bounds)]) - _inland(world.streets)
    return planar.union_all([at_the_edge, *filter(bounds.area.intersects, doors)])


def _inland(streets: Streets) -> shapely.Polygon:
    """Where the town goes on, so that the end of the people's ground is not the map's edge."""
    lines = (*(road.points for road in streets.roads), *(building.footprint for building in streets.buildings))
    points = np.reshape([point[:2] for line in lines for point in line], (-1, 2))
    return planar.buffer(shapely.multipoints(points).convex_hull, -_INLAND) if len(points) else shapely.Polygon()


def _loose_ends(network: Network) -> list[shapely.LineString]:
    """A line across each road that ends at the map's edge."""
    layouts = [junction.layout for junction in network.junctions]
    inland = {arm[0].link for layout in layouts if not layout.is_edge for arm in layout.arms}
    ends = [way for link in network.open for way in (link, link.reversed) if way not in inland]
    return [
        shapely.LineString(
            (way.points[-1] + np.outer((-1, 1), way.left[-1]) * (way.section.half_width + _pavement(way)))[:, :2]
        )
        for way in ends
    ]


def _pavement(link: Link) -> float:
    return max(sum(strip.width for strip in link.runs[-1].road.strips if strip.kind == PAVEMENT), _EDGE)


def _rim(settings: Settings, bounds: Bounds) -> shapely.Polygon:
    """Along the outside of the user's own ground, where no street goes on from it."""
    own = marked(settings, WALKABLE)[..., :2]
    if not len(own) or bounds.ground.is_empty:
        return shapely.Polygon()
    filled = planar.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(bounds.ground))))
    box = planar.buffer(shapely.box(*own.min(axis=(0, 1)), *own.max(axis=(0, 1))), 0.1)
    rim = planar.buffer(filled.boundary & box, _EDGE, quad_segs=2)
    if bounds.side:
        street = np.concatenate([bounds.side.pavements, bounds.side.exposed])
        rim -= faces.joined(street[ShapeTree(faces.shapes(street)).query(rim, "dwithin", _EDGE)], _EDGE)
    return rim
