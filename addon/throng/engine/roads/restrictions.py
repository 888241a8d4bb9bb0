"""Turn restrictions, matched against the headings that a vehicle drives along."""

from collections.abc import Iterable
from itertools import groupby

from ..streets import Restriction


def breaks(restriction: Restriction, headings: Iterable[str]) -> bool:
    driven = tuple(heading for heading, _ in groupby(headings))
    *lead, last = restriction.headings
    return any(
        list(driven[index - len(lead) : index]) == lead and (driven[index] == last) != restriction.only
        for index in range(len(lead), len(driven))
    )


def is_under_way(restriction: Restriction, headings: Iterable[str]) -> bool:
    """Whether driving on from these headings could still break it, because of a turn already made."""
    driven = tuple(heading for heading, _ in groupby(headings))
    return any(driven[-count:] == restriction.headings[:count] for count in range(2, len(restriction.headings)))
