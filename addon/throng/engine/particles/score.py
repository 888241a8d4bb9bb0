"""Every setting's value in every tick. Kernels read them from a buffer, so a keyframe rebuilds no program."""

from collections.abc import Sequence

import numpy as np

from ..compute.layout import as_vecs
from ..errors import ThrongError
from ..ragged import firsts_of
from ..tracks import fill, inverses, poses_at, thickened, values_at
from . import layout
from .births import Births
from .geometry import Geometry
from .settings import EVERY_CLUSTER, Kind, Mode, Settings, Space

_MASS_BITS = 20  # Of the lightest particle's mass.
_CELL_MARGIN = 1.001  # So that a search of one cell's radius spans three cells, and never four.


class Score:
    def __init__(self, clusters: Sequence[Settings], space: Space, seed: int, ticks: np.ndarray) -> None:
        """`ticks` are all that will be run, counted from the first frame."""
        self._clusters, self._space, self._seed, self._ticks = clusters, space, seed, ticks
        self.births = Births(clusters, ticks, space.ticks_a_second)
        self.quantum = _quantum(clusters, self.births.births.sum(axis=0))
        self.geometry = geometry = Geometry()
        self._emitters = [geometry.add_source(own.emitter) for own in clusters]
        self._goals = [geometry.add_source(own.goal[0]) if own.goal else 0 for own in space.forces]
        self._colliders = [geometry.add_collider(own.placed) for own in space.colliders]
        # How far each noise has moved on, so that keyframing its speed does not make it jump.
        self._phases = [np.cumsum(values_at(own.speed, ticks)) / space.ticks_a_second for own in space.forces]
        parts = {"clusters": layout.CLUSTER, "forces": layout.FORCE, "colliders": layout.COLLIDER}
        counts = (len(clusters), len(space.forces), len(space.colliders))
        arrays = [(name, own.dtype, (count,)) for (name, own), count in zip(parts.items(), counts, strict=True)]
        self._dtype = np.dtype([("tick", layout.TICK.dtype), *arrays])

    def page(self, steps: np.ndarray) -> np.ndarray:
        page, ticks, space = np.zeros(len(steps), self._dtype), self._ticks[steps], self._space
        rules = page["tick"]
        rules["tick"], rules["seed"], rules["quantum"] = steps, self._seed, self.quantum
        rules["dt"] = 1 / space.ticks_a_second
        for name in ("clusters", "forces", "colliders"):
            rules[name] = len(page[name].T)
        fill(rules, space, layout.RULE_CHOICES + layout.RULE_VALUES, ticks)
        self._fill_clusters(page["clusters"], steps, ticks)
        for rows, force, goal, phases in zip(page["forces"].T, space.forces, self._goals, self._phases, strict=True):
            rows["kind"], rows["cluster"], rows["shape"], rows["phase"] = force.kind, force.cluster, goal, phases[steps]
            rows["pose"] = as_vecs(
                poses_at(force.goal[0].poses, ticks) if force.goal else thickened(poses_at(force.poses, ticks))
            )
            fill(rows, force, layout.FORCE_VALUES, ticks)
        for rows, collider, shape in zip(page["colliders"].T, space.colliders, self._colliders, strict=True):
            now, after = (thickened(poses_at(collider.placed.poses, ticks + ahead)) for ahead in (0, 1))
            back, next_back = inverses(now), inverses(after)
            rows["shape"], rows["solid"] = shape, back.any(axis=(1, 2)) & next_back.any(axis=(1, 2))
            rows["moves"] = (now != after).any(axis=(1, 2))
            rows["inverse"], rows["next_inverse"], rows["next_pose"] = map(as_vecs, (back, next_back, after))
            fill(rows, collider, layout.COLLIDER_VALUES, ticks)
        rules["per_cell"] = 1 / self._cells(page)
        return page

    def _fill_clusters(self, table: np.ndarray, steps: np.ndarray, ticks: np.ndarray) -> None:
        births, models = self.births, np.array([own.models for own in self._clusters])
        table["first"], table["slots"], table["shape"] = births.first, births.slots, self._emitters
        table["models"], table["first_model"] = models, firsts_of(models)
        for name in ("births", "burst", "born", "first_agent"):
            table[name] = getattr(births, name)[steps]
        for rows, cluster in zip(table.T, self._clusters, strict=True):
            rows["pose"], rows["next_pose"] = (as_vecs(poses_at(cluster.emitter.poses, ticks + by)) for by in (0, 1))
            for name in layout.CLUSTER_VECTORS:
                rows[name] = as_vecs(np.column_stack([values_at(own, ticks) for own in getattr(cluster, name)]))
            fill(rows, cluster, layout.CLUSTER_VALUES, ticks)

    def _cells(self, page: np.ndarray) -> np.ndarray:
        """The grid's cell in each tick. It changes only the speed: a search reaches as many cells as it needs.

        It is the mean of what would suit each particle. That is its radius where neighbours are many, as in a flock,
        and more for claims, where few searches then need a second row.
        """
        rules, clusters, forces = page["tick"], page["clusters"], page["forces"]
        suits = np.zeros(clusters.shape) + rules["density_radius"][:, None] * self._space.show_density
        for force in forces.T:
            feels = (force["cluster"][0] == EVERY_CLUSTER) | (np.arange(suits.shape[1]) == force["cluster"][0])
            flocks = (force["kind"] == Kind.FLOCK) & (force["strength"] != 0)
            suits = np.maximum(suits, (flocks * force["size"])[:, None] * feels)
        captures = (clusters["absorb_radius"] + clusters["capture_growth"]) * (rules["mode"] != Mode.OFF)[:, None]
        suits = np.where(suits > 0, suits, 2.5 * captures)
        weights = self.births.slots * (suits > 0)
        squares = (weights * suits * suits).sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
        return np.where(squares > 0, np.sqrt(squares) * _CELL_MARGIN, 1e-3)


def _quantum(clusters: Sequence[Settings], births: np.ndarray) -> float:
    """A power of two, of which every mass is a whole number, and all the masses together fewer than 2^62."""
    lightest = min(float(np.min(own.mass)) for own in clusters)
    total = sum(2 * float(np.max(own.mass)) * int(count) for own, count in zip(clusters, births, strict=True))
    quantum = float(np.ldexp(1.0, np.frexp(lightest)[1] - 1 - _MASS_BITS))
    if lightest <= 0 or total / quantum >= 2**62:
        raise ThrongError(f"A particle's mass of {lightest:g} is too small beside that of all together, so raise it.")
    return quantum
