"""Everything that the traffic kernels read, worked out before the first tick."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..compute.claim import MAX_SLOTS
from ..compute.device import Device
from ..compute.layout import WORD, quantise
from ..errors import ThrongError
from ..ragged import firsts_of
from ..roads.conflicts import resolve
from ..roads.driveways import lay_driveways
from ..roads.network import Network
from ..roads.sweeps import find_contacts
from ..roads.tracks import Tracks, flatten
from ..tracks import values_at
from ..world import World
from ..zones.bus_stops import all_zones
from ..zones.hooks import with_hooks
from ..zones.placing import Placed, clear_of_zones
from ..zones.zone import TWO_STAGE
from .access import track_classes, usable_driveways
from .aims import aim_table
from .demand import make_demand
from .fleet import make_fleet
from .hook_tables import guard_turns, separate_stages
from .junction_tables import junction_table, turn_table
from .lane_tables import carriageway_table, lane_table
from .layout import DRIVEWAY, SETUP, SPAN
from .placement import check_room, share_out
from .routes import route_width
from .settings import Settings, heroes_of, peak
from .zone_tables import zone_tables

_LONGEST_TRIP = 3600.0  # With demand by flow, there are slots for this many seconds of it, or for full roads.


@dataclass(frozen=True)
class Prepared:
    fixed: dict[str, np.ndarray]  # By the names in layout.FIXED, but for the costs.
    starts: np.ndarray
    slots: int
    network: Network  # With its two-stage boxes.
    tracks: Tracks
    sizes: np.ndarray
    zones: list[Placed]
    starts_off: Callable[[np.ndarray], np.ndarray]  # In place of `starts`, given the lanes to keep off.


def prepare(device: Device, world: World, network: Network, settings: Settings) -> Prepared:
    if not network.lanes:
        raise ThrongError("The roads are too short or overlap too much to hold a vehicle between their junctions.")
    heroes, most = heroes_of(world), int(peak(settings.count))
    if settings.flow is None:
        check_room(most, network, settings.kinds)
    placed_zones = all_zones(network)
    driveways = clear_of_zones(lay_driveways(network), network, placed_zones) if settings.building_share > 0 else []
    network, hooks = with_hooks(network, placed_zones)
    placed_zones = [own for own in placed_zones if own.zone.kind != TWO_STAGE] + [hook.box for hook in hooks]
    fleet = make_fleet(settings.kinds, bool(hooks), heroes)
    tracks = flatten([*network.lanes, *network.turns, *driveways])
    contacts = find_contacts(device, network, tracks, fleet.sizes)
    conflicts = resolve(network, tracks, contacts, fleet.sizes, len(hooks))
    separate_stages(network, hooks, tracks, conflicts)
    classes = track_classes(network, tracks, conflicts, fleet, hooks)
    lanes = lane_table(network, tracks, conflicts, classes, fleet)
    turns, bans = turn_table(network, tracks, conflicts, classes, hooks)
    junctions, approaches = junction_table(network, tracks, world.warm_up)
    guard_turns(network, hooks, contacts, turns, junctions)
    zones = zone_tables(
        network, placed_zones, lanes, np.bincount(turns["entry"], turns["phases"], len(lanes)) > 0, fleet
    )

    usable = usable_driveways(driveways, tracks, contacts, conflicts, classes, fleet)
    driveways = [driveways[index] for index in usable]
    rows = [(len(classes) + i, quantise(way.along), way.outward) for i, way in zip(usable, driveways, strict=True)]
    lanes["driveways"] = np.bincount([driveway.lane for driveway in driveways], minlength=len(lanes))
    lanes["first_driveway"] = firsts_of(lanes["driveways"])
    demand = make_demand(network, lanes, turns, driveways, fleet, settings)

    if settings.flow is None:
        placed, slots = int(values_at(settings.count, np.zeros(1, int))[0]), most
    else:
        arrivals = demand.entries["chance"].astype(float).sum() * _LONGEST_TRIP / settings.tick
        if not arrivals:
            raise ThrongError(
                "No vehicle can enter: demand by flow needs a road with a loose end and a flow above zero."
            )
        placed, slots = 0, int(min(arrivals, lanes["ring"].sum())) + 4 * len(demand.entries)
    slots += len(heroes)  # The last.
    if not 0 <= slots <= MAX_SLOTS:
        raise ThrongError(f"The number of vehicles must be from 0 to {MAX_SLOTS:,}, not {slots:,}.")

    ways = carriageway_table(network, lanes, turns, demand.entries, zones.zones)
    aims = aim_table(network, ways, len(demand.appeal))
    setup = SETUP.one(
        seed=world.seed,
        dt=settings.tick,
        tick_ms=round(settings.tick * 1000),
        headway=settings.headway,
        variety=settings.variety,
        by_flow=settings.flow is not None,
        slots=slots,
        lanes=len(lanes),
        turns=len(turns),
        entries=len(demand.entries),
        destinations=len(demand.appeal),
        kinds=len(fleet.kinds) - len(heroes),
        small_need=fleet.small_need,
        classes=fleet.kinds["access"].max() + 1,
        route_width=route_width(int(aims["destination"].max(initial=len(demand.appeal)))),
    )
    fixed = {
        "setup": setup,
        "tracks": tracks.tracks,
        "points": tracks.points,
        "kinds": fleet.kinds,
        "lanes": lanes,
        "carriageways": ways,
        "aims": aims,
        "turns": turns,
        "bans": bans,
        "junctions": junctions,
        "approaches": approaches,
        "conflicts": conflicts.table,
        "driveways": np.array(rows, DRIVEWAY.dtype),
        "entries": demand.entries,
        "appeal": demand.appeal,
        "zones": zones.zones,
        "cells": zones.cells,
        "spans": SPAN.zeros(0),
        "first_spans": WORD.zeros(0),
    }
    starts = partial(share_out, placed, network, lanes, fleet, world.seed)
    return Prepared(fixed, starts(), slots, network, tracks, fleet.sizes, zones.placed, starts)
