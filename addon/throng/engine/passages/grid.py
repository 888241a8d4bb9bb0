"""The narrow-band grid that the bricks hold."""

from .evaluator import Evaluator
from .layout import BRICKS_A_GROUP, SIDE, WIDE_FILES, program


class Samples:
    """Of the air that is cut out of the rock, and of the decks and columns that are added to it.

    A brick that has a twin among the `last` samples is copied from them.
    """

    def __init__(self, field: Evaluator, last: "Samples | None" = None) -> None:
        self.field, device, count = field, field.device, len(field.bricks)
        old = last if last and (field.twins >= 0).any() else self
        self.cut, self.added = (device.empty(2 * SIDE**3 * bricks) for bricks in (count, field.supported))
        fill = program(device, *WIDE_FILES, lanes=device.lanes)["fill"]
        buffers = (device.upload(field.twins), old.cut, old.added, self.cut, self.added)
        items, size = (count, BRICKS_A_GROUP) if device.lanes > 1 else (count * SIDE**3, device.group_size)
        fill.grouped(size, items, *field.arguments, *buffers)
