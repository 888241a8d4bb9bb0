"""Flow and waiting at each crossing and zone, as a CSV file."""

from pathlib import Path

import numpy as np

from ..cache.frames import extra_path
from ..cache.tables import RESULTS, Row, write_table
from ..tally_clock import TallyClock
from ..zones.state import occupancy
from .prepare import Prepared


def write_results(
    frames: Path, prepared: Prepared, zones: np.ndarray, crossings: np.ndarray, clock: TallyClock, last_tick: int
) -> None:
    waiting, samples, rows = prepared.waiting, clock.taken(last_tick), list[Row]()
    for number, (crossing, (crossed, ticks)) in enumerate(
        zip(prepared.plan.crossings, crossings.tolist(), strict=True)
    ):
        x, y, *_ = crossing.row[0].item()
        wait = ticks * float(clock.period) / crossed if crossed else np.nan
        own = {"type": "crossing", "id": f"crossing {number}", "name": crossing.name, "x": x, "y": y}
        rows.append(own | {"flow_per_h": crossed * 3600 / (samples * clock.seconds), "wait_s": wait})
    for number, (name, zone, state) in enumerate(zip(waiting.names, waiting.zones, zones, strict=True)):
        x, y, _ = waiting.cells[zone["first_cell"]].item()
        figures = occupancy(state, int(zone["cells"]), samples, clock.seconds)
        rows.append({"id": f"people's zone {number}", "name": name, "x": x, "y": y, **figures})
    write_table(extra_path(frames, RESULTS), rows)
