"""Telling how a bake took its direction."""

from collections.abc import Iterator
from dataclasses import replace

import bpy

from ...engine.directing.report import Outcome, Report, read_report
from ...engine.problems import Problem
from ..animation import frame_rate
from ..playback.modifier import frames_folder
from ..systems import baked_populations
from ..units import length_text
from .heroes import heroes_of, marks_of


def reports_of(scene: bpy.types.Scene) -> list[Report]:
    return [read_report(frames_folder(obj)) for obj in baked_populations(scene)]


def miss_text(outcome: Outcome, rate: float) -> str:
    """By how much, to follow "misses"."""
    distance = "as it is not on the map then" if outcome.metres is None else f"by {length_text(outcome.metres)}"
    if outcome.late is None:
        return f"{distance}, and never gets there"
    if not (frames := round(outcome.late * rate)):
        return f"{distance}, as it does not stay"
    return f"{distance}, and is {abs(frames):,} frame{'s' * (abs(frames) > 1)} {'late' if frames > 0 else 'early'}"


def outcomes_of(scene: bpy.types.Scene, reports: list[Report]) -> dict[str, Outcome]:
    """By the marks' present names, for a bake that is current. Either may have been renamed since, so order tells."""
    found = {}
    for population, report in zip(baked_populations(scene), reports, strict=False):
        heroes = [own for own in heroes_of(scene) if own.throng_hero.system == population.throng_population.system]
        for hero, cast in zip(heroes, report.cast, strict=False):
            own = (outcome for outcome in report.outcomes if outcome.hero == cast.hero)
            for mark, outcome in zip(marks_of(hero, scene), own, strict=False):
                found[mark.name] = replace(outcome, hero=hero.name, mark=mark.name)
    return found


def misses(scene: bpy.types.Scene, outcomes: dict[str, Outcome]) -> Iterator[Problem]:
    rate = frame_rate(scene)
    for hero in (own for own in heroes_of(scene) if baked_populations(scene, own.throng_hero.system)):
        for mark in marks_of(hero, scene):
            if (outcome := outcomes.get(mark.name)) and not outcome.is_met:
                yield Problem(_sentence(outcome, rate), outcome.place)
            elif not outcome and (mark.throng_mark.use_at or mark.throng_mark.use_until):
                yield Problem(f'"{mark.name}" is set for a frame after the end of the bake.')


def missed_marks(scene: bpy.types.Scene) -> list[str]:
    """For the command line and the end of a bake, with the names that they were baked under."""
    outcomes = (own for report in reports_of(scene) for own in report.outcomes)
    return [_sentence(outcome, frame_rate(scene)) for outcome in outcomes if not outcome.is_met]


def _sentence(outcome: Outcome, rate: float) -> str:
    return f'"{outcome.hero}" misses "{outcome.mark}" {miss_text(outcome, rate)}.'
