"""People who never leave walk to and fro, each along a stretch of a simulated walk that crosses no road."""

import numpy as np
import shapely

from .. import planar
from ..crowds.plan import Plan
from ..ragged import ranks
from .lap import Lap
from .trips import Trips

_SHORTEST, _LONG_ENOUGH = 3.0, 20.0  # Seconds one way.
_TURN = 3  # Knots in which one slows to a stop, and as many to set off again.


def rounds_of(walks: Trips, ground: Plan, lap: Lap, people: float, draws: np.random.PCG64) -> Trips:
    """Closed trips of whole laps, which hold about so many people at once. Each starts as it turns."""
    firsts, lengths = _stretches(walks, ground, lap)
    order = np.argsort(draws.random_raw(len(firsts)), kind="stable")
    order = order[np.argsort(2 * lengths[order] < min(lap.knots, lengths.max(initial=0)), kind="stable")]
    reach = lengths[order] - 1 + _TURN  # The knots that one way could take.
    laps = np.maximum(2 * reach // lap.knots, 1)
    laps = np.diff(np.minimum(np.cumsum(laps), round(people)), prepend=0)
    firsts, reach, counts = firsts[order][laps > 0], reach[laps > 0], laps[laps > 0] * lap.knots

    one_way = np.repeat(counts / (2 * -(-counts // (2 * reach))), counts)
    ease = np.minimum(_TURN, one_way / 2)
    turns = np.rint(ranks(counts) / one_way)
    since = ranks(counts) - turns * one_way  # The nearest turn.
    away = np.where(np.abs(since) < ease, since * since / (2 * ease), np.abs(since) - ease / 2)
    along = np.repeat(firsts, counts) + np.where(turns % 2, one_way - ease - away, away)

    index = along.astype(np.int64)
    rows, onward, share = walks.rows[index], walks.rows.take(index + 1, mode="clip"), along - index
    for name in "xyz":
        rows[name] += (onward[name] - rows[name]) * share
    turned = turns - 0.5 + (since / ease).clip(-1, 1) / 2
    rows["yaw"] = wrapped(rows["yaw"] + wrapped(onward["yaw"] - rows["yaw"]) * share + np.pi * turned)
    rows["agent"] = np.repeat(np.arange(len(counts)), counts)
    born = 1 + (draws.random_raw(len(counts)) % np.uint64(lap.knots - 1)).astype(np.int64)
    return Trips(rows, counts, born, np.ones(len(counts), bool))


def wrapped(angles: np.ndarray) -> np.ndarray:
    return angles - 2 * np.pi * np.rint(angles / (2 * np.pi))


def _stretches(walks: Trips, ground: Plan, lap: Lap) -> tuple[np.ndarray, np.ndarray]:
    """The first row and the length of each."""
    roads = planar.buffer(planar.union_all([crossing.gate for crossing in ground.crossings]), 1.0, quad_segs=1)
    rows, knots = walks.rows, walks.knots()
    fit = (knots >= 0) & ~shapely.contains_xy(roads, rows["x"], rows["y"])
    begins = fit & ~np.roll(fit, 1)
    begins[walks.firsts] = fit[walks.firsts]
    lengths = np.bincount(np.cumsum(begins)[fit])[1:]
    longest = max(lap.knots_in(_LONG_ENOUGH), -(-lap.knots // 2))
    parts = -(-lengths // longest)
    skipped = ranks(parts) * longest
    firsts, lengths = np.repeat(np.flatnonzero(begins), parts) + skipped, np.repeat(lengths, parts) - skipped
    kept = lengths >= lap.knots_in(_SHORTEST)
    return firsts[kept], np.minimum(lengths, longest)[kept]
