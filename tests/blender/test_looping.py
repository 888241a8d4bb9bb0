import bpy
import numpy as np
import pytest

from blender_support import go_to, played, stored
from support import places
from throng.blender.agents.cameras import life_of
from throng.blender.agents.fixes import pick
from throng.blender.bake_panel import notices
from throng.blender.directing.misses import reports_of
from throng.blender.playback.fixed import ids_of
from throng.blender.playback.keyed import AGENT
from throng.blender.playback.keyframes import convert
from throng.blender.playback.times import stored_times
from throng.blender.presets import build_preset
from throng.blender.watch import changed_since_bake, status
from throng.engine.presets import read_preset


@pytest.fixture
def looping(scene, traffic):
    scene.frame_end, scene.throng.loop, traffic.throng_traffic.count = 72, True, 4
    scene.throng.use_fps, scene.throng.fps = True, 12
    assert bpy.ops.throng.bake() == {"FINISHED"}
    return traffic


def test_playback_repeats_with_smooth_sub_frames(scene, looping):
    assert ("36 frames baked, as a loop.", "CHECKMARK") in notices(scene) and not changed_since_bake(scene)
    for frame in (73, 145, -71):
        assert np.allclose(played(frame)["place"], places(stored(1)), atol=1e-3)
    assert np.allclose(played(72 * 5 + 10.25)["place"], played(10.25)["place"], atol=1e-3)
    before, seam, after = (played(73 + offset) for offset in (-0.4, 0, 0.4))
    agents = np.intersect1d(before["agent"], after["agent"])
    before, seam, after = (own["place"][np.isin(own["agent"], agents)] for own in (before, seam, after))
    assert len(agents) >= 2 and np.abs(after - before).max() > 0.05
    assert np.allclose((before + after) / 2, seam, atol=0.01)
    assert stored_times(scene, looping, np.array([0, 72, 73, 75]))[0].tolist() == [36, 36, 1, 2]

    scene.throng.loop = False
    assert bpy.ops.throng.bake() == {"FINISHED"}
    assert np.allclose(played(200)["place"], places(stored(36)), atol=1e-3)


def test_a_keyframed_agent_comes_round_again(scene, looping):
    scene.frame_end, agent = 160, stored(1)["agent"][0]
    frames = np.arange(1.0, 160, 3)
    wanted = [own["place"][own["agent"] == agent] for own in map(played, frames)]
    (made,) = convert(scene, looping, lambda ids: ids == agent)
    assert made[AGENT] == agent and sum(map(len, wanted)) > 4
    for frame, place in zip(frames, wanted, strict=True):
        go_to(frame)
        assert made.hide_viewport != bool(len(place))
        assert not len(place) or np.allclose(made.location, place[0], atol=1e-3)


def test_a_camera_follows_a_trip_through_all_its_ids(scene, looping):
    scene.frame_end, trip = 1500, stored(1)["trip"][0]
    rows = np.concatenate([own[own["trip"] == trip] for own in map(stored, range(1, 37))])
    fix = pick(scene, looping, int(trip))
    assert sorted(ids_of(fix)) == np.unique(rows["agent"]).tolist() and len(ids_of(fix)) > 2
    life = life_of(scene, fix)
    first = life.rows[: np.argmax(np.diff(life.frames, append=0) != 1) + 1]
    assert len(np.unique(first["agent"])) == len(ids_of(fix))
    assert np.linalg.norm(np.diff(places(first), axis=0), axis=1).max() < 2


@pytest.mark.long
def test_the_hero_of_a_preset_meets_its_marks_in_a_loop(scene, device):
    build_preset(scene, read_preset("hero-drive"))
    own = scene.throng
    own.device, own.loop, own.use_fps, own.fps = device.name, True, True, 2
    assert bpy.ops.throng.bake() == {"FINISHED"}
    assert [outcome.is_met for outcome in status(scene).outcomes.values()] == [True] * 3
    (report,) = reports_of(scene)
    rows = stored(55)
    assert np.abs(places(rows[rows["trip"] == report.cast[0].agent]) - (1.625, 35, 0)).sum(axis=1).min() < 0.5


def test_ants_are_refused_before_anything_is_baked(scene, tmp_path):
    bpy.ops.throng.add_population(system="colonies")
    scene.throng.loop = True
    with pytest.raises(RuntimeError, match="can't loop"):
        bpy.ops.throng.bake()
    assert not list(tmp_path.rglob("throng_bakes"))
