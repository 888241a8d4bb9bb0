"""A roundabout as its drivers see it: from one arm to another, however many junctions lie between."""

from collections.abc import Sequence

from .movements import Movement, bend
from .turns import Layout


def ways_round(layouts: Sequence[Layout]) -> list[Movement]:
    """From each way into a ring's junctions to each way out, with the keys that a plain junction's turns would have.

    A ring that is small enough to be one junction has none, since its own turns go from arm to arm.
    """
    movements = [movement for layout in layouts for movement in layout.possible]
    if not any(movement.exit.is_ring for movement in movements):
        return []
    entries = {own.entry: own.via[0] for own in movements if not own.entry.is_ring}
    exits = {own.exit: own.via[-1] for own in movements if not own.exit.is_ring}
    return [
        Movement(entry, out, (first, last), *bend(first.directions[1].tolist(), last.directions[0].tolist()))
        for entry, first in entries.items()
        for out, last in exits.items()
    ]
