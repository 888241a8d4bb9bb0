"""How full a loop is, stored beside its frames."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..cache.frames import extra_path
from ..whole_files import replacing_own

FILE = "loop.json"


@dataclass(frozen=True)
class Census:
    """Agents at once."""

    simulated: float  # In the mean, before they were folded.
    mean: float
    fewest: int
    at_seam: int


def write_census(frames: Path, simulated: float, counts: list[int]) -> None:
    census = Census(round(simulated, 1), round(sum(counts) / len(counts), 1), min(counts), min(counts[0], counts[-1]))
    with replacing_own(extra_path(frames, FILE)) as partial:
        partial.write_text(json.dumps(vars(census), indent=1), encoding="utf-8")


def read_census(frames: Path) -> Census:
    return Census(**json.loads(extra_path(frames, FILE).read_bytes()))
