"""What the user chooses about traffic."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ..limits import Limits
from ..streets import ROAD_LIMITS

SYSTEM = "traffic"
HEAT = "heat.npz"  # Beside the frames.
MIN_LENGTH, MAX_LENGTH, MAX_WIDTH = 0.5, 25.0, 4.0

LIMITS: Limits = {
    "count": (0, 10_000_000),
    "flow": ROAD_LIMITS["inflow"],
    "building_share": (0, 0.9),
    "headway": (0.7, 3),
}


@dataclass(frozen=True)
class Kind:
    """A kind of vehicle. Its place in the list is the frames' `kind`."""

    name: str
    length: float
    width: float
    share: float
    wheel_radius: float = 0.33
    is_bus: bool = False  # It may use bus lanes.
    leans: bool = False


CAR, VAN = Kind("Car", 4.4, 1.8, 70), Kind("Van", 5.3, 2.0, 12, 0.37)
BUILT_IN = (CAR, VAN, Kind("Bus", 10.5, 2.5, 4, 0.5, is_bus=True), Kind("Scooter", 1.9, 0.7, 14, 0.25, leans=True))


@dataclass(frozen=True)
class Settings:
    count: int = 0  # Kept on the map, unless there is a flow.
    flow: float | None = None  # Vehicles an hour at each entry whose road has no inflow of its own.
    kinds: tuple[Kind, ...] = BUILT_IN
    building_share: float = 0.15  # Of trips, to start or end at a building where there are driveways.
    headway: float = 0.92  # Seconds behind the vehicle ahead.
    variety: float = 0.5  # How much drivers differ, from 0 to 1.
    tick: float = 0.1

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_dict(data: dict[str, Any]) -> "Settings":
        return replace(Settings(**data), kinds=tuple(Kind(**kind) for kind in data["kinds"]))
