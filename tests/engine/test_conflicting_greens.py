"""Turns that conflict and are green together are a problem, unless one gives way as in Throng's own plans."""

from dataclasses import replace

import pytest

from support import crossroads, random_roads
from throng.engine.maps.importing import import_map
from throng.engine.presets import preset_names, read_preset
from throng.engine.problems import road_problems
from throng.engine.roads.network import compile_streets
from throng.engine.streets import SIGNALS, YIELD, JunctionRule, Streets, TurnRule


def conflicts_in(streets):
    return [problem for problem in road_problems(compile_streets(streets)) if "green together" in problem.text]


def crossroads_with(*turns, greens=(20, 20), side="right"):
    return Streets(tuple(crossroads()), side, rules=(JunctionRule("x y 1", SIGNALS, turns, greens),))


def with_plans_taken_over(streets):
    """Give junctions signals, and copy each plan into the junction's settings as Edit Phases does.

    A tangle of many arms is left out, since it can need more phases than a plan may have.
    """
    junctions = compile_streets(streets).junctions
    ids = [junction.ids[0] for junction in junctions if junction.ids and len(junction.layout.arms) <= 5]
    signalled = replace(streets, rules=tuple(JunctionRule(name, SIGNALS) for name in ids))
    rules = []
    for junction in compile_streets(signalled).junctions:
        if plan := junction.control.plan:
            turns = tuple(TurnRule(*movement.key, phases=phases) for movement, phases in plan.phases.items())
            rules.append(JunctionRule(junction.ids[0], SIGNALS, turns, plan.greens))
    assert rules
    return replace(streets, rules=tuple(rules))


@pytest.mark.parametrize("side", ["left", "right"])
def test_crossing_streams_in_one_phase_are_listed_with_a_place(side):
    turns = TurnRule("+x", "+x", phases=0b100), TurnRule("+y", "+y", phases=0b100)
    (problem,) = conflicts_in(crossroads_with(*turns, greens=(20, 20, 20), side=side))
    for part in ("phase 3", '"From W, ahead to Road x"', '"From S, ahead to Road y"'):
        assert part in problem.text
    assert problem.place == pytest.approx((0, 0, 0), abs=2)
    assert not problem.stops_bake


def test_a_plan_with_too_few_phases_is_listed():
    (problem,) = conflicts_in(crossroads_with(greens=(30,)))
    assert "phase 1" in problem.text
    assert problem.text.count("ahead") == 2


def test_a_turn_that_is_always_green_is_listed_unless_it_merges_and_is_told_to_give_way():
    merging, crossing = TurnRule("+y", "+x", phases=0b11), TurnRule("+y", "-x", phases=0b11)
    assert len(conflicts_in(crossroads_with(merging))) == 1
    assert conflicts_in(crossroads_with(replace(merging, turn_class=YIELD))) == []
    assert len(conflicts_in(crossroads_with(replace(crossing, turn_class=YIELD)))) == 1


def test_presets_have_none():
    for name in preset_names():
        if (streets := read_preset(name).streets).roads:
            assert conflicts_in(streets) == [], name


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_generated_plan_has_none_when_the_user_takes_it_over(seed):
    assert conflicts_in(with_plans_taken_over(Streets(tuple(random_roads(seed))))) == []


@pytest.mark.parametrize(("name", "side"), [("taipei.osm", "right"), ("leeds_lefthand.osm", "left")])
def test_real_maps_have_none(shared, name, side):
    assert conflicts_in(import_map(shared / "maps" / name, side).streets) == []
