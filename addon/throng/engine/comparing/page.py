"""A comparison as one HTML page, which needs no other file, no network and no scripts."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import numpy as np

from . import charts
from .atlas import Atlas, verdicts
from .counts import GOOD_GEH
from .findings import Counted, Finding, with_margin
from .intervals import margin
from .markup import Part, table, tag
from .running import Plan
from .settings import Comparison
from .watching import Figures
from .words import BETTER, NOISE, SAME, WORSE, figure

_PILLS = {BETTER: "B is better", WORSE: "B is worse", NOISE: "Within the noise", SAME: "No difference"}
_MOST_ROADS = 8


@dataclass(frozen=True)
class Outcome:
    comparison: Comparison
    plans: list[Plan]  # For A and B,
    figures: list[Figures]  # as these are.
    findings: list[Finding]
    counts: list[Counted]
    verdict: str
    warnings: list[str]


def page(outcome: Outcome) -> str:
    chosen, plan, atlas = outcome.comparison, outcome.plans[0], Atlas(outcome.plans)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"{chosen.a.name} against {chosen.b.name}"),
        tag("style", Path(__file__).with_suffix(".css").read_text(encoding="utf-8")),
    )
    length = f"{chosen.seconds // 60:,} min" if chosen.seconds % 60 == 0 else f"{chosen.seconds:,} s"
    about = f"{chosen.seeds:,} seed{'s' * (chosen.seeds > 1)} of {length}, after {plan.world.warm_up:g} s of warm-up."
    about += " Figures are means with 95% intervals, and each dot is one seed." * (chosen.seeds > 1)
    main = tag(
        "main",
        tag("h1", _key("a"), chosen.a.name, " ", tag("small", "against"), " ", _key("b"), chosen.b.name),
        tag("p.about", about),
        tag("p.verdict", outcome.verdict),
        *(tag("p.warning", own) for own in outcome.warnings),
        tag("div.cards", *map(_card, outcome.findings)),
        *_where(outcome, atlas, "stood", "Where vehicles queue"),
        *_where(outcome, atlas, "people_stood", "Where people wait"),
        tag("h2", "Queues over time"),
        tag("p.about", "All the vehicles that are queueing in ", _key("a"), "and ", _key("b"), "or waiting to enter."),
        tag("div.card", charts.queues([own["queueing"] for own in outcome.figures], plan.period, plan.seconds)),
        *_counts(outcome.counts),
        tag(
            "footer",
            f"Simulated by Throng, from seed {plan.world.seed}. Differences are paired by seed, with Student's t. "
            "Intervals cover chance alone, and not how true the scenes are to life.",
        ),
    )
    return "<!DOCTYPE html>\n" + tostring(tag("html", head, tag("body", main), lang="en"), "unicode", method="html")


def _key(side: str) -> Element:
    return tag(f"span.key.{side}", side.upper())


def _pill(verdict: str, text: str = "") -> Element:
    return tag(f"span.pill.{verdict}", text or _PILLS[verdict])


def _signed(value: float) -> str:
    return ("+" if value > 0 else "\N{MINUS SIGN}" if value else "") + figure(abs(value))


def _change(values: np.ndarray) -> str:
    mean, half = float(values.mean()), float(margin(values))
    return _signed(mean) + (f" ({_signed(mean - half)} to {_signed(mean + half)})" if half > 0 else "")


def _card(finding: Finding) -> Element:
    measure, change = finding.measure, finding.change
    pills = [_pill(finding.verdict)] if finding.verdict in _PILLS else []
    return tag(
        "section.card",
        tag("header", tag("h3", measure.label), *pills),
        charts.bars(finding),
        tag("p", finding.words if change is None else f"Change: {_change(change)}"),
        tag("p.about", f"{measure.meaning}."),
    )


def _where(outcome: Outcome, atlas: Atlas, key: str, title: str) -> list[Element]:
    if not all(key in own for own in outcome.figures):
        return []
    a, b = (own[key] * 60 / outcome.comparison.seconds for own in outcome.figures)
    if not (a.any() or b.any()):
        return [tag("h2", title), tag("p.about", "Nowhere, in either design.")]
    legend = tag("span", _pill(BETTER, "Better"), _pill(WORSE, "Worse"), _pill(NOISE, "Noise"))
    headers = [
        [tag("h3", _key("a"), outcome.comparison.a.name)],
        [tag("h3", _key("b"), outcome.comparison.b.name)],
        [tag("h3", "Change"), legend],
    ]
    maps = atlas.maps(a, b, on_roads=key == "stood")
    roads = {name: np.split(own, 2) for name, own in atlas.by_road(np.vstack([a, b])).items()}
    rows: list[list[Part]] = []
    for name in sorted(roads, key=lambda own: -abs(np.subtract(*roads[own]).mean()))[:_MOST_ROADS]:
        first, second = roads[name]
        verdict = _pill(str(verdicts(second - first)) if (second - first).any() else SAME) if len(a) > 1 else ""
        rows.append([name, with_margin(first), with_margin(second), _change(second - first), verdict])
    size = outcome.plans[0].squares.size
    return [
        tag("h2", title),
        tag("p.about", f"A circle's area is the time spent there, in a square of {size:g} m. North is up."),
        tag(
            "div.cards",
            *(tag("div.card", tag("header", *own), drawn) for own, drawn in zip(headers, maps, strict=True)),
        ),
        tag("div.card", table(["Minutes an hour, by the nearest road", "A", "B", "Change", ""], rows, 1)),
    ]


def _counts(counts: list[Counted]) -> list[Element]:
    if not counts:
        return []
    junctions: dict[str, list[list[Part]]] = {}
    for own in counts:
        row: list[Part] = [own.name.source, own.name.target, f"{own.counted:,.0f}"]
        for flow, value in zip(own.simulated, own.geh, strict=True):
            pill = "" if value is None else _pill(BETTER if value < GOOD_GEH else WORSE, f"{value:.1f}")
            row += ["no turn" if flow is None else f"{flow:,.0f}", pill]
        junctions.setdefault(own.name.junction, []).append(row)
    header = ["From", "To", "Counted", "A", "GEH", "B", "GEH"]
    tables = (part for name, rows in junctions.items() for part in (tag("h3", name), table(header, rows, 2)))
    good = [
        sum(value is not None and value < GOOD_GEH for value in side)
        for side in zip(*(c.geh for c in counts), strict=True)
    ]
    about = (
        f"Vehicles an hour. GEH is under {GOOD_GEH:g}, which is a good fit, for {good[0]} of {len(counts)} turns in A"
    )
    return [
        tag("h2", "Turning counts"),
        tag("p.about", f"{about} and {good[1]} in B."),
        tag(
            "div.counts",
            tag("div.card", charts.fit(counts), tag("p.about", f"In the green band, GEH is under {GOOD_GEH:g}.")),
            tag("div.card", *tables),
        ),
    ]
