"""Which lanes each movement joins."""

from collections.abc import Iterator

from .lanes import CHANGING_ROOM
from .movements import Movement

_LANE_SHIFT_ROOM = 18.0  # A shorter way straight on is too short to move across in.


def pair_lanes(movement: Movement, movements: list[Movement], kerb: int) -> Iterator[tuple[int, int, int]]:
    """Each entry and exit lane, counted from the kerb, and by how many lanes the pair strays from the natural one."""
    entry, exit_ = movement.entry, movement.exit
    from_here = [m for m in movements if m.entry is entry]
    # At a roundabout with no arrows, every lane goes every way, so that nobody has to weave.
    at_ring = (entry.is_ring or exit_.is_ring) and not any(lane.arrows for lane in entry.lanes)
    if at_ring:
        sources, targets = entry.general, exit_.general
    else:
        sources = _by_arrows(movement, from_here, kerb) or _share(movement, from_here, entry.general, kerb)
        targets = _share(movement, [m for m in movements if m.exit is exit_], exit_.general, kerb)
    count = max(len(sources), len(targets))
    natural = {(sources[i * len(sources) // count], targets[i * len(targets) // count]) for i in range(count)}
    if at_ring:
        most_stray = int(exit_.link.length < CHANGING_ROOM and not exit_.is_ring)
    elif movement.is_straight:  # Drivers change lane after the junction, unless there is no room there.
        most_stray = int(exit_.link.length < CHANGING_ROOM and movement.length >= _LANE_SHIFT_ROOM)
    else:
        most_stray = len(exit_.lanes)
    for source in sources:
        for target in exit_.general:
            stray = min(abs(target - wanted) for start, wanted in natural if start == source)
            if stray <= most_stray:
                yield source, target, stray
    # With no room to change lane before a long junction, drivers sort themselves out inside it.
    if entry.link.length < CHANGING_ROOM <= movement.length:
        for source in entry.general:
            if source not in sources and not entry.lanes[source].arrows:
                nearest, target = min(natural, key=lambda pair: (abs(pair[0] - source), pair))
                yield source, target, abs(nearest - source)

    # A bus lane goes wherever the lane beside it does, and into a bus lane where there is one.
    bus_sources, bus_targets = ([i for i in range(len(way.lanes)) if i not in way.general] for way in (entry, exit_))
    for source in bus_sources:
        beside = min(entry.general, key=lambda lane: abs(lane - source))
        if beside in sources or movement.is_straight:
            yield source, min(bus_targets or targets, key=lambda lane: abs(lane - source)), 0
    for target in bus_targets if not bus_sources else ():
        yield min(sources, key=lambda lane: abs(lane - target)), target, 0


def _main(rivals: list[Movement]) -> Movement | None:
    straight = [m for m in rivals if m.is_straight]
    return max(straight, key=lambda m: (min(len(m.entry.lanes), len(m.exit.lanes)), m.cosine), default=None)


def _share(movement: Movement, rivals: list[Movement], lanes: list[int], kerb: int) -> list[int]:
    """Which of a carriageway's lanes go to this movement, among those that use it.

    The main movement has them all, and others the outer lane on their own side. With no main one, each side has half.
    """
    main = _main(rivals)
    if movement is main or len(rivals) == 1:
        return lanes
    middle = main.leftward if main else sum(m.leftward for m in rivals) / len(rivals)
    width = 1 if main else (len(lanes) + 1) // 2
    return lanes[:width] if kerb * (movement.leftward - middle) > 0 else lanes[-width:]


def _by_arrows(movement: Movement, rivals: list[Movement], kerb: int) -> list[int]:
    """The lanes whose arrows point this way. Arrows that would leave any lane with no exit are all ignored."""
    entry = movement.entry
    if not any(lane.arrows for lane in entry.lanes):
        return []
    main = _main(rivals)

    def lanes_for(m: Movement) -> list[int]:
        # At a shallow fork, a branch is signed by the side on which it leaves the main road.
        arrow = m.arrow if not main or m is main or not m.is_straight else "L" if m.leftward > main.leftward else "R"
        usual = _share(m, rivals, entry.general, kerb)
        return [
            i for i in entry.general if arrow in entry.lanes[i].arrows or (not entry.lanes[i].arrows and i in usual)
        ]

    used = {lane for m in rivals for lane in lanes_for(m)}
    return lanes_for(movement) if used == set(entry.general) else []
