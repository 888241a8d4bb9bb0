"""Fixed-time signal plans."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..streets import MAX_PHASES, STOP, YIELD, JunctionRule
from . import polyline
from .lanes import Carriageway
from .movements import Movement
from .turns import Layout

_CYCLE = 60.0  # Shared by all generated plans, so that neighbours along a main road turn green together.
_LEAST_GREEN = 6.0
_PARALLEL_COSINE = 0.75

GREEN, AMBER, RED = "green", "amber", "red"


@dataclass(frozen=True)
class Plan:
    """Each phase is green, then amber, then all red. A turn that is in the next phase too stays green."""

    greens: tuple[float, ...]
    amber: float
    all_red: float
    offset: float
    phases: dict[Movement, int]  # A bit for each phase in which it has green.
    conflicts: tuple[tuple[Movement, Movement], ...] = ()  # That have green together, and should not.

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
    incompatible = _incompatible(layout)
    groups = _groups(layout, incompatible)
    greens = rule.greens[:MAX_PHASES] or _greens(groups, rule.amber + rule.all_red)
    own = (
        {(turn.source, turn.target): turn.phases & (1 << len(greens)) - 1 for turn in rule.turns} if rule.greens else {}
    )
    usual = {entry: 1 << index % len(greens) for index, group in enumerate(groups) for entry in group}
    phases = {movement: own.get(movement.key) or usual[movement.entry] for movement in layout.movements}
    return Plan(greens, rule.amber, rule.all_red, rule.offset, phases, _conflicts(layout, incompatible, phases, rule))


def weight(entry: Carriageway) -> tuple[int, int, float]:
    return entry.link.runs[-1].road.importance, len(entry.lanes), entry.link.section.speed_limit


def _incompatible(layout: Layout) -> np.ndarray:
    """Return whether each pair of turns must be kept to different phases.

    Turns that cross or merge may share a green if their approaches are parallel, since one that turns off gives way to
    oncoming traffic. The straightest ways through may not. An approach's only movement counts as one of those.
    """
    entries = [turn.movement.entry for turn in layout.turns]
    choices = Counter(movement.entry for movement in layout.movements)
    is_ahead = np.array([turn.movement.is_straight and not turn.stray for turn in layout.turns])
    for entry in choices:
        is_from_entry = np.array([other is entry for other in entries])
        if choices[entry] == 1 and not (is_ahead & is_from_entry).any():
            is_ahead |= is_from_entry
    directions = np.array([entry.link.directions[1] for entry in entries])
    are_parallel = np.abs(polyline.dot(directions[:, None], directions)) > _PARALLEL_COSINE
    both_ahead = is_ahead[:, None] & is_ahead
    share_approach = np.array([[first is second for second in entries] for first in entries])
    return layout.clashes & ~share_approach & (both_ahead | ~are_parallel)


def _conflicts(
    layout: Layout, incompatible: np.ndarray, phases: dict[Movement, int], rule: JunctionRule
) -> tuple[tuple[Movement, Movement], ...]:
    """Return the incompatible movements that share a phase. A turn that the user tells to give way may merge."""
    giving_way = {(turn.source, turn.target) for turn in rule.turns if turn.turn_class in (YIELD, STOP)}
    conflicts = []
    for indices in np.argwhere(np.triu(incompatible)).tolist():
        first, second = (layout.turns[index].movement for index in indices)
        one_gives_way = any(movement.key in giving_way and not movement.is_straight for movement in (first, second))
        is_filter = one_gives_way and first.exit is second.exit
        if phases[first] & phases[second] and not is_filter:
            conflicts.append((first, second))
    return tuple(dict.fromkeys(conflicts))


def _groups(layout: Layout, incompatible: np.ndarray) -> list[list[Carriageway]]:
    """Group the approaches that can run together, with the most important first."""
    entries = sorted(dict.fromkeys(turn.movement.entry for turn in layout.turns), key=weight, reverse=True)
    turns_from = {entry: np.array([turn.movement.entry is entry for turn in layout.turns]) for entry in entries}

    def together(a: Carriageway, b: Carriageway) -> bool:
        return not incompatible[np.ix_(turns_from[a], turns_from[b])].any()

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
