"""A map as it is in its file: nodes, ways and relations with their tags, in degrees."""

from dataclasses import dataclass, field

Tags = dict[str, str]
Box = tuple[float, float, float, float]  # West, south, east, north.


@dataclass(frozen=True)
class Way:
    nodes: list[int]
    tags: Tags


@dataclass(frozen=True)
class Relation:
    members: list[tuple[str, int, str]]  # "n", "w" or "r"; its id; its role.
    tags: Tags


@dataclass
class RawMap:
    places: dict[int, tuple[float, float]] = field(default_factory=dict)  # Longitude and latitude of each node.
    node_tags: dict[int, Tags] = field(default_factory=dict)
    ways: dict[int, Way] = field(default_factory=dict)
    relations: dict[int, Relation] = field(default_factory=dict)
