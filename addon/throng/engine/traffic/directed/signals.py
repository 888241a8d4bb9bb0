"""What every junction's signals will show: as the plan has it, as the user holds them, or as a hero needs them."""

from collections.abc import Mapping

import numpy as np

from ...errors import ThrongError
from ...roads.holds import Keys, Stage, greens_of, milliseconds, stages_of
from ...roads.network import Network
from ...streets import ALL_RED, JUNCTION_LIMITS, RUN_PLAN
from ...tracks import Track
from .keys import keys_of
from .layout import NEVER


class Signals:
    """From `start` to `end`, in milliseconds. A hold means nothing to a junction with no signals."""

    def __init__(self, network: Network, holds: Mapping[str, Track], start: int, end: int) -> None:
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

    def call(self, junction: int, phases: int, since: float, until: float) -> None:
        """Have green for a turn between these seconds, which come after those of any call before."""
        plan, keys = self._plans[junction], self._keys.setdefault(junction, [(-NEVER, RUN_PLAN)])
        assert plan
        changing = JUNCTION_LIMITS["green"][0] + 2 * (plan.amber + plan.all_red)  # At the worst.
        shown = [own for own in self._stages(junction) if own.phase & phases and own.green <= since * 1000 < own.red]
        if shown:  # It need only last longer.
            begins, phase = min(milliseconds(since), shown[0].amber - 1), shown[0].phase
        else:
            begins, phase = milliseconds(since - changing), phases & -phases
        begins = max(begins, keys[-1][0])
        keys += [(begins, phase.bit_length()), (max(milliseconds(until), begins), RUN_PLAN)]
