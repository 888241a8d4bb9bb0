"""Flow, speed, queue and delay for each lane and junction, as a CSV file and as the data of a heat map."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..cache.frames import extra_path
from ..cache.tables import MEASURES, RESULTS, Row, write_table
from ..roads.lines import Lines
from ..roads.network import Network
from ..roads.polyline import band
from ..zones.state import occupancy
from .prepare import Prepared
from .settings import HEAT


@dataclass(frozen=True)
class Counts:
    tallies: np.ndarray
    gates: np.ndarray
    zones: np.ndarray
    samples: int
    interval: float  # Seconds between samples.


def write_results(frames: Path, prepared: Prepared, counts: Counts) -> None:
    network, fixed = prepared.network, prepared.fixed
    lanes, tracks = len(network.lanes), len(network.lanes) + len(network.turns)
    sums = {name: counts.tallies[name][:tracks].astype(float) for name in counts.tallies.dtype.names or ()}
    # Over a lane, the vehicles that passed are the distance driven over its length (Edie's definition).
    sums["passed"][:lanes] = sums["decimetres"][:lanes] / 10 * counts.interval / fixed["tracks"]["length"][:lanes]
    by_track = _measures(sums, counts)
    unserved = np.bincount(fixed["entries"]["lane"], counts.gates["waiting"], lanes)

    rows: list[Row] = []
    for way in network.carriageways:
        run = way.link.runs[-1]
        for index, lane in enumerate(way.lanes):
            number = network.lane_number[lane]
            own = {"type": "lane", "id": f"road {run.heading}", "name": run.road.name, "lane": index + 1}
            rows.append(
                own | _figures(lane.points[-1], by_track[number], sums["most"][number]) | {"unserved": unserved[number]}
            )

    # A junction's figures take in the lanes that lead to it, which is where its queues stand.
    owner = np.concatenate([fixed["lanes"]["junction"], network.turn_ends[0]])
    sums["passed"][:lanes] = 0
    grouped = {name: np.bincount(owner + 1, values, len(network.junctions) + 1)[1:] for name, values in sums.items()}
    longest = np.zeros(len(network.junctions) + 1)
    np.maximum.at(longest, owner + 1, sums["most"])
    for junction, figures, most in zip(network.junctions, _measures(grouped, counts), longest[1:], strict=True):
        if junction.ids and junction.layout.turns:
            own = {"type": "junction", "id": f"meeting {junction.ids[0]}", "name": junction.layout.name}
            rows.append(own | _figures(junction.layout.middle, figures, most))
    for number, (placed, state) in enumerate(zip(prepared.zones, counts.zones, strict=True)):
        x, y, _ = placed.points(np.array([placed.end]), 0.0)[0]
        own = {"id": f"zone {number}", "name": placed.zone.name, "lane": placed.index + 1, "x": x, "y": y}
        rows.append({**own, **occupancy(state, len(placed.cells), counts.samples, counts.interval)})
    waiting = unserved.sum() if fixed["setup"]["by_flow"][0] else counts.tallies["samples"][-1] / counts.samples
    write_table(extra_path(frames, RESULTS), [*rows, {"type": "map", "unserved": waiting}])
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


def _figures(place: Sequence[float], measures: np.ndarray, most: float) -> dict[str, object]:
    return {"x": place[0], "y": place[1], **dict(zip(MEASURES, measures, strict=True)), "most_queue": most}


def _write_heat(path: Path, network: Network, by_track: np.ndarray, driven: np.ndarray) -> None:
    """A band along each lane, as quads with the lane's measures."""
    lines = Lines.of([lane.points for lane in network.lanes])
    across = (lines.left * lines.each([0.42 * lane.width for lane in network.lanes])[:, None])[lines.essential]
    lines = lines.only(lines.essential)
    left, right, here = lines.points + across, lines.points - across, np.delete(np.arange(len(across)), lines.last)
    quads = band(left, right, here)
    values = lines.each(np.where(driven[:, None], by_track, np.nan)[: len(network.lanes)])[here]
    np.savez(path, quads=quads.astype(np.float32), values=values.astype(np.float32))
