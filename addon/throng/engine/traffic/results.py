"""Flow, speed, queue and delay for each lane and junction, as a CSV file and as the data of a heat map."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..cache.frames import extra_path
from ..roads.lines import Lines
from ..roads.network import Network
from .settings import HEAT, MEASURES, RESULTS

COLUMNS = ("type", "id", "name", "lane", "x", "y", *MEASURES, "most_queue", "unserved")


@dataclass(frozen=True)
class Counts:
    tallies: np.ndarray
    gates: np.ndarray
    samples: int
    interval: float  # Seconds between samples.


def write_results(frames: Path, network: Network, fixed: dict[str, np.ndarray], counts: Counts) -> None:
    lanes, tracks = len(network.lanes), len(network.lanes) + len(network.turns)
    sums = {name: counts.tallies[name][:tracks].astype(float) for name in counts.tallies.dtype.names or ()}
    # Over a lane, the vehicles that passed are the distance driven over its length (Edie's definition).
    sums["passed"][:lanes] = sums["decimetres"][:lanes] / 10 * counts.interval / fixed["tracks"]["length"][:lanes]
    by_track = _measures(sums, counts)
    unserved = np.bincount(fixed["entries"]["lane"], counts.gates["waiting"], lanes)

    rows = []
    for way in network.carriageways:
        run = way.link.runs[-1]
        for index, lane in enumerate(way.lanes):
            number = network.lane_number[lane]
            figures = (*lane.points[-1, :2], *by_track[number], sums["most"][number], unserved[number])
            rows.append(("lane", f"road {run.heading}", _as_text(run.road.name), index + 1, *figures))

    # A junction's figures take in the lanes that lead to it, which is where its queues stand.
    owner = np.concatenate([fixed["lanes"]["junction"], network.turn_ends[0]])
    sums["passed"][:lanes] = 0
    grouped = {name: np.bincount(owner + 1, values, len(network.junctions) + 1)[1:] for name, values in sums.items()}
    longest = np.zeros(len(network.junctions) + 1)
    np.maximum.at(longest, owner + 1, sums["most"])
    for junction, figures, most in zip(network.junctions, _measures(grouped, counts), longest[1:], strict=True):
        if junction.ids and junction.layout.turns:
            rows.append(
                (
                    "junction",
                    f"meeting {junction.ids[0]}",
                    _as_text(junction.layout.name),
                    "",
                    *junction.layout.middle[:2],
                    *figures,
                    most,
                    "",
                )
            )
    waiting = unserved.sum() if fixed["setup"]["by_flow"][0] else counts.tallies["samples"][-1] / counts.samples
    rows.append(("map", *[""] * (len(COLUMNS) - 2), waiting))

    with extra_path(frames, RESULTS).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *([_cell(value) for value in row] for row in rows)])
    _write_heat(extra_path(frames, HEAT), network, by_track, sums["samples"] > 0)


def _measures(sums: dict[str, np.ndarray], counts: Counts) -> np.ndarray:
    """A row of MEASURES for each. Speed and delay are not numbers where nobody drove."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.column_stack(
            [
                sums["passed"] * 3600 / (counts.samples * counts.interval),
                sums["decimetres"] * 0.36 / sums["samples"],
                sums["queued"] / counts.samples,
                np.where(
                    sums["samples"] > 0, sums["delay"] / 100 * counts.interval / np.maximum(sums["passed"], 1), np.nan
                ),
            ]
        )


def _as_text(name: str) -> str:
    """A spreadsheet would run "=1+1" as a formula, and read "1-2" as a date, unless an apostrophe comes first."""
    return name if name[:1].isalpha() else f"'{name}"


def _cell(value: object) -> object:
    return ("" if np.isnan(value) else f"{value:.2f}") if isinstance(value, float) else value


def _write_heat(path: Path, network: Network, by_track: np.ndarray, driven: np.ndarray) -> None:
    """A band along each lane, as quads with the lane's measures."""
    lines = Lines.of([lane.points for lane in network.lanes])
    across = (lines.left * lines.each([0.42 * lane.width for lane in network.lanes])[:, None])[lines.essential]
    lines = lines.only(lines.essential)
    left, right, here = lines.points + across, lines.points - across, np.delete(np.arange(len(across)), lines.last)
    quads = np.stack([left[here], right[here], right[here + 1], left[here + 1]], axis=1)
    values = lines.each(np.where(driven[:, None], by_track, np.nan)[: len(network.lanes)])[here]
    np.savez(path, quads=quads.astype(np.float32), values=values.astype(np.float32))
