"""Keys on demand, roads and signals, from the properties to the frames and the lamps."""

import bpy
import numpy as np
import pytest

from blender_support import bake_inputs, drawn, go_to, key, stored
from support import outside_audit
from throng.blender import watch
from throng.blender.junctions.holding import hold_keys
from throng.blender.overlays.streets import Signals
from throng.blender.playback.modifier import frames_folder
from throng.blender.presets import build_preset
from throng.blender.scene import played_through, read_world
from throng.blender.timeline import Timeline
from throng.engine.directing.report import read_report
from throng.engine.presets import read_preset


def settings_of(scene):
    return played_through(read_world(scene, timeline := Timeline(scene)), timeline).populations[0].settings


@pytest.fixture
def rule(scene, traffic):
    bpy.ops.throng.pick_junction()
    scene.throng_junctions.rules[0].control = "signals"
    watch.refresh(scene)
    return scene.throng_junctions.rules[0]


def test_keys_become_tracks_and_the_present_frame_does_not_matter(scene, traffic, rule):
    road, own = scene.objects["Road"].throng_road, traffic.throng_traffic
    own.demand, road.use_inflow, scene.frame_end = "FLOW", True, 72
    plain = bake_inputs(scene)
    key(own, "flow", (1, 100), (49, 500))
    key(road, "inflow", (1, 900), (49, 0))
    key(road, "closed", (1, False), (25, True))
    key(rule, "hold", (1, "PLAN"), (25, "PHASE_2"), (49, "ALL_RED"))
    found, digests = settings_of(scene), set()
    assert found["flow"][:21:10] == pytest.approx([100, 300, 500])
    assert found["inflows"][road.id][:21:10] == pytest.approx([900, 450, 0])
    assert found["closures"][road.id][9:11] == [0, 1]
    assert [found["holds"][rule.id][tick] for tick in (9, 10, 19, 20)] == [0, 2, 2, 9]
    assert hold_keys(scene) == ((rule.id, ((0, 0), (1000, 2), (2000, 9))),)
    for frame in (1, 30, 70):
        go_to(frame)
        digests.add(bake_inputs(scene))
    assert len(digests - {plain}) == 1


def test_a_keyed_number_and_a_closed_road_reach_the_frames(scene, traffic):
    scene.frame_end, scene.throng.use_fps, scene.throng.fps = 24 * 40, True, 1
    key(traffic.throng_traffic, "count", (120, 0), (121, 4))
    scene.objects["Road"].throng_road.closed = True
    bpy.ops.throng.bake()
    assert [len(stored(number)) for number in (1, 5)] == [0, 0]
    rows = np.concatenate([stored(number) for number in range(10, 41)])
    assert len(rows) > 60
    assert abs(rows["x"]).max() < 3


def test_the_lamps_and_the_overlay_show_a_hold(scene, traffic, rule):
    scene.frame_end, scene.throng.use_fps, scene.throng.fps = 24 * 20, True, 1
    key(rule, "hold", (1, "PHASE_1"), (49, "PHASE_2"), (289, "ALL_RED"))
    bpy.ops.throng.bake()
    overlay, states = Signals(watch.status(scene).network, dict(hold_keys(scene)), 20), []
    for second in (1, 3, 6, 8, 13, 19):
        lamps = [(name, matrix) for name, matrix in drawn(1 + 24 * second) if name.endswith("Light")]
        ways = (sorted({name for name, own in lamps if abs(own[axis, 0]) > 0.9}) for axis in (0, 1))
        states.append([next(c for c in ("Red", "Amber", "Green") if c in name) for (name,) in ways])
        start, lasts, cycle = overlay._times
        assert len(np.unique(overlay._colours[(second - start) % cycle < lasts], axis=0)) == len(set(states[-1]))
    assert sorted(map(" ".join, zip(*states, strict=True))) == [
        "Green Amber Red Red Red Red",
        "Red Red Red Green Amber Red",
    ]


def test_keys_stay_with_their_junction_when_another_is_removed(scene, traffic, rule):
    rules = scene.throng_junctions.rules
    key(rule, "hold", (1, "PHASE_1"))
    rules.add().id = "later"
    key(rules[1], "hold", (1, "PHASE_2"), (25, "PLAN"))
    scene.throng_junctions.active_rule = 0
    bpy.ops.throng.forget(what="rule")
    assert hold_keys(scene) == (("later", ((0, 2), (1000, 0))),)
    assert settings_of(scene)["holds"]["later"][9:11] == [2, 0]


def test_the_preset_s_hero_meets_its_marks_in_clean_traffic(scene, shared):
    build_preset(scene, read_preset("hero-drive"))
    bpy.ops.throng.bake()
    folder = frames_folder(scene.objects["Traffic"])
    assert [(own.is_met, own.late) for own in read_report(folder).outcomes] == [(True, 0)] * 3
    assert not outside_audit(folder, 24)["first_cases"]
