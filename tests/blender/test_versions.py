"""What a newer Throng stored is refused, and left as it is."""

import json
import shutil

import bpy
import pytest

from blender_support import census, played
from samples.make import stored_settings
from throng.blender import ui, user_presets, versions, watch
from throng.blender.baking import Bake
from throng.blender.cli.command import main
from throng.blender.panels import THRONG_PT_newer
from throng.blender.playback.modifier import frames_folder
from throng.engine.errors import ThrongError

NEWER = versions.FORMAT + 1


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def registered(base):
    found = {base}
    for child in base.__subclasses__():
        found |= registered(child)
    return found


@pytest.fixture
def newer(scene, baked):
    """With a road that was moved, which this Throng would otherwise make a new surface for."""
    scene.objects["Road"].location.x += 5
    scene.throng_format = baked.throng_format = NEWER
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    return bpy.context.scene


@pytest.fixture
def library():
    yield user_presets.library()
    shutil.rmtree(user_presets.library(), ignore_errors=True)


def test_only_what_uses_throng_is_stamped(scene, traffic):
    plain = bpy.data.scenes.new("Plain")
    scene.collection.objects.link(other := bpy.data.objects.new("Other", None))
    for data in (scene, traffic):
        data.property_unset("throng_format")
    bpy.ops.wm.save_mainfile()
    stamps = [data.is_property_set("throng_format") for data in (scene, traffic, scene.objects["Road"], plain, other)]
    assert stamps == [True, True, True, False, False]


def test_a_newer_scene_plays_and_nothing_changes_it(newer):
    surface = newer.throng.surface.data
    before = census(), stored_settings(newer), [vertex.co[:] for vertex in surface.vertices]
    operators = [own for own in registered(ui.Operator) if getattr(own, "is_registered", False)]
    panels = [own for own in registered(ui.InSidebar) if getattr(own, "is_registered", False)]
    assert len(operators) > 30
    for operator in operators:
        with pytest.raises(RuntimeError, match="saved by a newer Throng"):
            getattr(bpy.ops.throng, operator.bl_idname.removeprefix("throng."))()
    assert [panel for panel in panels if panel.poll(bpy.context)] == [THRONG_PT_newer]
    with pytest.raises(ThrongError, match="newer Throng"):
        Bake(newer)
    watch.refresh(newer)
    bpy.ops.wm.save_mainfile()
    assert (census(), stored_settings(newer), [vertex.co[:] for vertex in surface.vertices]) == before
    assert newer.throng_format == newer.objects["Traffic"].throng_format == NEWER
    assert len(played(9)["agent"]) == 10


def test_the_command_line_neither_uses_it_nor_saves_over_it(newer, tmp_path, capfd):
    path, before = bpy.data.filepath, files_in(tmp_path)
    for arguments in (
        ["bake", path],
        ["render", path, str(tmp_path / "a.png")],
        ["new", "double-bridge", path, "--force"],
    ):
        bpy.ops.wm.read_homefile(use_empty=True)
        assert main(arguments) == 1
        assert "saved by a newer Throng" in capfd.readouterr().err
    assert files_in(tmp_path) == before


def test_the_command_line_saves_over_any_other_by_force(scene, tmp_path):
    (tmp_path / "junk.blend").write_text("junk")
    for path in (bpy.data.filepath, str(tmp_path / "junk.blend")):
        bpy.ops.wm.read_homefile(use_empty=True)
        assert main(["new", "double-bridge", path, "--force"]) == 0


def test_an_object_from_a_newer_file_is_named(scene, traffic):
    traffic.throng_format = NEWER
    with pytest.raises(RuntimeError, match='object "Traffic" was saved by a newer Throng'):
        bpy.ops.throng.bake()
    watch.refresh(scene)
    assert "newer Throng" in watch.status(scene).problem


def test_a_newer_bake_is_refused_and_kept(scene, baked, tmp_path, capfd):
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    bpy.ops.wm.save_mainfile()
    manifest = frames_folder(baked).parent / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format": 99, "unheard_of": 1}))
    before = files_in(manifest.parent)
    assert main(["render", bpy.data.filepath, str(tmp_path / "a.png")]) == 1
    assert "newer Throng" in capfd.readouterr().err
    assert main(["bake", bpy.data.filepath, "--device", bpy.context.scene.throng.device]) == 0
    assert files_in(manifest.parent) == before


def test_no_bake_is_cleared_beside_a_newer_file(scene, baked):
    """It may name its bake in a way that this Throng can't read."""
    bake, mine = frames_folder(baked).parent, bpy.data.filepath
    bpy.ops.throng.free_bake()
    scene.throng_format = NEWER
    bpy.ops.wm.save_as_mainfile(filepath=mine.replace("scene.blend", "newer.blend"), copy=True)
    scene.throng_format = versions.FORMAT
    with pytest.raises(RuntimeError, match=r"newer\.blend may play one"):
        bpy.ops.throng.clear_bakes()
    assert bake.is_dir()


def test_a_newer_preset_is_refused_and_kept(scene, traffic, library):
    bpy.ops.throng.save_preset(name="Mine")
    (label,) = library.glob("*/preset.json")
    label.write_text(json.dumps({"format": 99, "name": "Mine"}))
    before = census(), files_in(library)
    for action in (
        lambda: bpy.ops.throng.open_preset(preset="own/Mine"),
        lambda: bpy.ops.throng.save_preset(name="Mine", replace=True),
        bpy.ops.throng.delete_preset,
    ):
        with pytest.raises(RuntimeError, match="newer Throng"):
            action()
    assert (census(), files_in(library)) == before

    label.write_text(json.dumps({"format": 1, "name": "Mine"}))
    scene.throng_format = NEWER
    bpy.data.libraries.write(str(label.with_name(user_presets.SCENE)), {scene})
    scene.throng_format = versions.FORMAT
    with pytest.raises(RuntimeError, match="newer Throng"):
        bpy.ops.throng.open_preset(preset="own/Mine")
    assert census() == before[0]
