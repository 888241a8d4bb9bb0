"""How many vehicles start on each lane."""

import numpy as np

from ..errors import ThrongError
from ..ragged import firsts_of
from ..roads.network import Network
from .demand import popularity
from .fleet import Fleet, make_fleet
from .layout import START, STORAGE_BONUS, UNITS
from .settings import BUILT_IN, Kind


def check_room(count: int, network: Network, kinds: tuple[Kind, ...] = BUILT_IN) -> None:
    """Refuse a count of vehicles that the lanes' lengths alone rule out. This needs no device."""
    each = make_fleet(kinds).small_need / UNITS
    _check(count, sum(int((lane.length + STORAGE_BONUS) / each) for lane in network.lanes))


def _check(count: int, places: int) -> None:
    if count > places:
        raise ThrongError(f"The roads hold at most {places:,} vehicles, not {count:,}, so use fewer or add roads.")


def share_out(
    count: int, network: Network, lanes: np.ndarray, fleet: Fleet, seed: int, shut: np.ndarray | None = None
) -> np.ndarray:
    """Draw `count` of the places in a standing queue on every lane, favouring main roads. `shut` lanes come last."""
    places = np.where(lanes["classes"] & 1, lanes["storage"] // fleet.small_need, 0)
    _check(count, int(places.sum()))
    lane_of = np.repeat(np.arange(len(lanes)), places)
    # Raw PCG64 output is the same in every numpy release, unlike its distributions.
    draws = (np.random.PCG64(seed).random_raw(len(lane_of)) >> 32) / np.sqrt(popularity(network)[lane_of])
    draws += 0 if shut is None else 2.0**48 * shut[lane_of]
    starts = START.zeros(len(lanes))
    starts["vehicles"] = np.bincount(lane_of[np.argsort(draws, kind="stable")[:count]], minlength=len(lanes))
    starts["first_slot"] = firsts_of(starts["vehicles"])
    return starts
