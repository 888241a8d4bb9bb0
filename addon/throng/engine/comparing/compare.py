"""A whole comparison, from two worlds to figures and a page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..compute.device import Device
from ..errors import ThrongError
from ..roads.network import compiled
from ..schedule import Schedule
from ..whole_files import replacing
from ..world import LIMITS as WORLD_LIMITS
from .counts import read_counts
from .fairness import warnings
from .findings import Counted, Finding, as_data, headline
from .page import Outcome, page
from .running import Plan, run
from .settings import DEMAND, LIMITS, MEASURES, STEPS, Comparison, about, streets_only
from .squares import Squares, as_places
from .turns import find_sites, named_like, named_turns, origin_of


def compare(device: Device, comparison: Comparison, progress: Callable[[int], None] = lambda _: None) -> dict[str, Any]:
    """Writes the page. `progress` is told often how many of STEPS are done, and may raise to stop."""
    for name, (least, most) in LIMITS.items():
        if not least <= getattr(comparison, name) <= most:
            raise ThrongError(f"A comparison takes from {least:,} to {most:,} {name}.")
    designs, plans = (comparison.a, comparison.b), plans_for(comparison)
    names = [name for plan in plans for name in plan.turns.values()]
    counted = read_counts(Path(comparison.counts), names) if comparison.counts else {}
    seeds = [(plans[0].world.seed + number) % int(WORLD_LIMITS["seed"][1] + 1) for number in range(comparison.seeds)]

    def tell(side: int, done: float) -> None:
        progress(int((side + done) / 2 * STEPS))

    figures = []
    try:
        with about(designs[1].name):
            Schedule(device, plans[1].world)  # So that a fault in B is told before A's long run.
        for side, (design, plan) in enumerate(zip(designs, plans, strict=True)):
            with about(design.name):
                figures.append(run(device, plan, seeds, partial(tell, side)))
    finally:
        device.finish()

    a, b = figures
    findings = [Finding(measure, a.get(measure.key), b.get(measure.key)) for measure in MEASURES]
    flows = [
        dict(zip(plan.turns.values(), own["turns"].mean(axis=0).tolist(), strict=True))
        for plan, own in zip(plans, figures, strict=True)
    ]
    counts = [Counted(name, count, (flows[0].get(name), flows[1].get(name))) for name, count in counted.items()]
    demands, verdict = (a[DEMAND], b[DEMAND]), headline(findings, comparison.seeds)
    notes = warnings(a, b, [list(own) for own in flows], comparison.seconds)
    with replacing(Path(comparison.page)) as partial_page:
        outcome = Outcome(comparison, plans, figures, findings, counts, verdict, notes)
        partial_page.write_text(page(outcome), encoding="utf-8", errors="replace")
    return as_data(comparison, findings, demands, counts) | {"verdict": verdict, "warnings": notes}


def plans_for(comparison: Comparison) -> list[Plan]:
    """Both get the longer warm-up."""
    designs = (comparison.a, comparison.b)
    warm_up = max(design.world.warm_up for design in designs)
    worlds = [
        replace(streets_only(own.world, own.name), seconds=comparison.seconds + 1, warm_up=warm_up) for own in designs
    ]
    networks = []
    for design, world in zip(designs, worlds, strict=True):
        with about(design.name):
            networks.append(compiled(world.streets))
            if not networks[-1].lanes:
                raise ThrongError("The roads have no lane that is long enough to drive on.")
    pairs = list(zip(worlds, networks, strict=True))
    first, second = (find_sites(network, origin_of(world)) for world, network in pairs)
    places = [as_places(lane.points) + origin_of(world) for world, network in pairs for lane in network.lanes]
    squares = Squares.over(np.concatenate(places))
    return [
        Plan(world, network, named_turns(sites), squares, comparison.seconds)
        for (world, network), sites in zip(pairs, (first, named_like(second, first)), strict=True)
    ]
