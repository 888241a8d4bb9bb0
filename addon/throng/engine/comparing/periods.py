"""The ways in which people write how long a count took, such as "15 min", "veh/h" and "07:00-07:15".

Times are in minutes. A text that speaks of time in any other way is marked unclear, and is never guessed at.
"""

import re
from datetime import datetime
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from .count_cells import plain, words_of

HOUR = 60.0
DAY = 24 * HOUR
UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1 / 60),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 1.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "hourly"), HOUR),
    **dict.fromkeys(("day", "days", "daily"), DAY),
}
PERIOD_WORDS = {"duration", "period", "periods", "interval", "intervals"}
COUNT_WORDS = {"count", "counts", "counted", "vehicles", "veh", "vehs", "flow", "flows", "volume", "volumes", "vol"}
LINKING_WORDS = {"a", "the", "of", "in", "for", "per", "over", "every", "each", "are", "is", "no", "number", "rate"}
SURVEY_WORDS = {"survey", "surveyed", "observation", "observed", "counting", "turning", "traffic", "vehicle", "total"}
STREET = r"(street|st|road|rd|lane|avenue|ave|drive|way|close|hill)\b"

_LONGEST = 31 * DAY  # More than this is a time of day, as in "1700 hrs".
_ROUND_TIME = 5.0  # Counts start and end at multiples of this.
_NEIGHBOURS = PERIOD_WORDS | COUNT_WORDS | SURVEY_WORDS | {"totals", "bins", "data", "peak"}
_CONTEXT = 60  # Characters on either side of a length in which its neighbours are sought.
_ABBREVIATIONS = {
    r"\bvph(pl)?\b": "veh/h",
    r"\bvpm\b": "veh/min",
    r"\b(vpd|a?a[dw]t|a?awdt)\b": "veh/day",
    r"\b(a )?(quarter|1[/\N{FRACTION SLASH}]4)[ -](of )?(an )?h(our(ly)?|r)?\b": "15 min",
    r"\b(a )?(half|1[/\N{FRACTION SLASH}]2)[ -](an )?h(our(ly)?|r)?\b": "30 min",
    r"\b(km|miles|m) ?(/|per) ?(hour|hr|h|s)\b": "",  # A speed.
    rf"(?<!per )(?<!veh/)(?<!vehicles/)\b(day|week) {STREET}(?! (\d|count|survey|traffic))": "street",  # A name.
    rf"\b{STREET} \(s\)": "street",  # Its south arm, and not seconds.
}
_UNIT = "|".join(UNITS)
_LENGTH = re.compile(rf"(?<![\d.,:])(?<!\d[/\N{{FRACTION SLASH}}-])(?!0\d)(\d{{1,6}}(?:[.,]\d\d?)?)[ -]?({_UNIT})\b")
_RATE = re.compile(rf"(?:/ ?|\b(?:per|an|a|each|every) )({_UNIT})\b|\b(hourly|daily)\b")
_TO = r" ?(?:-|to|until|till|~) ?"
_CLOCK = r"\d{1,2}(?::\d\d){1,2}(?: ?[ap]m)?|\d{1,2}(?:\.\d\d)? ?[ap]m"
_RANGE = re.compile(rf"(?<![\d:.])({_CLOCK}|\d{{1,2}}(?={_TO}[\d:]{{1,5}} ?[ap]m)){_TO}({_CLOCK})(?![\d:])")
_CALENDAR = r"(day|night|weekday|weekend|month|year)"  # Alone, these may label a date.
_SIGNS_OF_TIME = (
    r"(?<![a-z])(secs?|seconds|mins?|mn|hrs?|hours?|hourly|ph|days|daily|weeks?|weekly|qtr|quarterly|dur)(?![a-z])",
    r"\b(months|monthly|years|yearly|annual(ly)?|annum|fortnight(ly)?|overnight)\b",
    rf"(\b(per|a|the|each|every|average|one|all|whole|full) |[(/]|\b\d\d?[ -]){_CALENDAR}\b",
    rf"\b{_CALENDAR} (total|count|flow|volume|traffic|average)",
    r"\b(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (to|till|until|o'clock|[ap]m)\b",
    r"minut|durat|period|interval|elapsed|time(span|frame|slot|step|window)",
    r"dauer|stunde|\bzeit(raum)?\b|\b(std|dur[ée]e|heures?|duraci[óo]n|horas?)\b|[分秒]|小[時时]",  # Not English.
    r"\d ?[hs](?![a-z])|\d[m'](?![a-z])|/ ?[hsd]\b|\([hs]\)|\bfor \d+ m\b",  # A unit of one letter.
    r"[(/]quarter|\b(one|all|whole|full|half)[ -]day\b|\bper (cycle|phase|green|lane|\d+)\b|\btime\W+\d+$",
    r"\d ?[x\N{MULTIPLICATION SIGN}](?![a-z])",  # As in "4 x 15 min".
    r"\b\d{1,2}[.h]?[0-5][05] ?(-|to) ?\d{1,2}[.h]?[0-5][05]\b",  # "1600-1615" may be times of day.
)
_SIGN_OF_TIME = re.compile("|".join(_SIGNS_OF_TIME))


class Kind(Enum):
    LENGTH = auto()  # "15 min": the vehicles were seen in this long.
    WINDOW = auto()  # "07:00-07:15": the same, between two times of day.
    RATE = auto()  # "veh/h": the figure has been scaled to this long, however long the count took.


class Period(NamedTuple):
    kind: Kind
    minutes: float
    source: str  # What the file says, for an error to quote.
    start: float | None = None


class Reading(NamedTuple):
    """What a text says of time."""

    periods: tuple[Period, ...]
    rest: str  # The text without them.
    is_unclear: bool  # The rest speaks of time too, so the periods can't be relied on.


def spelt_out(text: str) -> str:
    """Return the text with its words apart, one kind of dash, and its abbreviations of time written out."""
    text = plain(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", text))
    text = re.sub(r"[\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}]", "-", text)
    text = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", text)
    for abbreviation, meaning in _ABBREVIATIONS.items():
        text = re.sub(abbreviation, meaning, text)
    return text


@lru_cache(maxsize=1024)
def read_periods(text: str) -> Reading:
    """Find the periods in a heading, a cell or a title."""
    periods = []

    def take_window(match: re.Match[str]) -> str:
        if (window := read_window(match[1], match[2], text)) is None:
            return match[0]
        periods.append(window)
        return " "

    def take_length(match: re.Match[str]) -> str:
        minutes = float(match[1].replace(",", ".")) * UNITS[match[2]]
        if not 0 < minutes <= _LONGEST or not _describes_the_count(match):
            return match[0]
        periods.append(Period(Kind.LENGTH, minutes, text))
        return " "

    def take_rate(match: re.Match[str]) -> str:
        periods.append(Period(Kind.RATE, UNITS[match[1] or match[2]], text))
        return " "

    def take_peak_hour(_: re.Match[str]) -> str:
        periods.append(Period(Kind.WINDOW, HOUR, text))
        return " "

    rest = _RANGE.sub(take_window, spelt_out(text))
    rest = _LENGTH.sub(take_length, rest)
    rest = _RATE.sub(take_rate, rest)
    rest = re.sub(r"\b(peak|rush)[ -]hour\b", take_peak_hour, rest)
    if periods:  # In "period: 15 min", the word is accounted for.
        rest = re.sub(rf"\b({'|'.join(PERIOD_WORDS)})\b", " ", rest)
    is_unclear = bool(_SIGN_OF_TIME.search(rest) or _RANGE.search(rest))
    return Reading(tuple(periods), rest.strip(), is_unclear)


def _describes_the_count(length: re.Match[str]) -> bool:
    """Tell "15 min counts" and "counted for 15 min" from "after 15 min of rain", by the words on either side."""
    start, end = length.span()
    before = words_of(re.split(r"[,;:(\[/]| - ", length.string[max(0, start - _CONTEXT) : start])[-1])
    after = words_of(re.split(r"[,;:.()\]/]| - ", length.string[end : end + _CONTEXT])[0])
    if after and after[0] in _NEIGHBOURS:
        return True
    meaningful = [word for word in before if word not in LINKING_WORDS]
    if meaningful:
        return meaningful[-1] in _NEIGHBOURS
    return not after


def times_of_day(text: str) -> list[str]:
    return re.findall(rf"(?<![\d:.])(?:{_CLOCK})\b", spelt_out(text))


def read_range(cell: str) -> Period | None:
    """Read a cell that is known to hold times, where "0700-0715" and "7.00-7.15" can't be years or dates."""
    ends = re.split(_TO, spelt_out(cell))
    return read_window(ends[0], ends[1], cell) if len(ends) == 2 else None


def read_window(first: str, last: str, source: str) -> Period | None:
    """Return the period between two times, or None if it can't be told for sure."""
    end = read_time(last)
    start = read_time(first)
    half_of_day = re.search(r"[ap]m$", spelt_out(last))
    if half_of_day and end is not None and (shared := read_time(f"{first} {half_of_day[0]}")) is not None:
        start = shared if shared < end else (shared - DAY / 2) % DAY  # As in "4-5 pm" and "11-1 pm".
    if start is None or end is None:
        return None
    minutes = end - start
    if -DAY < minutes < -DAY / 2:  # It runs past midnight.
        minutes += DAY
    # "07:00-07:14" may or may not take in its last minute.
    may_be_inclusive = start % _ROUND_TIME <= 1 and minutes % _ROUND_TIME >= _ROUND_TIME - 1
    if not 0 < minutes <= _LONGEST or may_be_inclusive:
        return None
    return Period(Kind.WINDOW, minutes, source, start)


def read_time(cell: str) -> float | None:
    """Return the minutes since midnight, or since the calendar began if there is a date in ISO form."""
    text = spelt_out(cell)
    if dated := re.fullmatch(r"(\d{4}-\d\d-\d\d)[ t](.+?)z?", text):
        time = read_time(dated[2])
        try:
            return None if time is None else datetime.fromisoformat(dated[1]).toordinal() * DAY + time
        except ValueError:
            return None
    clock = re.fullmatch(r"(\d{1,2})(?:[:.h]?([0-5]\d)(?::([0-5]\d))?)? ?([ap]m)?", text)
    if clock is None or not (clock[2] or clock[4]) or re.fullmatch(r"\d{3}", text):
        return None
    hours = int(clock[1])
    if hours > (12 if clock[4] else 24):
        return None
    if clock[4]:
        hours = hours % 12 + (12 if clock[4] == "pm" else 0)
    return hours * HOUR + int(clock[2] or 0) + int(clock[3] or 0) / 60
