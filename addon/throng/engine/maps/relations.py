"""Turn restrictions from a raw map's relations."""

from ..streets import Restriction
from .raw import RawMap, Relation


class _Unusable(Exception):
    pass


def read_restrictions(raw: RawMap, roads: dict[int, tuple[str, str]], report: list[str]) -> list[Restriction]:
    """`roads` has the ids of the roads made from each way's start and end."""
    found = []
    for number, relation in sorted(raw.relations.items()):
        tags = relation.tags
        rule = tags.get("restriction") or tags.get("restriction:motorcar") or tags.get("restriction:motor_vehicle")
        if tags.get("type") != "restriction" or not rule or "motorcar" in tags.get("except", ""):
            continue
        try:
            if not rule.startswith(("no_", "only_")):
                raise _Unusable(f"restriction={rule!r} is not understood")
            for source in _members(relation, "from"):
                for target in _members(relation, "to"):
                    found.append(Restriction(_headings(raw, relation, source, target, roads), rule.startswith("only_")))
        except _Unusable as problem:
            report.append(f"Relation {number}: {problem}, so the turn restriction is ignored.")
    return found


def _members(relation: Relation, role: str) -> list[int]:
    if members := [ref for kind, ref, own in relation.members if own == role and kind == "w"]:
        return members
    raise _Unusable(f"it has no {role} way")


def _headings(
    raw: RawMap, relation: Relation, source: int, target: int, roads: dict[int, tuple[str, str]]
) -> tuple[str, ...]:
    via = [(kind, ref) for kind, ref, role in relation.members if role == "via"]
    between = [ref for kind, ref in via if kind == "w"]
    if missing := [way for way in (source, *between, target) if way not in roads]:
        raise _Unusable(f"way {missing[0]} is outside the extract or is not a road")
    nodes = [ref for kind, ref in via if kind == "n"]
    for forward in (True, False):
        node, left = raw.ways[source].nodes[-1 if forward else 0], list(between)
        if nodes and node != nodes[0]:
            continue
        headings = [f"+{roads[source][1]}" if forward else f"-{roads[source][0]}"]
        while True:  # Via ways may be listed in any order.
            way = next(
                (way for way in left or [target] if node in (raw.ways[way].nodes[0], raw.ways[way].nodes[-1])), None
            )
            if way is None:
                break
            along = raw.ways[way].nodes[0] == node
            headings.append(f"+{roads[way][0]}" if along else f"-{roads[way][1]}")
            if not left:
                return tuple(headings)
            left.remove(way)
            node = raw.ways[way].nodes[-1 if along else 0]
    raise _Unusable("its members do not join end to end")
