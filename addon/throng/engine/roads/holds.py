"""Signals that the user holds with keyframes. Times are milliseconds from the first frame."""

from bisect import bisect_right
from typing import NamedTuple

from ..streets import ALL_RED, JUNCTION_LIMITS, RUN_PLAN
from .signals import AMBER, GREEN, RED, Plan

NO_CYCLE = 2e6  # Seconds: the period of a lamp that is lit only once.
Keys = list[tuple[int, int]]  # From each time on: RUN_PLAN, a phase from 1, or ALL_RED. The first holds before too.


class Stage(NamedTuple):
    green: int
    amber: int
    red: int
    phase: int  # Its bit, or zero for all red.


def milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def stages_of(plan: Plan, keys: Keys, start: int, end: int) -> list[Stage]:
    """A key ends the present green, once that has had its least. The plan keeps its own time meanwhile."""
    amber, between = milliseconds(plan.amber), milliseconds(plan.amber) + milliseconds(plan.all_red)
    ends, cycle = [], 0
    for green in plan.greens:
        ends.append(cycle + milliseconds(green))
        cycle = ends[-1] + between
    times, least = [time for time, _ in keys], milliseconds(min(JUNCTION_LIMITS["green"][0], *plan.greens))

    def wanted(time: int) -> tuple[int, int]:
        """The phase that is to have green next, and until when that is sure."""
        key = max(bisect_right(times, time), 1)
        hold, until = keys[key - 1][1], times[key] if key < len(times) else end
        if hold != RUN_PLAN:
            return 0 if hold == ALL_RED else 1 << hold - 1, until
        into = (time - milliseconds(plan.offset) + between) % cycle - between
        phase = bisect_right(ends, into)
        return 1 << phase, min(until, time + ends[phase] - into)

    stages, green = [], start - 2 * cycle
    phase, _ = wanted(green)
    while green < end:
        over = green + least * bool(phase)
        while (upcoming := wanted(over))[0] == phase and over < end:
            over = upcoming[1]
        stages.append(Stage(green, over, over + amber * bool(phase), phase))
        green, phase = over + between * bool(phase), upcoming[0]
    return stages


def greens_of(stages: list[Stage], phases: int) -> list[Stage]:
    """Each spell of green for a turn with these phases. It stays green from one of them to another."""
    spells: list[Stage] = []
    for before, stage in zip([None, *stages], stages, strict=False):
        if stage.phase & phases:
            spells.append(stage._replace(green=spells.pop().green) if before and before.phase & phases else stage)
    return spells


def lights_of(stages: list[Stage], phases: int) -> list[tuple[str, float, float]]:
    """What such a turn sees: each colour, the second at which it starts, and for how many."""
    changes = [(RED, stages[0].green)]
    for spell in greens_of(stages, phases):
        changes += [(GREEN, spell.green), (AMBER, spell.amber), (RED, spell.red)]
    spans = zip(changes, [*(time for _, time in changes[1:]), stages[-1].red], strict=True)
    return [(colour, start / 1000, (end - start) / 1000) for (colour, start), end in spans if end > start]
