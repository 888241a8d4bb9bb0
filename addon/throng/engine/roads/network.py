"""Compiling streets: roads → links → open road and junction space → lanes → turns."""

from dataclasses import dataclass

import shapely

from ..world import Streets
from .lanes import Lane, lay_lanes
from .links import Link, split_roads
from .movements import find_movements
from .outline import outline
from .trim import Junction, trim
from .turns import Turn, lay_turns


@dataclass(frozen=True)
class Network:
    kerb: int  # 1 where traffic keeps left, -1 where it keeps right.
    open: list[Link]
    junctions: list[Junction]
    outlines: list[shapely.Polygon]
    lanes: list[Lane]
    turns: list[Turn]  # By junction, and those from one lane are together.
    entries: list[int]  # Lanes that start at the map's edge.
    exits: list[int]  # Lanes that end there.

    @property
    def tracks(self) -> list[Lane | Turn]:
        return [*self.lanes, *self.turns]


def compile_streets(streets: Streets) -> Network:
    kerb = 1 if streets.drive_side == "left" else -1
    trimmed = trim(split_roads(streets.roads))
    lanes, carriageways = lay_lanes(trimmed.open, kerb)
    arriving = {carriageway.link.end: carriageway for carriageway in carriageways}
    leaving = {carriageway.link.start: carriageway for carriageway in carriageways}
    outlines = [outline(junction.pieces) for junction in trimmed.junctions]

    turns: list[Turn] = []
    inland: set[int] = set()  # A junction with no way through is the map's edge, like a loose end.
    for index, junction in enumerate(trimmed.junctions):
        own = lay_turns(index, find_movements(junction, arriving, leaving, kerb), lanes, outlines[index], kerb)
        turns += sorted(own, key=lambda turn: turn.entry)
        if own:
            inland.update(node for piece in junction.pieces for node in (piece.start, piece.end))
    entries = [lane for way in carriageways if way.link.start not in inland for lane in way.lanes]
    exits = [lane for way in carriageways if way.link.end not in inland for lane in way.lanes]
    return Network(kerb, trimmed.open, trimmed.junctions, outlines, lanes, turns, entries, exits)
