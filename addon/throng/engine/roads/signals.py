"""Fixed-time signal plans."""

from dataclasses import dataclass

import numpy as np

from ..streets import MAX_PHASES, JunctionRule
from . import polyline
from .lanes import Carriageway
from .movements import Movement
from .turns import Layout

_CYCLE = 60.0  # Shared by all generated plans, so that neighbours along a main road turn green together.
_LEAST_GREEN = 6.0

GREEN, AMBER, RED = "green", "amber", "red"


@dataclass(frozen=True)
class Plan:
    """Each phase is green, then amber, then all red. A turn that is in the next phase too stays green."""

    greens: tuple[float, ...]
    amber: float
    all_red: float
    offset: float
    phases: dict[Movement, int]  # A bit for each phase in which it has green.

    @property
    def cycle(self) -> float:
        return sum(self.greens) + len(self.greens) * (self.amber + self.all_red)

    def lights(self, phases: int) -> list[tuple[str, float, float]]:
        """What a turn with these phases sees through one cycle: each colour, when it starts, and for how long."""
        lights: list[tuple[str, float, float]] = []
        time = self.offset
        for index, green in enumerate(self.greens):
            now, then = phases >> index & 1, phases >> (index + 1) % len(self.greens) & 1
            colours = (GREEN,) * 3 if now and then else (GREEN, AMBER, RED) if now else (RED,) * 3
            for colour, seconds in zip(colours, (green, self.amber, self.all_red), strict=True):
                if lights and lights[-1][0] == colour:
                    lights[-1] = (colour, lights[-1][1], lights[-1][2] + seconds)
                else:
                    lights.append((colour, time, seconds))
                time += seconds
        return lights


def make_plan(layout: Layout, rule: JunctionRule) -> Plan:
    """A phase for each group of approaches that can run together, with the user's own phases taking precedence."""
    groups = _groups(layout)
    greens = rule.greens[:MAX_PHASES] or _greens(groups, rule.amber + rule.all_red)
    own = (
        {(turn.source, turn.target): turn.phases & (1 << len(greens)) - 1 for turn in rule.turns} if rule.greens else {}
    )
    usual = {entry: 1 << index % len(greens) for index, group in enumerate(groups) for entry in group}
    phases = {movement: own.get(movement.key) or usual[movement.entry] for movement in layout.movements}
    return Plan(greens, rule.amber, rule.all_red, rule.offset, phases)


def weight(entry: Carriageway) -> tuple[int, int, float]:
    return entry.link.runs[-1].road.importance, len(entry.lanes), entry.link.section.speed_limit


def _groups(layout: Layout) -> list[list[Carriageway]]:
    """Approaches run together if they are parallel or never meet, and their straightest ways through keep apart."""
    entries = sorted(dict.fromkeys(turn.movement.entry for turn in layout.turns), key=weight, reverse=True)
    every = {entry: np.array([turn.movement.entry is entry for turn in layout.turns]) for entry in entries}
    ahead = np.array([turn.movement.is_straight and not turn.stray for turn in layout.turns])
    for own in every.values():
        if (
            not (ahead & own).any()
            and len({t.movement for t, mine in zip(layout.turns, own, strict=True) if mine}) == 1
        ):
            ahead |= own

    def together(a: Carriageway, b: Carriageway) -> bool:
        parallel = abs(polyline.dot(a.link.directions[1], b.link.directions[1])) > 0.75
        watched = (every[a] & ahead, every[b] & ahead) if parallel else (every[a], every[b])
        return not layout.clashes[np.ix_(*watched)].any()

    groups: list[list[Carriageway]] = []
    for entry in entries:
        group = next((group for group in groups if all(together(entry, other) for other in group)), None)
        if group is None:
            groups.append([entry])
        else:
            group.append(entry)
    return groups


def _greens(groups: list[list[Carriageway]], between: float) -> tuple[float, ...]:
    """Seconds, with more for the more important roads. A lone approach gets a second phase, for walkers."""
    weights = [2.0 + weight(group[0])[0] for group in groups[:MAX_PHASES]] + [1.0] * (len(groups) == 1)
    spare = -len(weights) * (between + _LEAST_GREEN) % _CYCLE
    minor = [_LEAST_GREEN + spare * own * own // sum(other * other for other in weights) for own in weights[1:]]
    return spare + len(weights) * _LEAST_GREEN - sum(minor), *minor
