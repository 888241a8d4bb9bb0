"""Putting the surface together from parts, each remade only when its own road or junction changes."""

from ..mesh import Mesh
from ..roads.memo import Memo
from ..roads.network import Network
from ..zones.bus_stops import all_zones
from .furniture import piers, signal_gantries, signs
from .markings import mark_crossings, mark_junction, mark_road
from .paving import pave_front, pave_junctions, pave_road
from .zones import mark_zone, recesses


def road_surface(network: Network, memo: Memo | None = None) -> Mesh:
    memo = memo or Memo()
    with memo.compiling():
        return _assemble(network, memo)


def _assemble(network: Network, memo: Memo) -> Mesh:
    mesh, kerb, zones = Mesh(), network.kerb, all_zones(network)
    cuts = recesses(network, zones)
    for zone in zones:
        mesh.extend(mark_zone(zone, kerb))
    for link in network.open:
        mesh.extend(memo(pave_road, link, cuts[link], kerb))
        mesh.extend(memo(mark_road, link, kerb))
    for paving in memo.batch(pave_junctions, [junction.layout for junction in network.junctions], kerb):
        mesh.extend(paving)
    for junction in network.junctions:
        mesh.extend(memo(mark_junction, junction.layout, junction.control, junction.markers, kerb))
        mesh.extend(memo(signal_gantries, junction.layout, junction.control, kerb))
        mesh.extend(memo(signs, junction.layout, junction.control, kerb))
    for front in network.fronts:
        mesh.extend(memo(pave_front, front))
    for part in (mark_crossings, piers):
        mesh.extend(part(network))
    return mesh
