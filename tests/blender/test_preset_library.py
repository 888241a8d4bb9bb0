import shutil

import bpy
import pytest

from blender_support import bake_inputs, census, pixels, played
from throng.blender import user_presets
from throng.blender.playback.inputs import get_input, set_input
from throng.blender.playback.modifier import find_modifier
from throng.blender.systems import populations_of
from throng.engine.presets import preset_names
from throng.engine.resources import PRESETS


@pytest.fixture(autouse=True)
def library():
    yield user_presets.library()
    shutil.rmtree(user_presets.library(), ignore_errors=True)


@pytest.fixture
def cube(scene):
    bpy.ops.mesh.primitive_cube_add()
    return bpy.context.object


def names():
    return [preset.name for preset in user_presets.user_presets()]


def opened(name):
    bpy.ops.wm.read_homefile(use_empty=True)
    before = set(bpy.data.scenes)
    bpy.ops.throng.open_preset(preset=name)
    (scene,) = set(bpy.data.scenes) - before
    return scene


def test_every_built_in_preset_can_be_chosen_and_none_deleted(scene):
    chooser = bpy.context.window_manager.throng_presets
    for name in preset_names():
        chooser.chosen = name
        assert chooser.chosen == name
        assert not bpy.ops.throng.delete_preset.poll()
    assert populations_of(opened("double-bridge"))


def test_a_preset_holds_what_was_authored_and_no_bake(scene, traffic, library):
    set_input(find_modifier(traffic), "Speed", 0.5)
    scene.throng.seed = 7
    bpy.ops.throng.bake()
    before, world, places = census(), bake_inputs(scene), played(9)["place"]
    bpy.ops.throng.save_preset(name="Mine")
    assert census() == before
    assert (played(9)["place"] == places).all()
    (preset,) = user_presets.user_presets()
    picture = pixels(preset.folder / user_presets.PICTURE)
    assert picture.shape == (256, 256, 3)
    assert picture.std() > 0.02
    assert PRESETS.parent not in library.parents

    scene = opened("own/Mine")
    (traffic,) = populations_of(scene)
    modifier = find_modifier(traffic)
    assert (scene.name, scene.throng.seed, bake_inputs(scene)) == ("Mine", 7, world)
    assert [get_input(modifier, name) for name in ("Speed", "Folder", "Frames")] == [0.5, "", 0]
    assert not bpy.data.libraries
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        bpy.ops.throng.bake()
        assert played(9)["place"] == pytest.approx(places)
    bpy.ops.throng.open_preset(preset="own/Mine")
    assert len([obj for obj in bpy.data.objects if obj.throng_population.system]) == 2


def test_any_name_stays_text(cube, library):
    wanted = ["../../up", 'a"b\\c {0} %s #', "crossroads", "路口" * 60]
    for name in wanted:
        bpy.ops.throng.save_preset(name=name)
    assert sorted(names()) == sorted(wanted)
    assert [path.parent for path in library.parent.rglob("*") if path.is_dir() and path != library] == [library] * 4
    assert all("Cube" in opened(f"own/{name}").objects for name in wanted)


def test_nothing_is_overwritten_or_deleted_unasked(cube, library):
    bpy.ops.throng.save_preset(name="Mine")
    cube.name = "Later"
    for name, cause in (("Mine ", "already have"), (" ", "a name")):
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.throng.save_preset(name=name)
    assert "Cube" in opened("own/Mine").objects
    bpy.data.objects["Cube"].name = "Later"
    with bpy.context.temp_override(scene=bpy.data.scenes["Mine"]):
        bpy.ops.throng.save_preset(name="Mine", replace=True)
    assert "Later" in opened("own/Mine").objects
    (folder,) = library.iterdir()
    shutil.copytree(folder, library / "zz")
    assert names() == ["Mine", "Mine (2)"]
    (folder / "notes.txt").write_text("keep")
    bpy.ops.throng.delete_preset()
    assert names() == ["Mine"]
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]


def test_a_preset_brings_no_code(cube):
    cube["script"] = bpy.data.texts.new("run.py")
    for axis, expression in enumerate(("frame / 10", "len(str(frame))")):
        cube.driver_add("location", axis).driver.expression = expression
    bpy.ops.throng.save_preset(name="Driven")
    drivers = opened("own/Driven").objects["Cube"].animation_data.drivers
    assert [curve.driver.expression for curve in drivers] == ["frame / 10"]
    assert not bpy.data.texts


def test_a_damaged_preset_is_listed_and_refused(scene, library):
    (library / "bad").mkdir(parents=True)
    for name in ("preset.json", user_presets.SCENE):
        (library / "bad" / name).write_text("[nonsense")
    before = census()
    with pytest.raises(RuntimeError, match="cannot be read"):
        bpy.ops.throng.open_preset(preset="own/bad")
    assert census() == before
