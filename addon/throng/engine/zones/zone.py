"""A zone as the user describes it."""

from dataclasses import dataclass, replace

from ..errors import Place, ThrongError
from ..limits import Limits

MAX_CELLS = 64
CUSTOM, SCOOTER_BOX, TWO_STAGE, BUS_BAY, KERBSIDE, REFUGE = (
    "custom",
    "scooter_box",
    "two_stage",
    "bus_bay",
    "kerbside",
    "refuge",
)
_SHORT_OF_LINE = 0.3
_BAY_TAPERS, _BOX_APPROACH, _HOOK_APPROACH = 28.0, 6.7, 3.0  # The length that has no cells.
PEOPLE = "people"
VEHICLES = ("car", "van", "bus", "scooter")

LIMITS: Limits = {
    "start": (0, 1_000_000),
    "end": (0, 1_000_000),
    "rows": (1, MAX_CELLS),
    "columns": (1, MAX_CELLS),
    "row_spacing": (0.1, 50),
    "column_spacing": (0.1, 20),
    "side": (-50, 50),
    "back": (0, 1000),  # Of an offset.
    "blend": (0.5, 100),
    "cap_kmh": (3, 60),
    "dwell": (0, 3600),
}


@dataclass(frozen=True)
class Zone:
    name: str
    kind: str = CUSTOM
    forward: bool = True  # The direction of its lane.
    lane: int = 0  # From the kerb.
    start: float = 0.0  # Along the road, in that direction. A box moves up to the next stop line.
    end: float = 16.0
    users: tuple[str, ...] = ("scooter",)
    shared: bool = False
    rows: int = 4
    columns: int = 3
    row_spacing: float = 2.2
    column_spacing: float = 0.95
    side: float = 0.0  # From the lane's middle toward the kerb. A bay's or people's zone starts from its own place.
    offsets: tuple[tuple[float, float], ...] = ()  # Instead of the grid: back from the end, and toward the kerb.
    blend: float = 2.0
    speed_cap: float = 11 / 3.6
    dwell: float = 10.0

    @property
    def is_for_people(self) -> bool:
        return PEOPLE in self.users

    @property
    def is_box(self) -> bool:
        return self.kind in (SCOOTER_BOX, TWO_STAGE)

    def cells(self) -> list[tuple[float, float]]:
        """As offsets."""
        count = len(self.offsets) or self.rows * self.columns
        if not 1 <= count <= MAX_CELLS:
            raise self.fault(f"has {count} cells, and a zone has from 1 to {MAX_CELLS}")
        # A box's grid is at its front, and any other in its middle.
        first = _SHORT_OF_LINE if self.is_box else (self.end - self.start - self.rows * self.row_spacing) / 2
        return list(self.offsets) or [
            (first + (row + 0.5) * self.row_spacing, (column - (self.columns - 1) / 2) * self.column_spacing)
            for row in range(self.rows)
            for column in range(self.columns)
        ]

    def stretched(self, start: float, end: float) -> "Zone":
        """With as many rows as then fit, and at least long enough for one. Free cells keep it long enough for them."""
        if self.offsets:
            return replace(self, start=start, end=max(end, start + max(back for back, _ in self.offsets)))
        spare = {BUS_BAY: _BAY_TAPERS, SCOOTER_BOX: _BOX_APPROACH, TWO_STAGE: _HOOK_APPROACH}.get(self.kind, 0.0)
        rows = min(max(int((end - start - spare + 0.01) / self.row_spacing), 1), MAX_CELLS // self.columns)
        return replace(self, start=start, end=max(end, start + spare + rows * self.row_spacing + 0.01), rows=rows)

    def fault(self, what: str, place: Place | None = None) -> ThrongError:
        return ThrongError(f'The zone "{self.name}" {what}.', place)


_PEOPLE = Zone("", users=(PEOPLE,), shared=True, columns=2, row_spacing=0.7, column_spacing=0.65)
READY_MADE = {
    CUSTOM: Zone("Zone"),
    SCOOTER_BOX: Zone("Scooter Box", SCOOTER_BOX, end=15.5, dwell=0),
    TWO_STAGE: Zone("Two-Stage Box", TWO_STAGE, end=7.4, rows=2, speed_cap=7 / 3.6, dwell=0),
    BUS_BAY: Zone(
        "Bus Bay", BUS_BAY, end=40, users=("bus",), rows=1, columns=1, row_spacing=12, speed_cap=20 / 3.6, dwell=18
    ),
    KERBSIDE: replace(_PEOPLE, name="Waiting Area", kind=KERBSIDE, end=7, rows=10, dwell=30),
    REFUGE: replace(_PEOPLE, name="Refuge", kind=REFUGE, end=3.5, rows=5, columns=1, dwell=0),
}
