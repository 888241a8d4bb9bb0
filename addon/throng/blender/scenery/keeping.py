"""Keeping the scenery up with the streets, the traffic's models and the scene's look."""

from functools import cache, partial
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...engine.traffic.settings import SYSTEM
from ..meshes import fill_mesh
from ..sky import HOURS
from ..space import placement_of
from ..systems import populations_of
from .holders import dress, ensure_holder, hold_spots, holder_of, remove_holder
from .lights import LIT, headlights, street_lamps, unit_suffix
from .scatter import SEED, SHARE, parked_mix, scatter, signature, tree_mix

if TYPE_CHECKING:
    from ...engine.roads.memo import Memo
    from ...engine.roads.network import Network
    from ...engine.zones.placing import Placed

LAMPS, TREES, PARKED, HEADLIGHTS, SIGNALS = "street_lamps", "trees", "parked_cars", "headlights", "signal_gantries"
KEYS = (LAMPS, TREES, PARKED, HEADLIGHTS, SIGNALS)


@cache
def _memo() -> "Memo":
    from ...engine.roads.memo import Memo

    return Memo()


def wanted(scene: bpy.types.Scene) -> list[str]:
    look = scene.throng_look
    return [key for key, on in ((LAMPS, look.street_lamps), (TREES, look.trees), (PARKED, look.parked)) if on]


def place_scenery(
    scene: bpy.types.Scene, network: "Network", zones: list["Placed"], guides: frozenset[str], tunnels: frozenset[str]
) -> None:
    from ...engine.scenery import parking, verges
    from ...engine.surface.assemble import guide_signals

    keys, spots = wanted(scene), dict.fromkeys((LAMPS, TREES, PARKED), np.zeros(0))
    with _memo().compiling():
        if rows := {key: row for key, row in ((LAMPS, verges.LAMPS), (TREES, verges.TREES)) if key in keys}:
            beside = verges.Verges(network, zones, guides | tunnels, _memo())
            spots |= {key: beside.spots(row) for key, row in rows.items()}
        if PARKED in keys:
            spots[PARKED] = parking.parking_bays(network, zones, _memo())
    for key, own in spots.items():
        hold_spots(scene, key, own)
    if (gantries := guide_signals(network, guides)).materials:
        fill_mesh(ensure_holder(scene, SIGNALS).data, gantries)
    else:
        remove_holder(scene, SIGNALS)


def clear_scenery(scene: bpy.types.Scene) -> None:
    for key in KEYS:
        remove_holder(scene, key)


def dress_scenery(scene: bpy.types.Scene) -> None:
    """All that does not depend on the streets. It changes nothing that is already right."""
    look = scene.throng_look
    lit, parked = HOURS[look.time].lamps > 0, holder_of(scene, PARKED)
    if obj := holder_of(scene, LAMPS):
        unit = placement_of(obj).unit
        dress(obj, partial(street_lamps, unit), {LIT: lit}, unit_suffix(unit))
    if obj := holder_of(scene, TREES):
        mix = tree_mix()
        dress(obj, partial(scatter, mix, True), {SHARE: _share(look.trees), SEED: look.seed}, signature(mix))
    traffic = next(iter(populations_of(scene, SYSTEM)), None) if lit or parked else None
    if parked:
        mix = parked_mix(scene, traffic)
        dress(parked, partial(scatter, mix, False), {SHARE: _share(look.parked), SEED: look.seed}, signature(mix))
    if lit and traffic:
        unit = placement_of(obj := ensure_holder(scene, HEADLIGHTS)).unit
        dress(obj, partial(headlights, traffic, unit), {}, traffic.name + unit_suffix(unit))
    else:
        remove_holder(scene, HEADLIGHTS)


def _share(percent: float) -> float:
    """As the modifier will store it, so that it compares equal."""
    return float(np.float32(percent / 100))
