"""The passages' field in plain numpy, with no relief: every segment, column and triangle is tried at every point."""

import numpy as np
from numpy.polynomial import Polynomial

from throng.engine.passages import layout
from throng.engine.passages.layout import FLAG
from throng.engine.passages.primitives import Primitives
from throng.engine.passages.settings import ARCHED, BOX


def _vector(vec: np.void) -> np.ndarray:
    return np.array(vec.tolist())


class _Segment:
    def __init__(self, row: np.void, points: np.ndarray) -> None:
        self.row, self.points, self.curve = row, points.astype(float), np.array(row["curve"].tolist())
        self.neighbours: dict[int, _Segment] = {}  # Those that its floor goes on into, by the end that they are at.
        # In the device's own precision, since the owner changes with the sign.
        self.past = [
            (points[:, 0] - end["x"]) * row[f"east{i}"] + (points[:, 1] - end["y"]) * row[f"north{i}"]
            for i, end in enumerate((row["curve"][0], row["end"]))
        ]

    def has(self, flag: str) -> bool:
        return bool(self.row["flags"] & FLAG[flag])

    def blend(self, name: str, t: np.ndarray) -> np.ndarray:
        return self.row[f"{name}0"] * (1 - t) + self.row[f"{name}1"] * t

    def offsets(self, t: np.ndarray, chosen: np.ndarray | slice = slice(None)) -> np.ndarray:
        return (self.points[chosen] - np.vander(t, 4, increasing=True) @ self.curve).T

    def squared(self, distance: np.ndarray, overrun: float) -> np.ndarray:
        for flag, beyond in (("square_start", -self.past[0]), ("square_end", self.past[1])):
            distance = np.maximum(distance, beyond - overrun) if self.has(flag) else distance
        return distance

    def carve(self) -> np.ndarray:
        chord = _vector(self.row["end"]) - self.curve[0]
        t = ((self.points - self.curve[0]) @ chord / (chord @ chord)).clip(0, 1)
        offsets, axis = self.offsets(t), _vector(self.row["axis"])
        rise, profile = ((0, 0, 1) - axis * axis[2]) @ offsets, self.row["profile"]
        level, up = np.sqrt(((offsets**2).sum(axis=0) - rise**2).clip(0)), rise * self.row["per_height"]
        straight = (profile == BOX) | ((profile == ARCHED) & (up < 0))
        return self.squared(
            np.where(straight, np.maximum(level, np.abs(up)), np.hypot(level, up)) - self.blend("radius", t),
            self.row["overrun"],
        )

    def ramp(self) -> np.ndarray:
        """The floor's height where each point falls on the chord in plan, which goes on straight past its ends."""
        chord, drops = self.curve[1:, :2].sum(axis=0), (float(self.row["drop0"]), float(self.row["drop1"]))
        far = (self.points[:, :2] - self.curve[0, :2]) @ chord / (chord @ chord)
        height, t = Polynomial(self.curve[:, 2]) - Polynomial([drops[0], drops[1] - drops[0]]), far.clip(0, 1)
        return height(t) + height.deriv()(t) * (far - t)

    def floor(self, t: np.ndarray) -> np.ndarray:
        """Blended over up to three segments."""
        weights = {
            other: other.row["length"] / (other.row["length"] + self.row["length"]) * (1 - end - t) ** 2
            for end, other in self.neighbours.items()
        }
        return (1 - sum(weights.values())) * self.ramp() + sum(other.ramp() * own for other, own in weights.items())

    def footing(self, run: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The parameter, the distance in plan, which is infinite where it is not the owner, and the height."""
        start, end = self.past
        owns = np.where(start < 0, self.has(f"{run}_start"), (end < 0) | self.has(f"{run}_end"))
        t = np.where(start < 0, 0, np.where(end >= 0, 1, start / np.maximum(start - end, 1e-30))).astype(float)
        x, y, z = self.offsets(t)
        above = z + self.blend("drop", t)
        blended = (self.points[:, 2] - self.floor(t)).clip(above - layout.MOST_BLEND, above + layout.MOST_BLEND)
        return t, np.where(owns, np.hypot(x, y), np.inf), np.where((start < 0) | (end >= 0), above, blended)


def _linked(rows: np.ndarray, points: np.ndarray) -> list[_Segment]:
    """A floor goes on into the next segment that starts where it ends, or round a closed passage to its first."""
    segments = [_Segment(row, points) for row in rows]
    for number, own in enumerate(segments):
        if own.has("floored") and not own.has("open_end"):
            others = [*segments[number + 1 : number + 2], *reversed(segments[:number])]
            after = next(it for it in others if it.row["curve"][0] == own.row["end"] and not it.has("open_start"))
            own.neighbours[1], after.neighbours[0] = after, own
    return segments


def plain_distances(primitives: Primitives, voxel: float, points: np.ndarray, source: np.ndarray) -> np.ndarray:
    carve, tread, clearance, added = np.full((4, len(points)), np.inf)
    for own in _linked(primitives.segments, points):
        row = own.row
        carve = np.minimum(carve, own.carve())
        if own.has("floored"):
            t, aside, above = own.footing("open")
            sides = [above, -above - own.blend("depth", t), aside - own.blend("width", t) - layout.FLOOR_MARGIN]
            tread = np.minimum(tread, np.max(sides, axis=0))
            top = row["capsule_radius"] + 2 * row["capsule_half"]
            round_it = np.hypot((aside - row["capsule_play"]).clip(0), (above - top).clip(0)) - row["capsule_radius"]
            clearance = np.minimum(clearance, own.squared(np.maximum(round_it - voxel / 2, -above), row["overrun"]))
        if own.has("decked"):
            t, aside, above = own.footing("deck")
            sides = [above - layout.DECK_RISE, -above - layout.DECK_DEPTH, aside - 0.85 * own.blend("width", t)]
            added = np.minimum(added, own.squared(np.max(sides, axis=0), 0.0))
    x, y, z = points.T
    for east, north, bottom, top in primitives.columns.tolist():
        added = np.minimum(
            added, np.max([np.hypot(x - east, y - north) - layout.COLUMN_RADIUS, z - top, bottom - z], axis=0)
        )
    air = np.minimum(np.maximum(carve, -tread), clearance)
    return np.maximum(np.minimum(source, added), -air).clip(-layout.band_for(voxel), layout.band_for(voxel))


def points_about(primitives: Primitives, count: int, seed: int) -> np.ndarray:
    """Most are in and round the passages, some are along the columns, and a tenth are anywhere."""
    rng, nodes = np.random.default_rng(seed), np.vstack(primitives.floors)
    points = nodes[rng.integers(len(nodes), size=count)] + rng.normal((0, 0, 1), 2.2, (count, 3))
    points[: count // 10] = rng.uniform(nodes.min(axis=0) - 12, nodes.max(axis=0) + 12, (count // 10, 3))
    points[-count // 20 :, 2] -= rng.uniform(0, 10, -(-count // 20))
    return points.astype(np.float32)
