"""What the user chooses about traffic."""

from dataclasses import dataclass
from typing import Any

SYSTEM = "traffic"


@dataclass(frozen=True)
class Kind:
    """A kind of vehicle. Its place in the list is the frames' `kind`."""

    name: str
    length: float
    width: float
    share: float


BUILT_IN = [
    Kind("Car", 4.4, 1.8, 70),
    Kind("Van", 5.3, 2.0, 12),
    Kind("Bus", 10.5, 2.5, 4),
    Kind("Scooter", 1.9, 0.7, 14),
]
MIN_LENGTH, MAX_LENGTH, MAX_WIDTH = 0.5, 25.0, 4.0


def traffic_settings(count: int, kinds: list[Kind] = BUILT_IN, tick: float = 0.1) -> dict[str, Any]:
    """The settings of a traffic Population: `count` vehicles are kept on the map, stepped every `tick` seconds."""
    return {"count": count, "kinds": [vars(kind) for kind in kinds], "tick": tick}
