"""Frame rates, start frames, several scenes and awkward names."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_support import go_to, key, played, stored
from support import places
from throng.blender import watch
from throng.blender.playback.keyed import AGENT, keyed_agents
from throng.blender.playback.modifier import frames_folder

NAME = "交差点 {frame} #01 é"


def set_range(scene, start, end, folder):
    """Blender takes no negative start from a user or a script, but an imported cache brings its own."""
    if start < 0:
        bpy.ops.mesh.primitive_cube_add()
        key(bpy.context.object, "location", (start, (0, 0, 0)), (end, (1, 0, 0)))
        file = {"filepath": str(folder / "shot.abc"), "as_background_job": False}
        bpy.ops.wm.alembic_export(start=start, end=end, selected=True, **file)
        bpy.ops.wm.alembic_import(**file)
    else:
        scene.frame_start, scene.frame_end = start, end
    assert (scene.frame_start, scene.frame_end) == (start, end)


@pytest.mark.long
@pytest.mark.parametrize(("fps", "base", "start"), [(24, 1.001, 1001), (2997, 125, 0), (120, 1, 1001), (30, 1, -20)])
def test_each_frame_shows_its_own_moment(scene, traffic, tmp_path, fps, base, start):
    scene.render.fps, scene.render.fps_base = fps, base
    rate = fps / scene.render.fps_base
    set_range(scene, start, start + 59, tmp_path)
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.throng.add_population(system="particles")
    own = scene.objects["Particles"].throng_particles
    own.count, own.burst_time, own.random_speed, own.look = 20, 0.25, 0, "BALLS"
    own.emitter.empty_display_size = 1e-3
    key(own.emitter, "location", (start + 0.1 * rate, (0, 0, 0)), (start + 0.2 * rate, (5, 0, 0)))
    bpy.ops.throng.bake()
    assert (traffic.throng_population.frames, watch.changed_since_bake(scene)) == (60, False)
    assert places(stored(60, "Particles")).mean(axis=0) == pytest.approx((5, 0, 0), abs=0.01)
    assert [len(played(start + round(at * rate), "Particles")["agent"]) for at in (0.18, 0.32)] == [0, 20]
    for offset, number in ((-30, 1), (0, 1), (1, 2), (37, 38), (59, 60), (70, 60)):
        assert played(start + offset)["place"][:, :2] == pytest.approx(places(stored(number))[:, :2], abs=1e-4)
    first, second = stored(30), stored(31)
    assert (second["x"] - first["x"]) * rate == pytest.approx(first["vx"], abs=0.01)
    between = played(start + 29.5)["place"]
    assert between[:, :2] == pytest.approx((places(first) + places(second))[:, :2] / 2, abs=1e-3)
    bpy.ops.throng.convert()
    go_to(start + 29.5)
    shown = sorted((obj for obj in keyed_agents(traffic) if not obj.hide_viewport), key=lambda obj: obj[AGENT])
    assert np.array([obj.location for obj in shown]) == pytest.approx(between, abs=1e-3)


def test_the_frame_rate_does_not_change_the_simulation(scene, traffic):
    rows = []
    for fps, base, number in ((120, 1, 1002), (24, 1.001, 201)):  # Both are 8.3417 s in.
        scene.render.fps, scene.render.fps_base, scene.frame_end = fps, base, number
        bpy.ops.throng.bake()
        rows.append(places(stored(number)))
    assert rows[0] == pytest.approx(rows[1], abs=0.002)


def named(scene, start):
    return [obj for obj in scene.objects if obj.name.startswith(start)]


@pytest.mark.long
@pytest.mark.parametrize("kind", ["FULL_COPY", "LINK_COPY", "EMPTY"])
def test_a_second_scene_leaves_the_first_alone(scene, baked, kind):
    def state():
        made = [obj for name in ("Road Surface", "Street Lamps") for obj in named(scene, name)]
        return [(len(obj.data.vertices), obj.scale[:]) for obj in made], baked.throng_population.folder

    before = state()
    bpy.ops.scene.new(type=kind)
    other = bpy.context.scene
    assert other != scene
    if kind == "LINK_COPY":  # A population has one bake, so each scene needs its own.
        other.collection.objects.unlink(baked)
    other.unit_settings.scale_length, other.cursor.location, other.render.fps = 0.5, (0, 70, 0), 30
    bpy.ops.throng.add_road()
    if kind != "FULL_COPY":
        bpy.ops.throng.add_population(system="traffic")
    bpy.ops.throng.bake()
    assert state() == before
    assert [obj.scale.x for name in ("Traffic", "Road Surface", "Street Lamps") for obj in named(other, name)] == [
        2
    ] * 3
    assert not watch.changed_since_bake(other)
    assert not watch.changed_since_bake(scene)


def test_awkward_names_bake_play_and_move(scene, traffic, tmp_path):
    bpy.ops.throng.add_population(system="colonies")
    scene.name, traffic.name, scene.objects["Ants"].name = NAME, NAME, "../Муравьи {0}"
    (tmp_path / NAME).mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / NAME / f"{NAME}.blend"))
    bpy.ops.throng.bake()
    bpy.ops.wm.save_mainfile()
    moved = (tmp_path / NAME).rename(tmp_path / "مشروع {} 2")
    bpy.ops.wm.open_mainfile(filepath=str(moved / f"{NAME}.blend"))
    for name in (NAME, "../Муравьи {0}"):
        assert moved in frames_folder(bpy.data.objects[name]).resolve().parents
        assert played(20, name)["place"][:, :2] == pytest.approx(places(stored(20, name))[:, :2], abs=1e-4)
    assert Path(bpy.path.abspath(bpy.data.objects["../Муравьи {0}"].throng_population.image.filepath)).is_file()
