"""The page's maps: where time is spent standing in each design, and where that changes."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from ..plots import marks_up_to
from ..roads.network import Network
from ..shape_tree import ShapeTree
from .intervals import margin
from .markup import picture, tag
from .running import Plan
from .squares import as_places
from .turns import name_of, origin_of
from .words import BETTER, NOISE, WORSE, figure

_SIZE = 320
_LEAST_VIEW = 130.0
_IN_VIEW = 0.02  # Of the most in any square. Less does not widen the view.
_MOST_LABELS, _LABELS_APART = 6, 80
_LARGEST = 24  # A circle's radius.


class Atlas:
    """Its values are minutes an hour, with a row for each seed and a column for each square."""

    def __init__(self, plans: Sequence[Plan]) -> None:
        self._squares = squares = plans[0].squares
        self._tracks = [[as_places(own) + origin_of(plan.world) for own in _tracks(plan.network)] for plan in plans]
        self._roads = [
            (name_of(road), as_places(np.array(road.points)) + origin_of(plan.world))
            for plan in plans
            for road in plan.world.streets.roads
            if len(road.points) > 1
        ]
        self._lines = np.array([shapely.linestrings(own.real, own.imag) for _, own in self._roads])
        # A square's mark is drawn on its roads, if it has any.
        places = np.concatenate([own for tracks in self._tracks for own in tracks])
        numbers = squares.number_of(places)
        counts, east, north = (np.bincount(numbers, own, squares.count) for own in (None, places.real, places.imag))
        self._marks = np.where(counts > 0, (east + 1j * north) / np.maximum(counts, 1), squares.middles())

    def maps(self, a: np.ndarray, b: np.ndarray, on_roads: bool) -> list[Element]:
        """Of A, of B and of the change, on one scale."""
        marks = self._marks if on_roads else self._squares.middles()
        means, change = [a.mean(axis=0), b.mean(axis=0)], (b - a).mean(axis=0)
        most = np.maximum(*means)
        view = _View(marks[most > _IN_VIEW * most.max()] if most.any() else np.concatenate(self._tracks[0]))
        # A queue outside the map is all in one square, and must not shrink every other circle to nothing.
        usual = np.quantile(most[most > 0.1 * _IN_VIEW * most.max()], 0.93) if most.any() else 1
        radius = max(0.55 * self._squares.size * view.scale, 5)

        def circles(values: np.ndarray, kinds: Sequence[str] | np.ndarray) -> list[Element]:
            radii, found = np.minimum(radius * np.sqrt(np.abs(values) / usual), max(radius, _LARGEST)), []
            for square in sorted(np.flatnonzero(radii > 0.7), key=lambda own: -radii[own]):
                at, title = view.of(marks[square]), tag("title", f"{figure(values[square])} minutes an hour")
                found.append(tag(f"circle.mark.{kinds[square]}", title, cx=at.real, cy=at.imag, r=radii[square]))
            return found

        roads = [view.path(own) for own in self._tracks]
        layers = [
            ([roads[0]], circles(means[0], ["a"] * len(most)), "A"),
            ([roads[1]], circles(means[1], ["b"] * len(most)), "B"),
            (roads, circles(change, verdicts(b - a)), "The change from A to B"),
        ]
        pictures = []
        for paths, marked, label in layers:
            drawn = [tag("path.road", d=own, stroke_width=max(3.4 * view.scale, 0.8)) for own in paths]
            pictures.append(picture(_SIZE, _SIZE, label, *drawn, *marked, *self._labels(view), *view.ruler()))
        return pictures

    def by_road(self, values: np.ndarray) -> dict[str, np.ndarray]:
        """Each square counts towards the road that is nearest to it."""
        used = np.flatnonzero(values.any(axis=0))
        points = shapely.points(self._marks[used].real, self._marks[used].imag)
        sums: dict[str, np.ndarray] = {}
        for square, road in zip(used, ShapeTree(self._lines).nearest(points), strict=True):
            sums[self._roads[road][0]] = sums.get(self._roads[road][0], 0) + values[:, square]
        return sums

    def _labels(self, view: "_View") -> list[Element]:
        """For the longest roads in view, near their ends."""
        half = 0.48 * _SIZE / view.scale
        x, y = view.middle.real, view.middle.imag
        seen = shapely.clip_by_rect(self._lines, x - half, y - half, x + half, y + half)
        labels: dict[str, Element] = {}
        taken: list[complex] = []
        for road in np.argsort(-shapely.length(seen), kind="stable"):
            name, line = self._roads[road][0], max(shapely.get_parts(seen[road]), key=shapely.length, default=None)
            if len(labels) == _MOST_LABELS or line is None or line.length < 0.45 * half:
                break
            start, end = (view.of(complex(*line.interpolate(own, normalized=True).coords[0])) for own in (0.76, 0.94))
            angle, at = (float(np.angle(end - start, deg=True)) + 90) % 180 - 90, (start + end) / 2
            if name in labels or any(abs(at - other) < _LABELS_APART for other in taken):
                continue
            taken.append(at)
            angle = -90 if abs(angle) > 89 else angle
            place = f"translate({at.real:.0f} {at.imag:.0f}) rotate({angle:.0f})"
            text = name if len(name) <= 22 else f"{name[:21]}…"
            labels[name] = tag("text.name", text, transform=place, y=-6 - 4 * view.scale, text_anchor="middle")
        return list(labels.values())


def _tracks(network: Network) -> list[np.ndarray]:
    return [lane.points for lane in network.lanes] + [turn.points for turn in network.turns]


def verdicts(change: np.ndarray) -> np.ndarray:
    """For each column, of something that is better the less there is."""
    mean = change.mean(axis=0)
    return np.where(np.abs(mean) > margin(change), np.where(mean < 0, BETTER, WORSE), NOISE)


class _View:
    def __init__(self, places: np.ndarray) -> None:
        low, high = complex(places.real.min(), places.imag.min()), complex(places.real.max(), places.imag.max())
        self.middle = (low + high) / 2
        self.scale = _SIZE / max(1.15 * max((high - low).real, (high - low).imag) + 20, _LEAST_VIEW)

    def of(self, place: complex) -> complex:
        return complex((place - self.middle).conjugate() * self.scale + _SIZE / 2 * (1 + 1j))

    def path(self, tracks: list[np.ndarray]) -> str:
        parts = []
        for track in tracks:
            own = (track - self.middle).conj() * self.scale
            if np.maximum(np.abs(own.real), np.abs(own.imag)).min() < _SIZE / 2:
                line = shapely.linestrings(own.real, own.imag).simplify(0.2)
                parts.append("M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in shapely.get_coordinates(line) + _SIZE / 2))
        return "".join(parts)

    def ruler(self) -> list[Element]:
        metres = marks_up_to(0.6 * _SIZE / self.scale).step
        return [
            tag("path.whisker", d=f"M12 {_SIZE - 16}v4h{metres * self.scale:.1f}v-4"),
            tag("text", f"{metres:,} m", x=12, y=_SIZE - 21),
        ]
