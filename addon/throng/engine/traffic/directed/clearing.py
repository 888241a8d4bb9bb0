"""How many seconds other drivers need to get out of a lane, ahead of a hero or a box."""

from .layout import NEVER

SLOW_DRIVER, LOST_TIME = 0.75, 7.0  # What is expected of them: their share of the speed limit, and a junction's delay.
LONGEST_QUEUE = 70.0  # Metres before a stop line.
QUEUE_CLEARS = 15.0  # Of green.


def last_to_leave(greens: list[tuple[float, float]], meets_queue: float, gone_by: float) -> float:
    """When the last must be at a signal, for there to be no queue between these two times."""
    if any(green + QUEUE_CLEARS < meets_queue and gone_by < red for green, red in greens):
        return gone_by
    return max((red - LOST_TIME for _, red in greens if red <= gone_by), default=-NEVER / 1000)
