"""Each segment's constants and the columns, prepared once for all queries."""

from dataclasses import dataclass

import numpy as np

from ..compute.device import Device
from ..compute.layout import as_vecs
from ..problems import grades_of
from ..ragged import firsts_of, ragged_ranges
from . import layout
from .junctions import Route, joints_of, with_landings
from .layout import FLAG
from .rings import lay_rings
from .route import (
    LONGEST,
    STEEPEST_FLOOR,
    along_of,
    are_gentle,
    cubics,
    drops_of,
    floor_of,
    nodes_of,
    norm,
    slopes_at,
    unit,
    widths_of,
)
from .settings import ROUND, Carving, Passage
from .source import Source, near_in_plan

_LANDING, _LANDING_GRADE, _PROUD = 8.0, 0.1, 0.01  # How an end is eased onto the ground, and how far above it.
_COLUMN_PITCH, _LEAST_COLUMN = 6.0, 0.4


@dataclass(frozen=True)
class Primitives:
    segments: np.ndarray
    columns: np.ndarray
    floors: list[np.ndarray]  # Each passage's, at its nodes.
    notes: list[tuple[str, np.ndarray]]  # With where each is about.
    steep: np.ndarray  # (count, 2, 3): the ends of each stretch of floor that is too steep.
    source: Source


def prepare(device: Device, carving: Carving, rock: np.ndarray) -> Primitives:
    """`rock` is (count, 3, 3) corners."""
    routes = [nodes_of(passage) for passage in carving.passages]
    reach = (
        1.5 * max(nodes[:, 3].max() * max(own.height, 1) for own, nodes in zip(carving.passages, routes, strict=True))
        + 3
    )
    near = near_in_plan(rock, np.vstack(routes), reach + 3 + 2 * layout.zone_reach(carving.voxel))
    source = Source(device, rock[near].astype(float))
    joints = joints_of(carving.passages, routes)
    grounded = [
        _land(passage, nodes, source) if passage.carries and not passage.closed else (False, False)
        for passage, nodes in zip(carving.passages, routes, strict=True)
    ]
    if len(routes) > 1:
        routes = with_landings(list(map(Route, carving.passages, routes, grounded)), joints)
    tables, floors, notes, steep = [], [], [], []
    for passage, nodes, landed in zip(carving.passages, routes, grounded, strict=True):
        depths = -source.distances(nodes[:, :3], reach)
        tables.append(_segments(passage, nodes, depths, landed, carving.seed))
        floors.append(floor := floor_of(passage, nodes))
        grades = grades_of(floor)
        steep.append(np.stack([floor[:-1], floor[1:]], axis=1)[grades > passage.max_grade])
        if not _meets_rock(passage, nodes, depths, source):
            notes.append((f'"{passage.name}" misses the rock.', floor[len(floor) // 2]))
        if len(steep[-1]):
            most = f"a grade of {grades.max():.0%}" if grades.max() <= STEEPEST_FLOOR else "a shaft with no floor"
            notes.append(
                (f'"{passage.name}" has {most}, and its limit is {passage.max_grade:.0%}.', floor[grades.argmax()])
            )
    segments = np.concatenate(tables)
    segments["overrun"] = layout.band_for(carving.voxel)
    segments["first_row"] = firsts_of(segments["rows"])
    carried = [floor for own, floor in zip(carving.passages, floors, strict=True) if own.carries]
    return Primitives(segments, _columns(carried, routes, source), floors, notes, np.concatenate(steep), source)


def _meets_rock(passage: Passage, nodes: np.ndarray, depths: np.ndarray, source: Source) -> bool:
    """Whether rock is near its middle, or at its floor, its sides or its roof."""
    if (depths > -np.minimum(nodes[:, 3], LONGEST / 2)).any():
        return True
    if nodes[:, 3].min() < LONGEST / 2:  # A rock that is wider than it may still lie between two nodes.
        span, part = ragged_ranges(counts := np.ceil(norm(np.diff(nodes[:, :3], axis=0)) / nodes[1:, 3]).astype(int))
        between = nodes[span] + np.diff(nodes, axis=0)[span] * (part / counts[span])[:, None]
        if (source.distances(between[:, :3], 1.0) < 0).any():
            return True
    left, angles = unit(np.cross((0, 0, 1), slopes_at(nodes[:, :3], passage.closed))), np.arange(16) * np.pi / 8
    outline = zip(np.cos(angles), np.sin(angles).clip(-passage.floor) * passage.height, strict=True)
    offsets = np.array([left * aside + (0, 0, up) for aside, up in outline]) * nodes[:, 3:]
    return bool((source.distances((nodes[:, :3] + offsets).reshape(-1, 3), 1.0) < 0).any())


def _land(passage: Passage, nodes: np.ndarray, source: Source) -> tuple[bool, bool]:
    """Moves each end that is in the open, with its floor near the ground, onto the ground. Returns which were."""
    ends = nodes[[0, -1]]
    gaps = source.ground_below(ends[:, :3]) + _PROUD - ends[:, 2] + drops_of(passage, ends)
    landed = (source.distances(ends[:, :3], 1.0) > 0) & (np.abs(gaps) < ends[:, 3])
    along = along_of(nodes)
    for distances, gap in zip(np.array([along, along[-1] - along])[landed], gaps[landed], strict=True):
        nodes[:, 2] += gap * (1 - distances / min(max(_LANDING, abs(gap) / _LANDING_GRADE), along[-1])).clip(0)
    return bool(landed[0]), bool(landed[1])


def _segments(
    passage: Passage, nodes: np.ndarray, depths: np.ndarray, landed: tuple[bool, bool], seed: int
) -> np.ndarray:
    points, radii, drops = nodes[:, :3], nodes[:, 3], drops_of(passage, nodes)
    rows, curves, chords = layout.SEGMENT.zeros(len(nodes) - 1), cubics(points, passage.closed), np.diff(points, axis=0)
    axis, lengths, ways = unit(chords), norm(chords), unit(slopes_at(points, passage.closed))
    rows["curve"], rows["end"], rows["axis"] = map(as_vecs, (curves, points[1:], axis))
    # A cubic lies within its Bézier points, and three quarters of the way to them at most.
    handles = np.maximum(norm(curves[:, 1] - chords), norm(curves[:, 1] + 2 * curves[:, 2] + 3 * curves[:, 3] - chords))
    rows["length"], rows["per_length"], rows["bulge"] = lengths, 1 / lengths, handles / 4 + 1e-3

    level = norm(ways[:, :2])
    east, north = unit(ways[:, :2]).T
    cover = ((depths - radii / 2) / (radii / 2 + 1)).clip(0, 1)
    at_nodes = {
        "east": east,
        "north": north,
        "radius": radii,
        "drop": drops,
        "width": widths_of(passage, nodes),
        "depth": radii * passage.height / level.clip(0.7) - drops + layout.FLOOR_MARGIN,
        "rough": cover * cover * (3 - 2 * cover),
    }
    for name, values in at_nodes.items():
        rows[f"{name}0"], rows[f"{name}1"] = values[:-1], values[1:]
    for name in ("relief", "capsule_radius", "capsule_half", "capsule_play", "profile"):
        rows[name] = getattr(passage, name)
    rows["per_height"], rows["seed"] = 1 / passage.height, seed
    rows["frequencies"] = as_vecs(1 / np.array(passage.wavelengths))
    rows["weights"] = as_vecs(np.array(passage.weights) / (sum(passage.weights) or 1))
    lay_rings(rows, ways, axis, radii, passage)

    floored = are_gentle(chords) & (level[:-1] > 0.3) & (level[1:] > 0.3)
    exposed = depths < 1.5 * radii * max(passage.height, 1) + 1.5
    decked, first = floored & (exposed[:-1] | exposed[1:]) & passage.carries, np.arange(len(rows)) == 0
    flags = {
        "floored": floored,
        "decked": decked,
        "square_start": first & landed[0],
        "square_end": first[::-1] & landed[1],
    }
    for name, run in (("open", floored), ("deck", decked)):
        flags[f"{name}_start"] = ~np.roll(run, 1) | (first & (not passage.closed))
        flags[f"{name}_end"] = ~np.roll(run, -1) | (first[::-1] & (not passage.closed))
    rows["flags"] = sum(FLAG[name] * own for name, own in flags.items())
    _blend_floors(rows, curves, drops, (~flags["open_start"], ~flags["open_end"]))
    return rows


def _blend_floors(rows: np.ndarray, curves: np.ndarray, drops: np.ndarray, goes_on: tuple[np.ndarray, ...]) -> None:
    """At a joint each segment counts by its length, as in the curve's direction, so the floor is level across."""
    chords, heights = curves[:, 1:, :2].sum(axis=1), curves[..., 2].copy()
    heights[:, 0] -= drops[:-1]
    heights[:, 1] -= np.diff(drops)
    ways = unit(chords) / np.maximum(norm(chords), 1e-6)[:, None]
    ramps = np.hstack([curves[:, 0, :2], ways, heights]).astype(np.float32).view(layout.RAMP.dtype)[:, 0]
    before, own, after = (np.arange(len(rows)) + np.array([[-1], [0], [1]])) % len(rows)
    for end, (other, joined) in enumerate(zip((before, after), goes_on, strict=True)):
        rows["ramps"][:, 2 * end] = ramps[np.where(joined, other, own)]
        rows[f"share{end}"] = joined * rows["length"][other] / (rows["length"][other] + rows["length"])
    rows["ramps"][:, 1] = ramps


def _column_places(floor: np.ndarray) -> np.ndarray:
    """Where it crosses a line of a grid in plan, but not one that it runs along. So moving a point moves no far one."""
    steps, crosses = np.abs(np.diff(floor[:, :2], axis=0)), np.diff(floor[:, :2] // _COLUMN_PITCH, axis=0) != 0
    return floor[1:][np.where(steps[:, 0] >= steps[:, 1], *crosses.T)]


def _columns(floors: list[np.ndarray], routes: list[np.ndarray], source: Source) -> np.ndarray:
    """One at each of a deck's places for them, unless a passage runs below it there."""
    tops = np.vstack([np.zeros((0, 3)), *map(_column_places, floors)])
    under = tops - (0, 0, layout.DECK_DEPTH + _LEAST_COLUMN)
    grounds = source.ground_below(under)
    needed, nodes = (source.distances(under, 1.0) > 0) & np.isfinite(grounds), np.vstack(routes)
    for number in np.flatnonzero(needed):
        beneath = (nodes[:, 2] < under[number, 2]) & (nodes[:, 2] + nodes[:, 3] > grounds[number])
        needed[number] = not (norm(nodes[beneath, :2] - tops[number, :2]) < nodes[beneath, 3] + 1.5).any()
    # It goes well into the ground, which may slope.
    columns = np.column_stack([tops[:, :2], grounds - 2 * layout.COLUMN_RADIUS, tops[:, 2] - layout.DECK_DEPTH / 2])
    return np.ascontiguousarray(columns[needed], np.float32).view(layout.COLUMN.dtype)[:, 0]


def extents_of(primitives: Primitives, band: float) -> np.ndarray:
    """(count, 7), for the segments and then the columns: a line's two ends, and how far from it a feature matters."""
    own, columns = primitives.segments, primitives.columns
    starts, ends = (
        np.ascontiguousarray(vecs).view(np.float32).reshape(-1, 3) for vecs in (own["curve"][:, 0], own["end"])
    )
    radius, width, depth, drop = (
        np.maximum(own[f"{name}0"], own[f"{name}1"]) for name in ("radius", "width", "depth", "drop")
    )
    bore = (
        (radius + own["relief"] + band)
        * np.maximum(1 / own["per_height"], 1)
        * np.where(own["profile"] == ROUND, 1, 1.415)
    )
    across = np.maximum(width + layout.FLOOR_MARGIN, own["capsule_radius"] + own["capsule_play"] + band) + band
    tall = 2 * (own["capsule_radius"] + own["capsule_half"]) + band - np.minimum(own["drop0"], own["drop1"])
    upright = np.maximum(drop + np.maximum(depth, layout.DECK_DEPTH), tall) + layout.MOST_BLEND + band
    reaches = np.maximum(bore, np.sqrt(across * across + upright * upright)) + own["bulge"]
    feet, heads = (np.column_stack([columns["x"], columns["y"], columns[end]]) for end in ("bottom", "top"))
    round_columns = np.full(len(columns), layout.COLUMN_RADIUS + 1.5 * band)
    return np.vstack([np.column_stack([starts, ends, reaches]), np.column_stack([feet, heads, round_columns])])
