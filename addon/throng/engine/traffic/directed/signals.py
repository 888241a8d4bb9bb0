"""What every junction's signals will show: as the plan has it, as the user holds them, or as a hero needs them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...errors import ThrongError
from ...roads.holds import Keys, Stage, greens_of, milliseconds, stages_of
from ...roads.network import Network
from ...streets import ALL_RED, JUNCTION_LIMITS, RUN_PLAN
from ...tracks import Track
from .clearing import LOST_TIME
from .keys import keys_of
from .layout import NEVER
from .timetable import passing_times

_SPARE = 0.3  # Seconds.


class Signals:
    """From `start` to `end`, in milliseconds. A hold means nothing to a junction with no signals.

    In a loop of `lap` seconds, what is done for a hero is done in every lap.
    """

    def __init__(self, network: Network, holds: Mapping[str, Track], start: int, end: int, lap: float = 0.0) -> None:
        self._lap, self._calls = lap, defaultdict[int, list[tuple[int, int, int]]](list)
        self._plans, self._span = [junction.control.plan for junction in network.junctions], (start, end)
        self._keys: dict[int, Keys] = {}
        for number, junction in enumerate(network.junctions):
            track = next((holds[name] for name in junction.ids if name in holds), RUN_PLAN)
            if (plan := junction.control.plan) and np.any(track):
                self._keys[number] = [(since, int(hold)) for since, hold in keys_of(track).tolist()]
                if beyond := [hold for _, hold in self._keys[number] if len(plan.greens) < hold != ALL_RED]:
                    raise ThrongError(
                        f'The signals at "{junction.layout.name}" are held at phase {beyond[0]}, '
                        f"but have only {len(plan.greens)}.",
                        junction.layout.middle,
                    )
        self.settled = set(self._keys)  # Those that the user holds, or that a hero counts on.

    @property
    def held(self) -> dict[int, list[Stage]]:
        """By the numbers of the junctions that don't simply run their plans."""
        return {junction: self._stages(junction) for junction in sorted(self._keys)}

    def _stages(self, junction: int) -> list[Stage]:
        plan = self._plans[junction]
        return stages_of(plan, self._keys.get(junction, [(-NEVER, RUN_PLAN)]), *self._span) if plan else []

    def greens(self, junction: int, phases: int) -> list[tuple[float, float]]:
        """In seconds, each until red."""
        return [(own.green / 1000, own.red / 1000) for own in greens_of(self._stages(junction), phases)]

    def shift(self, junction: int, phases: int, time: float, speed: float) -> bool:
        """In a loop, move the whole plan so that a hero passes at green, if that will do.

        A call can outlast a lap, and then the other phases never come.
        """
        plan, greens = self._plans[junction], self.greens(junction, phases)[1:-1]
        if not (self._lap and plan and greens) or junction in self._keys:
            return False
        green, red = max(greens, key=lambda own: round(own[1] - own[0], 1))
        first, last = passing_times(green, red, speed)
        if first + _SPARE > last - _SPARE:
            return False
        offset = (plan.offset + time - max(first + _SPARE, last - LOST_TIME)) % plan.cycle
        self._plans[junction], self._keys[junction] = replace(plan, offset=offset), [(-NEVER, RUN_PLAN)]
        return True

    def call(self, junction: int, phases: int, since: float, until: float) -> None:
        """Have green for a turn between these seconds. Of two calls that overlap, the earlier is served first."""
        plan, calls = self._plans[junction], self._calls[junction]
        assert plan
        changing = JUNCTION_LIMITS["green"][0] + 2 * (plan.amber + plan.all_red)  # At the worst.
        shown = [own for own in self._stages(junction) if own.phase & phases and own.green <= since * 1000 < own.red]
        if shown:  # It need only last longer.
            begins, phase = min(milliseconds(since), shown[0].amber - 1), shown[0].phase
        else:
            begins, phase = milliseconds(since - changing), phases & -phases
        start, end = self._span
        laps = np.arange((start - 1000 * until) / 1000 // self._lap, end / 1000 / self._lap) if self._lap else [0]
        shifts = (milliseconds(own * self._lap) for own in laps)
        calls += [(begins + shift, milliseconds(until) + shift, phase.bit_length()) for shift in shifts]
        keys = self._keys[junction] = [(-NEVER, RUN_PLAN)]
        for begins, ends, hold in sorted(calls):
            begins = max(begins, keys[-1][0])
            keys += [(begins, hold), (max(ends, begins), RUN_PLAN)]
