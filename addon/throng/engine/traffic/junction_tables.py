"""The tables of turns, bans and junctions."""

from collections import Counter, defaultdict

import numpy as np

from ..compute.layout import quantise
from ..ragged import firsts_of
from ..roads.conflicts import Conflicts
from ..roads.control import CLASSES, ROUNDABOUT
from ..roads.movements import Movement
from ..roads.network import Network
from ..roads.restrictions import breaks, is_under_way
from ..roads.tracks import Tracks
from ..zones.hooks import Hook
from .layout import BAN, COST_PER_SECOND, HISTORY, JUNCTION, TURN

_STRAY_SECONDS = 3.0
_SECONDS_BY_RANK = np.array([1.0, 4.0, 6.0])  # What a driver expects to lose at a junction,
_SIGNAL_SECONDS = 6.0  # and at signals besides.


def turn_table(
    network: Network, tracks: Tracks, conflicts: Conflicts, classes: np.ndarray, hooks: list[Hook]
) -> tuple[np.ndarray, np.ndarray]:
    """The turns, and the bans that they point to."""
    own = slice(len(network.lanes), len(network.lanes) + len(network.turns))
    controls = [junction.control for junction in network.junctions for _ in junction.layout.turns]
    movements = [turn.movement for turn in network.turns]
    number = {movement: index for index, movement in enumerate(dict.fromkeys(movements))}
    natural = Counter(turn.movement for turn in network.turns if not turn.stray and not turn.entry.bus_only)

    turns = TURN.zeros(len(movements))
    _, turns["entry"], turns["exit"] = network.turn_ends
    turns["classes"], turns["row"], turns["column"] = classes[own], conflicts.rows, conflicts.columns
    turns["movement"] = [number[movement] for movement in movements]
    turns["rank"] = [CLASSES.index(name) for junction in network.junctions for name in junction.control.classes]
    gaps = [gap for junction in network.junctions for gap in junction.control.gaps]
    turns["critical_gap"], turns["follow_up"] = np.array(gaps).reshape(-1, 2).T
    turns["enters_ring"] = [gap is ROUNDABOUT for gap in gaps]
    turns["phases"] = [c.plan.phases[m] if c.plan else 0 for c, m in zip(controls, movements, strict=True)]
    for hook in hooks:  # Drivers who drew the direct turn from the shares take this one.
        number[hook.into.movement] = number[hook.replaces]
        turns["movement"][network.turns.index(hook.into)] = number[hook.replaces]
    turns["side"] = [{"L": 1, "S": 0, "R": -1}[movement.arrow] for movement in movements]
    turns["share"] = [
        0 if turn.stray or turn.entry.bus_only else control.shares.get(turn.movement, 0) / natural[turn.movement]
        for turn, control in zip(network.turns, controls, strict=True)
    ]
    expected = _SECONDS_BY_RANK[turns["rank"]] + _SIGNAL_SECONDS * (turns["phases"] > 0)
    strays = np.array([turn.stray for turn in network.turns])
    turns["cost"] = (tracks.seconds[own] + expected + _STRAY_SECONDS * strays) * COST_PER_SECOND

    histories = _banned_histories(network, list(number))
    rows = [[number[m] for m in reversed(history)] for movement in movements for history in histories[movement]]
    turns["bans"] = [len(histories[movement]) for movement in movements]
    turns["first_ban"] = firsts_of(turns["bans"])
    bans = BAN.zeros(len(rows))
    bans["after"]["value"] = np.array([row + [-1] * (HISTORY - len(row)) for row in rows]).reshape(-1, HISTORY)
    return turns, bans


def _banned_histories(network: Network, movements: list[Movement]) -> dict[Movement, list[tuple[Movement, ...]]]:
    """For each movement, the runs of earlier ones after which it would break a restriction via ways."""
    leaving, driving = defaultdict(list), defaultdict(list)
    for movement in movements:
        leaving[movement.entry].append(movement)
        for heading in set(movement.headings):
            driving[heading].append(movement)
    banned = defaultdict(list)
    for restriction in network.streets.restrictions:
        runs: list[tuple[tuple[Movement, ...], list[str]]]
        runs = [((movement,), movement.headings) for movement in driving[restriction.headings[0]]]
        while runs:
            run, headings = runs.pop()
            if len(run) <= HISTORY and is_under_way(restriction, headings):
                for onward in leaving[run[-1].exit]:
                    further = headings + onward.headings[len(onward.entry.link.runs) :]
                    if breaks(restriction, further):
                        banned[onward].append(run)
                    else:
                        runs.append(((*run, onward), further))
    return banned


def junction_table(network: Network, tracks: Tracks, warm_up: float) -> tuple[np.ndarray, np.ndarray]:
    """The junctions, and the approaching lanes that they point to."""
    junction, entry, _ = network.turn_ends
    junctions = JUNCTION.zeros(len(network.junctions))
    firsts = np.sort(np.unique(entry, return_index=True)[1])
    junctions["approaches"] = np.bincount(junction[firsts], minlength=len(junctions))
    junctions["first_approach"] = firsts_of(junctions["approaches"])

    # It holds a ticket for each vehicle that is in it, or on its way there.
    longest = np.zeros(len(network.lanes))
    np.maximum.at(longest, entry, quantise(tracks.tracks["length"][len(network.lanes) :][: len(entry)]))
    np.add.at(junctions["capacity"], junction[firsts], (10 + longest[entry[firsts]] / 8).astype(int))
    junctions["first_ticket"] = firsts_of(junctions["capacity"])

    for row, own in zip(junctions, network.junctions, strict=True):
        if plan := own.control.plan:
            row["phases"], row["amber"], row["all_red"] = len(plan.greens), _ms(plan.amber), _ms(plan.all_red)
            row["green"]["value"][: len(plan.greens)] = list(map(_ms, plan.greens))
            row["cycle"] = cycle = sum(map(_ms, plan.greens)) + len(plan.greens) * (_ms(plan.amber) + _ms(plan.all_red))
            row["lead"] = -_ms(warm_up + plan.offset) % cycle
    return junctions, entry[firsts].astype(np.int32)


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
