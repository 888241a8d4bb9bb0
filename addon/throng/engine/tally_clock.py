"""When a system samples its results: once a second, and afresh from the first frame."""

from fractions import Fraction


class TallyClock:
    def __init__(self, warm_up: float, period: Fraction) -> None:
        self.first_tick, self._ticks = round(warm_up / period), max(1, round(1 / period))
        self.period = period
        self.seconds = float(self._ticks * period)  # From one to the next.

    def is_due(self, tick: int) -> bool:
        return (tick - self.first_tick) % self._ticks == 0

    def taken(self, tick: int) -> int:
        """How many there have been by the end of a tick."""
        since = self.first_tick if tick >= self.first_tick else self.first_tick % self._ticks
        return (tick - since) // self._ticks + 1
