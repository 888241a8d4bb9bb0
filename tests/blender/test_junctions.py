import csv

import bpy
import numpy as np
import pytest

from blender_support import drawn
from map_support import FAR, NEAR, UTM, shapes, zipped
from support import osm
from throng.blender import watch
from throng.blender.junctions.arrows import chosen_turns
from throng.blender.junctions.listing import is_listed
from throng.blender.playback.inputs import set_input
from throng.blender.playback.modifier import find_modifier, frames_folder
from throng.blender.roads.streets import read_streets
from throng.blender.roads.surface import compile_network


@pytest.fixture
def rule(scene, traffic):
    bpy.ops.throng.pick_junction()
    return scene.throng_junctions.rules[0]


def outcomes(scene):
    watch.refresh(scene)
    return [turn.outcome for turn in scene.throng_junctions.rules[0].turns]


def test_looking_at_a_junction_changes_nothing(scene, baked):
    bpy.ops.throng.pick_junction()
    bpy.ops.throng.pick_junction()
    assert len(scene.throng_junctions.rules) == 1
    assert sorted(outcomes(scene)) == ["Priority"] * 4 + ["Yield"] * 8
    assert not watch.changed_since_bake(scene)


def test_settings_survive_edits_to_the_roads(scene, rule):
    rule.turns[0].turn_class, rule.turns[5].turn_class = "banned", "stop"
    before = outcomes(scene)
    assert (before[0], before[5]) == ("Banned", "Stop")
    road = scene.objects["Road"]
    road.name, road.location.y, road.throng_road.speed_limit = "Renamed", 14, 60
    copy = road.copy()
    copy.location.y = -35
    scene.collection.objects.link(copy)
    assert [outcomes(scene)[index] for index in (0, 5)] == ["Banned", "Stop"]
    assert copy.throng_road.id != road.throng_road.id
    road.location.y = 500
    watch.refresh(scene)
    assert not rule.exists
    road.location.y = 14
    assert outcomes(scene)[0] == "Banned"
    bpy.ops.throng.forget(what="rule")
    assert read_streets(scene).rules == ()


def test_a_roundabout_lists_the_shares_that_its_junction_had(scene, rule):
    rule.turns[0].share, name = 70, rule.turns[0].name
    rule.control = "roundabout"
    assert outcomes(scene).count("Round") == 16
    assert (rule.turns[0].name, rule.turns[0].outcome, rule.turns[0].share) == (name, "Round", 70)
    assert sum(", back to" in turn.name for turn in rule.turns) == 4


def test_a_roundabout_s_rows_are_named_apart_and_leave_with_it(scene, rule):
    before, rule.control = sorted(turn.name for turn in rule.turns), "roundabout"
    assert len(outcomes(scene)) == len({turn.name for turn in rule.turns}) == 16 + 9
    rule.active_turn = rule.turns.find("From W, left to Road.001")
    chosen = {rule.turns[number].name for number in chosen_turns(watch.status(scene).network, rule)}
    assert chosen == {"From W, onto the ring", "To N, off the ring"}
    rule.turns["To S, off the ring"].turn_class, rule.control = "banned", "auto"
    watch.refresh(scene)
    assert sorted(turn.name for turn in rule.turns if is_listed(turn)) == [*before, "To S, off the ring"]


def test_a_ban_between_a_roundabout_s_close_arms_is_listed(scene, rule):
    scene.objects["Road.001"].rotation_euler.z, rule.control = 0.85, "roundabout"
    watch.refresh(scene)
    rule.turns["From W, right to Road.001"].turn_class = "banned"
    assert outcomes(scene).count("Banned") == 1


def test_a_junction_goes_with_the_last_road(scene, rule):
    bpy.data.batch_remove([obj for obj in scene.objects if obj.throng_road.is_road])
    watch.refresh(scene)
    assert not rule.exists


def test_a_marker_puts_up_signs(scene, rule):
    bpy.ops.throng.add_marker(kind="stop")
    assert set(outcomes(scene)) == {"Stop"}


def test_phases_can_be_edited_and_light_the_lamps(scene, traffic, rule):
    bpy.ops.throng.add_marker(kind="signal")
    bpy.ops.throng.edit_phases(action="COPY")
    assert [phase.green for phase in rule.phases] == [25, 25]
    rule.phases[0].green, rule.phases[1].green, rule.offset, scene.throng.warm_up = 4, 6, 1, 7
    bpy.ops.throng.edit_phases(action="ADD")
    bpy.ops.throng.edit_phases(action="REMOVE")
    assert compile_network(read_streets(scene)).junctions[0].control.plan.cycle == 20
    scene.frame_end = 500
    bpy.ops.throng.bake()

    def lit(frame):
        return sorted(name.split()[1] for name, _ in drawn(frame) if name.endswith("Light"))

    assert lit(1 + 24 * 0.5) == lit(1 + 24 * 9) == ["Red"] * 4
    assert lit(1 + 24 * 2) == lit(1 + 24 * 12) == ["Green", "Green", "Red", "Red"]
    assert lit(1 + 24 * 6) == ["Amber", "Amber", "Red", "Red"]
    set_input(find_modifier(traffic), "Offset", 6.0)
    assert "Amber" in lit(1)


def test_results_come_as_a_file_and_a_heat_map(scene, traffic, tmp_path):
    scene.objects["Road"].name, scene.frame_end = "=1+1", 480
    bpy.ops.throng.bake()
    bpy.ops.throng.export_results(filepath=str(tmp_path / "out.csv"))
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        lanes = [row for row in csv.DictReader(file) if row["type"] == "lane"]
    assert {row["name"] for row in lanes} == {"'=1+1", "Road.001"}
    bpy.ops.throng.heat_map(measure="flow_per_h")
    bpy.ops.throng.heat_map(measure="speed_kmh")
    (heat,) = (obj for obj in scene.objects if "Heat" in obj.name)
    shown = np.unique([value.value for value in heat.data.attributes["flow_per_h"].data])
    assert shown == pytest.approx(np.unique([float(row["flow_per_h"]) for row in lanes]), abs=0.01)
    bpy.ops.throng.heat_map(measure="NONE")
    assert not any("Heat" in obj.name for obj in scene.objects)


def test_a_damaged_heat_file_and_a_folder_for_a_name_are_refused(baked, tmp_path):
    (path,) = frames_folder(baked).parent.glob("*.heat.npz")
    for kept in (200, 0):
        path.write_bytes(path.read_bytes()[:kept])
        with pytest.raises(RuntimeError, match=r"^Error: The bake's file .* is damaged"):
            bpy.ops.throng.heat_map(measure="flow_per_h")
    with pytest.raises(RuntimeError, match="is a folder"):
        bpy.ops.throng.export_results(filepath=str(tmp_path))


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_zipped_shapefile_puts_signals_on_a_map(scene, tmp_path, unit):
    scene.unit_settings.scale_length = unit
    (tmp_path / "town.osm").write_text(osm([([(-99, 0), (0, 0), (99, 0)], {}), ([(0, 0), (0, 99)], {})]))
    (tmp_path / "signals.zip").write_bytes(zipped(shapes(NEAR, FAR, system=UTM)))
    bpy.ops.throng.import_map(filepath=str(tmp_path / "town.osm"))
    assert not any(own.control.plan for own in watch.status(scene).network.junctions)
    bpy.ops.throng.import_signals(filepath=str(tmp_path / "signals.zip"))
    watch.refresh(scene)
    assert sum(bool(own.control.plan) for own in watch.status(scene).network.junctions) == 1
