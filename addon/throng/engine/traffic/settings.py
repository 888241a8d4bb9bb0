"""What the user chooses about traffic."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..directing.settings import Hero
from ..limits import Limits
from ..streets import ROAD_LIMITS, Road
from ..tracks import Track
from ..world import World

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
    """Tracks are at the rate of all that is directed."""

    count: Track = 0  # Kept on the map, unless there is a flow.
    flow: Track | None = None  # Vehicles an hour at each entry whose road has no inflow of its own.
    kinds: tuple[Kind, ...] = BUILT_IN
    building_share: float = 0.15  # Of trips, to start or end at a building where there are driveways.
    headway: float = 0.92  # Seconds behind the vehicle ahead.
    variety: float = 0.5  # How much drivers differ, from 0 to 1.
    tick: float = 0.1
    inflows: dict[str, Track] = field(default_factory=dict)  # By a road's id, in place of its own inflow.
    closures: dict[str, Track] = field(default_factory=dict)  # By a road's id: whether it is closed.
    holds: dict[str, Track] = field(default_factory=dict)  # By a junction's id: RUN_PLAN, a phase from 1, or ALL_RED.

    @property
    def demand_tracks(self) -> list[Track]:
        return [self.count] if self.flow is None else [self.flow, *self.inflows.values()]

    def flow_into(self, road: Road) -> Track:
        return self.inflows.get(road.id, (self.flow or 0) if road.inflow is None else road.inflow)

    def as_dict(self) -> dict[str, Any]:
        """Tracks are not copied, since they may yet be filled."""
        return vars(self) | {"kinds": tuple(map(asdict, self.kinds))}

    @staticmethod
    def from_dict(data: dict[str, Any]) -> "Settings":
        return replace(Settings(**data), kinds=tuple(Kind(**kind) for kind in data["kinds"]))


def peak(track: Track) -> float:
    return max(track) if isinstance(track, list | tuple) else track


def heroes_of(world: World) -> list[Hero]:
    return [hero for hero in world.heroes if hero.system == SYSTEM]
