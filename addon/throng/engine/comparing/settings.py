"""What the user chooses about a comparison, and what it measures."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..crowds.settings import SYSTEM as CROWDS
from ..errors import ThrongError
from ..limits import Limits
from ..traffic.settings import SYSTEM as TRAFFIC
from ..world import World

LIMITS: Limits = {"seeds": (1, 1000), "seconds": (1, 86_400)}
SEEDS, SECONDS = 10, 900
STEPS = 1000  # Of its progress.


@dataclass(frozen=True)
class Design:
    name: str
    world: World


@dataclass(frozen=True)
class Comparison:
    a: Design
    b: Design
    page: str  # The file to write.
    seeds: int = SEEDS
    seconds: int = SECONDS
    counts: str = ""  # A file of turning counts.


class Measure(NamedTuple):
    key: str
    label: str
    unit: str
    meaning: str
    more_is_better: bool = False


MEASURES = (
    Measure(
        "delay_s", "Delay", "s", "Time that a vehicle loses to traffic and control, on the map or waiting to enter it"
    ),
    Measure("trip_time_s", "Trip time", "s", "A vehicle's whole time, so that a longer or slower way round counts too"),
    Measure("throughput_per_h", "Throughput", "veh/h", "Vehicles that finish their trips", more_is_better=True),
    Measure("longest_queue", "Longest queue", "veh", "The most queueing at once on one approach, even beyond the map"),
    Measure("people_wait_s", "People's wait", "s", "Time that a person waits to cross roads, on each trip"),
    Measure("unserved", "Unserved demand", "veh", "Vehicles that are still waiting to enter the map at the end"),
)
DEMAND = "demand_per_h"


def streets_only(world: World, name: str) -> World:
    """Its traffic and people, without what is directed for one shot."""
    kept = [
        own for own in world.populations if own.system == TRAFFIC or (own.system == CROWDS and own.settings["count"])
    ]
    traffic = [own.settings for own in kept if own.system == TRAFFIC]
    if not traffic or (traffic[0]["flow"] is None and not traffic[0]["count"]):
        raise ThrongError(f'"{name}" has no traffic to compare, so give it a traffic population with some vehicles.')
    return replace(world, populations=tuple(kept), heroes=(), view=(), loop=False)


@contextlib.contextmanager
def about(name: str) -> Iterator[None]:
    """Says which design an error is in."""
    try:
        yield
    except ThrongError as error:
        raise ThrongError(f'In "{name}": {error}') from error
