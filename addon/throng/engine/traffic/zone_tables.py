"""Zones as the traffic kernels need them, which depends on the sizes of the vehicles that use them."""

import math
from dataclasses import dataclass

import numpy as np

from ..compute.layout import quantise
from ..errors import ThrongError
from ..ragged import firsts_of
from ..roads.conflicts import WAITING_ROOM
from ..roads.crossings import TURNING_CIRCLE
from ..roads.network import Network
from ..streets import AXLE
from ..zones.placing import FEEDER_SIDE, Placed
from ..zones.zone import SCOOTER_BOX, TWO_STAGE
from .fleet import Fleet, group_bits
from .layout import CELL, UNITS, ZONE, need

_SIDEWAYS = 3.5  # The most sideways acceleration in a blend, in m/s².
_SLOPE = 2.6  # A blend is at least this many times as long as its offset, which keeps it under 30 degrees.
_APART = 0.1  # The least room between two cells' vehicles.
_SHARED_PLACES = 256


@dataclass(frozen=True)
class ZoneTables:
    placed: list[Placed]  # Those in the tables.
    zones: np.ndarray
    cells: np.ndarray


def zone_tables(
    network: Network, zones: list[Placed], lanes: np.ndarray, signalled: np.ndarray, fleet: Fleet
) -> ZoneTables:
    """Also fits the lanes to their zones. It leaves out a zone that no vehicle would use, and a box with no signal."""
    kept: list[Placed] = []
    rows, cells = [ZONE.zeros(0)], [CELL.zeros(0)]
    for own in zones:
        number = network.lane_number[own.lane]
        may_come = lanes["classes"][number] >> fleet.kinds["access"] & 1 > 0
        users = may_come & (fleet.kinds["group"] & group_bits(own.zone.users) > 0)
        if not users.any() or (own.is_box and not signalled[number]):
            continue
        try:
            row, own_cells = _compile(own, lanes[number], fleet, users, network.kerb)
            if kept and kept[-1].lane is own.lane and row["reach"] < rows[-1]["exit"]:
                raise own.zone.fault(
                    f'is too near the zone "{kept[-1].zone.name}" for vehicles to leave one and enter the other'
                )
        except ThrongError:
            if own.optional:
                continue
            raise
        row["lane"] = number
        _fit_lane(lanes[number], row[0], own, len(kept))
        kept.append(own)
        rows.append(row)
        cells.append(own_cells)
    table = np.concatenate(rows)
    lanes["first_occupant"] = firsts_of(lanes["ring"])
    table["first_cell"] = firsts_of(table["cells"])
    return ZoneTables(kept, table, np.concatenate(cells))


def _compile(own: Placed, lane: np.void, fleet: Fleet, users: np.ndarray, kerb: int) -> tuple[np.ndarray, np.ndarray]:
    zone, (along, left) = own.zone, own.cells.T
    length, width = (float(fleet.kinds[measure][users].max()) for measure in ("length", "width"))
    widest = float(fleet.sizes["width"][-1])
    _check_spacing(own, length, width, kerb)
    # Where long turning vehicles push the stop line back, a box goes with it.
    shift = min(0.0, float(lane["stop"]) - own.end) if own.is_box else 0.0
    along, start, end = along + shift, own.start + shift, own.end + shift

    def blend(offset: np.ndarray | float) -> np.ndarray:
        reach = np.abs(offset)
        bend = max(zone.speed_cap**2 / _SIDEWAYS, TURNING_CIRCLE * length)  # The least radius.
        return np.maximum(np.maximum(_SLOPE * reach, np.sqrt(6 * reach * bend)), zone.blend)

    feeder = _feeder(own, width, widest, kerb) if zone.kind == SCOOTER_BOX else 0.0
    cells, fanned = CELL.zeros(len(along)), along.min() - length / 2
    sharing = zone.shared * zone.column_spacing
    way_in = np.maximum(blend(np.abs(left) + sharing), blend(left - feeder) if feeder else 0)
    way_out = blend(np.abs(left) + sharing)
    hold = min(start, fanned - way_in.max())
    # It turns out once it is clear of every later cell that lies between it and the lane.
    inside = (
        (left * left[:, None] >= 0) & (np.abs(left) < np.abs(left)[:, None]) & np.tri(len(along), k=-1, dtype=bool).T
    )
    clear = np.where(inside, along + length / 2, -np.inf).max(axis=1)
    out = np.maximum(np.maximum(end - way_out, along.max() + AXLE * length), clear)
    for name, values in (
        ("along", along),
        ("left", left),
        ("heading", own.headings(along)),
        ("in_start", np.minimum(start, fanned - way_in)),
        ("in_length", way_in),
        ("out_start", out),
        ("out_length", way_out),
    ):
        cells[name] = quantise(values)
    cells["column"] = np.unique(left, return_inverse=True)[1]

    feeder_blend = float(blend(feeder))
    feeder = feeder if own.feeder_start + feeder_blend + 3 * length < hold else 0.0
    done = float((out + way_out).max()) + (0.5 + AXLE) * length
    least = lane["clear"] + (fleet.sizes["length"][-1] + WAITING_ROOM if own.is_box else 0)
    if zone.kind != TWO_STAGE and (hold < least or (not own.is_box and done > lane["stop"] - 1)):
        raise zone.fault("is too near a junction for its vehicles to turn in and out")
    row = ZONE.zeros(1)
    row["cells"], row["shared"] = len(cells), zone.shared
    row["users"] = np.bitwise_or.reduce(fleet.kinds["group"][users])
    row["at_line"], row["is_hook"] = own.is_box, zone.kind == TWO_STAGE
    row["off_lane"] = not own.is_box and (np.abs(left).min() - sharing - width / 2 >= widest / 2 + _APART)
    for name, value in (
        ("start", start),
        ("end", end),
        ("hold", hold),
        ("reach", own.feeder_start if feeder else hold),
        ("fanned", fanned),
        ("exit", done),
        ("speed_cap", zone.speed_cap),
        ("dwell", zone.dwell),
        ("width", width + _APART / 2),
        ("spacing", zone.column_spacing),
        ("feeder", feeder),
        ("feeder_blend", feeder_blend),
    ):
        row[name] = quantise(value)
    return row, cells


def _check_spacing(own: Placed, length: float, width: float, kerb: int) -> None:
    gaps = np.abs(own.cells[:, None] - own.cells) + 1e-3
    if np.triu((gaps[..., 0] < length + 2 * _APART) & (gaps[..., 1] < width + _APART), 1).any():
        room = f"{length + 2 * _APART:.3g} m apart along the lane or {width + _APART:.3g} m across it"
        raise own.zone.fault(f"has cells too close together: its vehicles need them {room}")
    middles = [middle for _, middle in own.way.link.section.all_lanes]
    here = own.way.link.section.lanes[own.index][1]
    for side in (1, -1):
        beyond = [side * (middle - here) for middle in middles if side * (middle - here) > 0.1]
        if beyond and (side * kerb * own.cells[:, 1]).max() + width / 2 > min(beyond) - own.lane.width / 2 + 0.01:
            raise own.zone.fault("has cells that reach into the next lane, so narrow it or give that lane its own")


def _feeder(own: Placed, width: float, widest: float, kerb: int) -> float:
    """How far to the left scooters pass the queue, by the kerb or between two lanes. Zero if they can't."""
    side = FEEDER_SIDE if own.index == 0 else min(own.lane.width, own.way.lanes[own.index - 1].width) / 2
    swing = own.way.link.curvature * 15  # Of a bus's overhang.
    return kerb * side if side - width / 2 - widest / 2 >= swing - 0.02 else 0.0


def _fit_lane(lane: np.void, row: np.void, own: Placed, number: int) -> None:
    lane["first_zone"] = lane["first_zone"] if lane["zones"] else number
    lane["zones"] += 1
    lane["zone_users"] |= row["users"]
    places = int(lane["ring"]) + (_SHARED_PLACES if row["shared"] else int(row["cells"]))
    lane["ring"] = 1 << math.ceil(math.log2(places))
    if own.zone.kind == TWO_STAGE:
        lane["hold"] = row["hold"]
        lane["storage"] = row["cells"] * need(2 * float(own.cells[:, 0].min() - row["fanned"]))
    elif own.is_box:
        lane["hold"] = row["hold"]
        lane["storage"] -= round((float(lane["stop"]) - float(row["hold"])) * UNITS)
