"""The commands and the exports overwrite no work, and pass off no wrong result as a right one."""

import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_support import key, played, stored
from support import CROSS_MAP
from throng.blender import watch
from throng.blender.bake_panel import notices
from throng.blender.cli import baking
from throng.blender.cli.command import main
from throng.blender.playback.inputs import input_property, set_input
from throng.blender.playback.modifier import find_modifier, frames_folder
from throng.blender.playback.times import stored_times
from throng.blender.render_warning import warnings
from throng.blender.takes.keeping import takes_of


@pytest.fixture
def command(capfd):
    """Runs a command in this process, and returns its status and what it wrote to standard error."""

    def run(*arguments):
        capfd.readouterr()
        status = main(list(map(str, arguments)))
        run.output, said = capfd.readouterr()
        return status, said

    return run


@pytest.fixture
def shot(scene, baked):
    """A baked crossroads that is quick to render."""
    bpy.ops.object.camera_add(location=(0, 0, 60))
    scene.camera = bpy.context.object
    scene.render.engine, scene.render.resolution_percentage = "CYCLES", 1
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    scene.throng_directing.use_view = False
    return scene


@pytest.fixture
def render(command, tmp_path):
    """Saves the open file and renders it. Returns why it was refused, or nothing."""

    def run(*options, name="out.png"):
        bpy.ops.wm.save_mainfile()
        (out := tmp_path / name).unlink(missing_ok=True)
        status, said = command("render", bpy.data.filepath, out, *options)
        assert (status, len(said.splitlines())) == ((0, 0) if out.exists() else (1, 1)), said
        return said

    return run


def playback():
    return find_modifier(bpy.data.objects["Traffic"])


@pytest.mark.parametrize("name", ["new", "import"])
def test_an_existing_file_is_replaced_only_by_force(scene, command, tmp_path, name):
    (town := tmp_path / "town.osm").write_text(CROSS_MAP, encoding="utf-8")
    source, file = "conversion" if name == "new" else town, Path(bpy.data.filepath)
    mine = file.read_bytes()
    status, said = command(name, source, file)
    assert (status, "--force" in said, file.read_bytes()) == (1, True, mine)
    assert command(name, source, file, "--force")[0] == 0
    assert file.read_bytes() != mine


@pytest.fixture
def bake_while_saving(traffic, command, monkeypatch, tmp_path):
    """Runs `throng bake`, and has an edited file saved over its file as soon as it has begun to wait."""

    def run(edit, *options):
        bpy.ops.wm.save_mainfile()
        file, wait = bpy.data.filepath, baking._wait_for
        edit(bpy.context.scene)
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "edited.blend"), copy=True)
        monkeypatch.setattr(
            baking, "_wait_for", lambda bake: (shutil.copy(tmp_path / "edited.blend", file), wait(bake))
        )
        outcome = command("bake", file, *options)
        bpy.ops.wm.open_mainfile(filepath=file)
        return outcome

    return run


def test_edits_that_are_saved_during_a_bake_are_kept_with_it(bake_while_saving):
    def edit(scene):
        scene.collection.objects.link(bpy.data.objects.new("An Hour's Work", None))
        scene.objects["Traffic"].name = "Rush Hour"

    status, said = bake_while_saving(edit, "--seed", 7, "--seconds", 1)
    scene = bpy.context.scene
    assert (status, "is current" in said) == (0, True)
    assert ("An Hour's Work" in scene.objects, scene.throng.seed, scene.frame_end) == (True, 7, 24)
    assert len(played(9, "Rush Hour")["agent"])
    assert not watch.changed_since_bake(scene)


def test_edits_that_outdate_the_bake_are_kept_and_it_says_so(bake_while_saving):
    status, said = bake_while_saving(lambda scene: setattr(scene.throng, "seed", 3), "--seed", 7)
    assert (status, "out of date" in said, bpy.context.scene.throng.seed) == (0, True, 3)
    assert len(played(9)["agent"])
    assert watch.changed_since_bake(bpy.context.scene)


def test_a_bake_that_the_user_has_made_meanwhile_goes_on_playing_and_both_are_takes(bake_while_saving):
    theirs = []

    def edit(scene):
        scene.throng.seed = 3
        bpy.ops.throng.bake()
        theirs.append(played(9)["place"])

    status, said = bake_while_saving(edit)
    assert (status, "is current" in said, len(takes_of(bpy.context.scene))) == (0, True, 2)
    assert played(9)["place"] == pytest.approx(theirs[0])


def test_a_file_that_has_lost_its_populations_meanwhile_is_left_as_it_is(bake_while_saving):
    status, said = bake_while_saving(lambda scene: bpy.data.objects.remove(scene.objects["Traffic"]))
    (bake,) = Path(bpy.data.filepath).parent.glob("throng_bakes/*")
    assert (status, str(bake) in said, "Traffic" in bpy.data.objects) == (1, True, False)


def test_a_bake_prints_every_problem_and_its_json_alone(scene, traffic, command):
    for number in range(6):
        bpy.ops.throng.add_road()
        bpy.context.object.location.y = 200 + 50 * number
        bpy.context.object.data.splines[0].bezier_points[1].co.z = 90
    watch.refresh(scene)
    listed = [f"throng: {problem.text}" for problem in watch.status(scene).problems]
    bpy.ops.wm.save_mainfile()
    status, said = command("bake", bpy.data.filepath, "--seconds", 0.1, "--json")
    assert (status, len(listed)) == (0, 6)
    assert [line for line in said.splitlines() if line.startswith("throng:")] == listed
    assert json.loads(command.output)["populations"][0]["name"] == "Traffic"


@pytest.mark.parametrize("lost", ["library", "object"])
def test_a_scene_with_missing_linked_data_is_not_baked(scene, traffic, command, tmp_path, lost):
    library, road = tmp_path / "roads.blend", scene.objects["Road.001"]
    bpy.data.libraries.write(str(library), {road})
    bpy.data.objects.remove(road)
    bpy.ops.wm.link(directory=f"{library}/Object/", files=[{"name": "Road.001"}])
    bpy.ops.wm.save_mainfile()
    saved = Path(bpy.data.filepath).read_bytes()
    library.unlink()
    if lost == "object":
        bpy.data.libraries.write(str(tmp_path / "other.blend"), {scene.objects["Road"]})
        (tmp_path / "other.blend").rename(library)
    status, said = command("bake", bpy.data.filepath)
    assert (status, str(library) in said, '"Road.001"' in said) == (1, True, True)
    assert Path(bpy.data.filepath).read_bytes() == saved
    assert str(library) in watch.status(bpy.context.scene).problem


def test_a_missing_linked_population_is_not_rendered_as_empty_streets(shot, render, tmp_path):
    library, traffic = tmp_path / "traffic.blend", shot.objects["Traffic"]
    bpy.data.libraries.write(str(library), {traffic})
    bpy.data.objects.remove(traffic)
    bpy.ops.wm.link(directory=f"{library}/Object/", files=[{"name": "Traffic"}])
    library.unlink()
    assert f'{library} is missing, and the scene needs "Traffic"' in render()
    assert render("--allow-stale") == ""


@pytest.fixture
def scripts_blocked_again():
    yield
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.preferences.filepaths.use_scripts_auto_execute = False


def drive_emitter(scene, expression):
    scene.frame_end = 4
    bpy.ops.throng.add_population(system="particles")
    scene.objects["Emitter"].driver_add("location", 0).driver.expression = expression
    bpy.ops.wm.save_mainfile()


def test_a_python_driver_is_refused_until_scripts_are_allowed(scene, command, scripts_blocked_again):
    drive_emitter(scene, "float(str(100 * frame).strip())")
    status, said = command("bake", bpy.data.filepath)
    assert (status, 'location on "Emitter" is not allowed' in said, "--allow-scripts" in said) == (1, True, True)
    assert command("bake", bpy.data.filepath, "--allow-scripts", "--json")[0] == 0
    assert stored(1, "Particles")["x"].mean() == pytest.approx(100, abs=3)


def test_a_python_driver_that_fails_is_refused(scene, command, scripts_blocked_again):
    drive_emitter(scene, "from_an_add_on(frame)")
    status, said = command("bake", bpy.data.filepath, "--allow-scripts")
    assert (status, 'location on "Emitter" fails' in said) == (1, True)


def test_a_simple_driver_needs_no_scripts(scene, command):
    drive_emitter(scene, "100 * frame")
    assert command("bake", bpy.data.filepath)[0] == 0
    assert stored(1, "Particles")["x"].mean() == pytest.approx(100, abs=3)


def test_a_stale_bake_is_rendered_only_on_purpose(shot, render):
    assert render() == ""
    bpy.data.objects["Road"].location.y = 5
    assert 'The bake of "Traffic" is out of date' in render()
    assert render("--allow-stale") == ""
    bpy.data.objects["Road"].location.y = 0
    bpy.context.scene.render.fps = 30
    assert "out of date" in render()


def test_frames_past_the_end_are_rendered_only_on_purpose(shot, render):
    assert render("--frame", 48) == ""
    assert 'Frame 49 is past the end of the bake of "Traffic"' in render("--frame", 49)
    assert render("--frame", 49, "--allow-stale") == ""
    bpy.context.scene.frame_end = 60
    assert render("--frame", 48) == ""
    assert "Frame 49 is past the end" in render(name="film.mp4")
    assert notices(bpy.context.scene) == [("The frame range has changed since the bake.", "ERROR")]
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 48
    assert "Frame 0 is before the bake" in render(name="film.mp4")


def test_the_user_s_own_speed_offset_and_keyed_time_decide_where_the_end_is(shot, render):
    shot.frame_start, shot.frame_end = 10, 96
    set_input(playback(), "Speed", 0.5)
    assert render("--frame", 96) == ""
    set_input(playback(), "Offset", 1.0)
    assert "past the end" in render("--frame", 50)
    set_input(playback(), "Offset", -1.0)
    assert render("--frame", 10) == render("--frame", 140) == ""
    set_input(playback(), "Use Keyed Time", True)
    owner, path = input_property(playback(), "Time")
    for frame, seconds in ((1, 0.0), (500, 2.0), (600, 2.5)):
        set_input(playback(), "Time", seconds)
        owner.keyframe_insert(path, frame=frame)
    assert render("--frame", 500) == ""
    assert "past the end" in render("--frame", 600)


def test_a_bake_with_its_own_length_and_rate_renders_to_its_last_frame(shot, command, render):
    bpy.ops.wm.save_mainfile()
    command("bake", bpy.data.filepath, "--seconds", 1.3, "--fps", 3.3)
    assert not watch.changed_since_bake(bpy.context.scene)
    assert render("--frame", bpy.context.scene.frame_end) == ""


def test_time_remapping_moves_the_end_as_it_moves_the_playback(shot, render):
    expected = played(20)["place"]
    shot.render.frame_map_new = 200
    assert played(40)["place"] == pytest.approx(expected)
    assert stored_times(shot, shot.objects["Traffic"], np.array([40]))[0].tolist() == [20]
    assert render("--frame", 96) == ""
    assert "past the end" in render("--frame", 98)


def test_a_damaged_frame_is_never_rendered_and_the_next_bake_mends_it(shot, render):
    frame = frames_folder(shot.objects["Traffic"]) / "000030.ply"
    frame.write_bytes(frame.read_bytes()[:-40] + bytes(40))
    assert render("--frame", 20) == ""
    assert "000030.ply is damaged" in render("--frame", 30, "--allow-stale")
    assert "000030.ply is damaged" in notices(bpy.context.scene)[0][0]
    bpy.context.scene.frame_end = 60
    bpy.ops.throng.bake()
    assert render("--frame", 30) == ""


def test_exports_refuse_what_a_render_does(shot, tmp_path):
    out = tmp_path / "out.csv"
    shot.frame_start, shot.frame_end = 20, 30
    bpy.ops.throng.export(filepath=str(out))
    out.unlink()
    shot.frame_end = 49
    with pytest.raises(RuntimeError, match="Frame 49 is past the end"):
        bpy.ops.throng.export(filepath=str(out))
    shot.frame_end, shot.throng.seed = 48, 1
    for export in (bpy.ops.throng.export, bpy.ops.throng.export_results):
        with pytest.raises(RuntimeError, match=r'"Traffic" is out of date.*Allow Stale Bake'):
            export(filepath=str(out))
        assert not out.exists()
        export(filepath=str(out), allow_stale=True)
        out.unlink()


@pytest.mark.long
def test_blender_s_own_render_gets_a_warning_that_stays_with_its_picture(shot):
    def rendered(frame):
        shot.frame_set(frame)
        bpy.ops.render.render()
        return warnings()

    shot.frame_end = 96
    assert rendered(48) == []
    assert rendered(49) == ['Frame 49 is past the end of the bake of "Traffic": it plays second 2 of 2.']
    key(shot.objects["Traffic"].throng_traffic, "count", (1, 10), (30, 3))
    assert "out of date" in rendered(5)[0]
    bpy.ops.throng.bake()
    assert "out of date" in warnings()[0]
    assert rendered(5) == []
