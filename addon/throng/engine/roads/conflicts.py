"""From contacts to rules that keep vehicles apart.

Two turns of one junction take it in turn: their contact becomes a conflict. A turn that brushes the end of a lane
moves that lane's stop line back. Any other contact closes a track to the size of vehicle that does not fit.
"""

from dataclasses import dataclass

import numpy as np

from ..compute.layout import Struct, quantise
from ..ragged import firsts_of, ranks
from .network import Network
from .sweeps import LARGE, LEAST_LEAD_IN, SMALL, SPACING, Contacts
from .tracks import Tracks

WAITING_ROOM = 1.5  # A lane must be this much longer than a vehicle to hold it.
NO_CONFLICT = -1e9

# How a later vehicle gives way to an earlier one, in distances along their own turns. Until the earlier one's tail
# is past `clear`, the later one's nose stays short of `enter`, or of that tail plus `shift`, whichever is further.
# This one form covers crossing, merging, parting and following.
CONFLICT = Struct("Conflict", enter="float", shift="float", clear="float")


@dataclass(frozen=True)
class Conflicts:
    allowed: np.ndarray  # [lane or turn, size]
    clear: np.ndarray  # For each lane: from here on it is clear of the junction behind,
    stop: np.ndarray  # and up to here, of the junction ahead.
    table: np.ndarray  # [row of the later turn + column of the earlier, later size, earlier size]
    rows: np.ndarray  # For each turn.
    columns: np.ndarray


def resolve(network: Network, tracks: Tracks, found: Contacts, sizes: np.ndarray, boxes: int) -> Conflicts:
    """The last lanes are two-stage `boxes`, which have rules of their own."""
    lanes = len(network.lanes)
    lengths = tracks.tracks["length"][: lanes + len(network.turns)].astype(float)
    found = found.where(
        (found.b < len(lengths)) & ~np.isin([found.a, found.b], range(lanes - boxes, lanes)).any(axis=0)
    )
    junction, entry, exit_ = network.turn_ends
    owner = np.concatenate([np.full(lanes, -1), junction])
    ahead, behind = np.full(len(lengths), -2), np.full(len(lengths), -2)
    ahead[entry], behind[exit_] = junction, junction

    # How far each contact between a lane (a) and a turn (b) reaches into the lane, from its nearer end.
    a, b, contacts = found.a, found.b, found.contacts
    spare = np.minimum((lengths[a] - sizes["length"][SMALL] - WAITING_ROOM) / 2, LEAST_LEAD_IN)[:, None, None]
    from_end, from_start = lengths[a, None, None] - contacts["a_first"] + SPACING, contacts["a_last"] + SPACING
    at_end = found.touch & (ahead[a] == owner[b])[:, None, None] & (from_end <= spare)
    at_start = found.touch & (behind[a] == owner[b])[:, None, None] & (from_start <= spare)
    same_junction = (a >= lanes) & (owner[a] == owner[b])
    allowed = _fitting(a, b, found.touch & ~at_end & ~at_start & ~same_junction[:, None, None], len(lengths))

    in_use = allowed[a][:, :, None] & allowed[b][:, None, :]
    setback, clear = np.zeros(len(lengths)), np.zeros(len(lengths))
    np.maximum.at(setback, a, np.where(at_end & in_use, from_end, 0).max(axis=(1, 2)))
    np.maximum.at(clear, a, np.where(at_start & in_use, from_start, 0).max(axis=(1, 2)))
    setback, clear = quantise(setback[:lanes]), quantise(clear[:lanes])
    stop = quantise(lengths[:lanes] - setback)
    allowed[:lanes] &= (stop - clear)[:, None] >= sizes["length"] + WAITING_ROOM
    allowed[lanes - boxes : lanes] = True

    counts = np.bincount(junction, minlength=len(network.junctions))
    columns = ranks(counts)
    rows = firsts_of(counts * counts)[junction] + columns * counts[junction]
    table = CONFLICT.zeros(4 * int((counts * counts).sum())).reshape(-1, 2, 2)
    table["clear"] = NO_CONFLICT
    first, second, met = a[same_junction] - lanes, b[same_junction] - lanes, contacts[same_junction]
    swapped = met.transpose(0, 2, 1)
    for later, earlier, enter, shift, last in (
        (first, second, met["a_first"], met["least_lead"], met["b_last"]),
        (second, first, swapped["b_first"], -swapped["most_lead"], swapped["a_last"]),
    ):
        # Behind its stop line a vehicle is clear of every other lane's turns, and so is one past `clear`.
        earliest = np.where(entry[later] == entry[earlier], -np.inf, -setback[entry[later]])[:, None, None]
        latest = (lengths[lanes + earlier] + clear[exit_[earlier]])[:, None, None]
        place = rows[later] + columns[earlier]
        table["enter"][place] = np.maximum(enter - SPACING, earliest)
        table["shift"][place] = shift
        table["clear"][place] = np.minimum(last + SPACING, latest)
    return Conflicts(allowed, clear, stop, table, rows, columns)


def _fitting(a: np.ndarray, b: np.ndarray, clash: np.ndarray, tracks: int) -> np.ndarray:
    """Close tracks until no clash is left. Where either could go, b does, so turns go before lanes."""
    allowed = np.ones((tracks, 2), bool)
    for size_a, size_b in ((SMALL, SMALL), (SMALL, LARGE), (LARGE, SMALL), (LARGE, LARGE)):
        for first, second in zip(*(side[clash[:, size_a, size_b]].tolist() for side in (a, b)), strict=True):
            if allowed[first, size_a] and allowed[second, size_b]:
                allowed[first if size_a > size_b else second, max(size_a, size_b) :] = False
    return allowed
