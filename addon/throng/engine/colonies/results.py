"""What a bake of ants leaves beside its frames: statistics, and piles and nests as props."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..cache.frames import PROP_AXES, PROPS, SCALED_PROP, extra_path, write_ply, write_props
from ..cache.tables import RESULTS, write_table
from ..plots import line_plots
from ..tracks import posed, poses_at
from . import layout
from .figure import COLOURS
from .score import Score
from .settings import FOOD, HISTORY, PLOT, TICKS_A_SECOND
from .terrain import Frame

_FOR_EVER = 1e6  # Seconds.
_STEPS = 200  # Of a pile's size. They are looked up, since a host's cube root depends on its CPU.
_TITLES = {"size": "Ants", "carrying": "Carrying food", "collected": "Food collected", "threat": "Cells in alarm"}


def write_statistics(frames: Path, tallies: np.ndarray, ticks: np.ndarray, colonies: Sequence[int]) -> None:
    """`tallies` is [step, colony]."""
    names, kept = list(layout.TALLY.fields), (ticks % TICKS_A_SECOND == 0) & (ticks >= 0)
    seconds = ticks[kept] // TICKS_A_SECOND
    rows = (
        {"seconds": second, "colony": colony, **dict(zip(names, tally, strict=True))}
        for second, own in zip(seconds.tolist(), tallies[kept].tolist(), strict=True)
        for colony, tally in zip(colonies, own, strict=True)
    )
    write_table(extra_path(frames, HISTORY), rows, ("seconds", "colony", *names))
    series = {_TITLES.get(name, name.title()): tallies[kept][name].T for name in names}
    legend = {f"Colony {number}": COLOURS[number - 1] for number in colonies}
    extra_path(frames, PLOT).write_text(line_plots(seconds, "s", series, legend), encoding="utf-8")

    shown = tallies["collected"][ticks >= 0].astype(float)
    flows = (shown[-1] - shown[0]) * 3600 * TICKS_A_SECOND / len(shown)
    totals = (
        {"type": "colony", "id": f"colony {number}", "name": f"Colony {number}", "flow_per_h": flow}
        for number, flow in zip(colonies, flows, strict=True)
    )
    write_table(extra_path(frames, RESULTS), totals)


def write_piles(
    frames: Path, score: Score, frame: Frame, heights: np.ndarray, left: np.ndarray, ticks: np.ndarray, fps: float
) -> None:
    """A row for each time that a pile or a nest has shrunk or moved."""
    left, ticks, rows = left[ticks >= 0], ticks[ticks >= 0], []
    for number in (number for number, place in enumerate(score.places) if place.model >= 0):
        place, pivot = score.places[number], score.pivots[number]
        shares = (
            np.searchsorted(np.arange(_STEPS) ** 3, left[:, number] * float(_STEPS**3) / max(place.crumbs, 1)) / _STEPS
        )
        shares = (shares if place.role == FOOD else 1.0) * place.is_there(ticks)
        # One that moves does so in every frame. These times are in ticks.
        step = min(TICKS_A_SECOND / fps, 1) if len(place.poses) > 12 else 1
        times = np.arange(math.ceil((len(ticks) - 1e-3) / step)) * step
        before = (times + 1e-6).astype(int)
        poses, shares = poses_at(place.poses, before), shares[before]
        poses += (poses_at(place.poses, before + 1) - poses) * (times - before)[:, None, None]
        origins = posed(poses, pivot[0])
        axes = poses[:, :3] * shares[:, None, None]
        if place.draped:
            rows_on = score.storeys_of(frame.inward(poses), pivot) * frame.storey_rows
            _drape(frame, heights, rows_on, origins, axes := _upright(axes) * pivot[1:, 0].max())
        else:
            origins += (poses[:, 3] - origins) * shares[:, None]
        values = np.column_stack([origins, axes.reshape(-1, 9)])
        changes = np.flatnonzero(np.diff(values, axis=0, prepend=np.nan).any(axis=1))
        own = SCALED_PROP.zeros(len(changes))
        for name, column in zip(("x", "y", "z", *PROP_AXES), values[changes].T, strict=True):
            own[name] = column
        # Half a millisecond early, so that rounding never leaves a frame between two rows.
        starts = times[changes] / TICKS_A_SECOND - 5e-4
        own["kind"], own["period"], own["start"] = place.model, _FOR_EVER, starts
        own["lasts"] = np.diff(own["start"], append=np.float32(_FOR_EVER / 2))
        rows.append(own[shares[changes] > 0])
    if sum(map(len, rows)):
        write_ply(extra_path(frames, PROPS), np.concatenate(rows))
    else:
        write_props(frames)


def _upright(axes: np.ndarray) -> np.ndarray:
    """As long as they were, and with their heading. An empty counts as a disc on the ground, however it is tilted."""
    east, north = axes[:, 0, :2].T
    flat = np.sqrt(east * east + north * north)
    east, north = np.where(flat > 1e-9, np.array([east, north]) / flat.clip(1e-9), [[1], [0]])
    turned = np.zeros_like(axes)
    turned[:, 0, 0], turned[:, 0, 1], turned[:, 1, 0], turned[:, 1, 1], turned[:, 2, 2] = east, north, -north, east, 1
    return turned * np.sqrt((axes * axes).sum(axis=2, keepdims=True))


def _drape(frame: Frame, heights: np.ndarray, first_rows: np.ndarray, origins: np.ndarray, axes: np.ndarray) -> None:
    """Stand models of radius 1 on the ground, and shear them to its slope."""

    def ground(points: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
        column, row = ((points - frame.corner)[:, :2] // frame.cell).clip(0, (frame.width - 1, frame.storey_rows - 1)).T
        found = heights[((first_rows + row) * frame.width + column).astype(int)].astype(float)
        return np.where(found < 0, otherwise, frame.corner[2] + found * frame.cell)

    level = origins[:, 2] = ground(origins, frame.corner[2])
    for axis in (axes[:, 0], axes[:, 1]):
        axis[:, 2] = (ground(origins + axis, level) - ground(origins - axis, level)) / 2
