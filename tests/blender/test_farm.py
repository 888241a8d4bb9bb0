"""Long renders, frames in any order, and a farm that has only Blender."""

import json
import shutil

import bpy
import numpy as np
import pytest
from PIL import Image

from blender_support import in_blender, stored
from throng.blender import staging
from throng.blender.colonies.scents import SHOW, sliders
from throng.blender.playback.inputs import input_property, set_input
from throng.blender.playback.modifier import find_modifier, frames_folder
from town_support import FRAMES, NAMES, build_town

NODE = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
scene = bpy.context.scene
assert not hasattr(scene, "throng") and "throng" not in sys.modules
scene.render.filepath, scene.frame_start, scene.frame_end = sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
bpy.ops.render.render(animation=True)
print("RESULT done")
"""


def look_down(scene, width, size):
    """Each pixel is one sample, at its centre."""
    staging.set_up_render(scene)
    staging.add_camera(scene, (0, 0, 100), (0, 0, 0), 50)
    scene.camera.data.type, scene.camera.data.ortho_scale, scene.camera.rotation_euler = "ORTHO", width, (0, 0, 0)
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    scene.render.resolution_x = scene.render.resolution_y = size
    assert scene.render.use_motion_blur
    assert scene.render.use_persistent_data


def picture(path):
    with Image.open(path) as image:
        return np.array(image).astype(int)


def still(scene, frame, path):
    scene.frame_set(frame)
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return picture(path)


@pytest.mark.long
def test_two_blenders_with_no_add_on_render_what_one_does(tmp_path, device):
    build_town(tmp_path / "shot {1} é" / "town.blend", device)
    scene = bpy.context.scene
    look_down(scene, 64, 128)
    staging.add_daylight(scene)
    sliders(scene.objects["Ants"])["home"].default_value = 1
    bpy.ops.wm.save_mainfile()
    here = still(scene, 9, tmp_path / "here.png")
    set_input(find_modifier(scene.objects["Ants"]), SHOW, False)
    shown = [here, still(scene, 9, tmp_path / "here.png")]
    for name in NAMES:
        scene.objects[name].hide_render = True
        shown.append(still(scene, 9, tmp_path / "here.png"))
    # The scents are in the picture, and so is each population.
    assert (np.abs(np.diff(shown, axis=0)).max(axis=3) > 8).any(axis=(1, 2)).all()

    file = shutil.move(tmp_path / "shot {1} é", tmp_path / "shared storage") / "town.blend"
    for folder, first, last in (("one", 1, FRAMES), ("two", FRAMES // 2 + 1, FRAMES), ("two", 1, FRAMES // 2)):
        in_blender(NODE, file, tmp_path / folder / "####", first, last, profile=tmp_path / "profile")
    one, two = (np.array([picture(path) for path in sorted((tmp_path / own).iterdir())]) for own in ("one", "two"))
    assert len(one) == len(two) == FRAMES
    assert np.abs(one - two).max() <= 1
    assert np.abs(one[8] - here).max() <= 1
    assert np.diff(one, axis=0).any(axis=(1, 2, 3)).all()


LISTED = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
print("RESULT", __import__("json").dumps(bpy.utils.blend_paths()))
"""


def test_a_packer_finds_the_bake_among_the_file_s_external_data(baked, tmp_path):
    """After a new bake and Save As, and in the copy that Flamenco saves beside the file."""
    bpy.ops.wm.save_mainfile()
    bpy.context.scene.throng.seed = 1
    bpy.ops.throng.bake()
    bake = f"//throng_bakes/{frames_folder(baked).parent.name}"
    (tmp_path / "deep" / "er").mkdir(parents=True)
    file, copy = (tmp_path / "deep" / "er" / name for name in ("shot.blend", "shot.flamenco.blend"))
    bpy.ops.wm.save_as_mainfile(filepath=str(file))
    bpy.ops.wm.save_as_mainfile(filepath=str(copy), compress=True, copy=True)
    assert bpy.utils.blend_paths() == [bake]
    for path in (file, copy):
        assert json.loads(in_blender(LISTED, path, profile=tmp_path / "profile")) == [bake]


@pytest.mark.parametrize("keyed", ["Time", "Offset"])
def test_a_retimed_newborn_is_not_streaked_toward_the_frame_rendered_before(scene, tmp_path, keyed):
    bpy.ops.throng.add_population(system="particles")
    own = (population := scene.objects["Particles"]).throng_particles
    own.count, own.rate, own.base_size, own.random_speed, own.look = 0, 24, 1, 30, "BALLS"
    bpy.ops.throng.bake()
    look_down(scene, 64, 64)
    scene.render.film_transparent, scene.cycles.samples = True, 8
    set_input(modifier := find_modifier(population), "Use Keyed Time", keyed == "Time")
    set_input(modifier, "Speed", 0.0)
    owner, path = input_property(modifier, keyed)
    for frame in range(1, 49):
        set_input(modifier, keyed, (frame - 1) / 24)
        owner.keyframe_insert(path, frame=frame)
    alone, _, again = (still(scene, frame, tmp_path / "still.png")[..., 3] for frame in (10, 30, 10))
    assert alone.any()
    assert np.abs(again - alone).max() <= 1
    assert scene.render.use_persistent_data == (bpy.app.version < (5, 0))

    scene.render.use_persistent_data = True
    bpy.ops.wm.save_mainfile()  # So that a farm has it off too.
    assert scene.render.use_persistent_data == (bpy.app.version < (5, 0))
    population.animation_data_clear()
    scene.render.use_persistent_data = True
    bpy.ops.wm.save_mainfile()
    assert scene.render.use_persistent_data


SPEED, WIDTH, SIZE = 3, 110, 128
_ALONG = (np.arange(SIZE) + 0.5 - SIZE / 2) * WIDTH / SIZE
PIXELS = np.stack(np.meshgrid(_ALONG, -_ALONG), axis=-1)[:, :, None]


def depths(number):
    """How far each pixel is inside each agent's outline, and how far that moves in half the shutter."""
    cars, balls = stored(number), stored(number, "Particles")
    gaps, ahead = PIXELS - np.column_stack([cars["x"], cars["y"]]), np.exp(1j * cars["yaw"])
    own = (gaps[..., 0] + 1j * gaps[..., 1]) / ahead
    inside = np.minimum(cars["length"] / 2 - np.abs(own.real), cars["width"] / 2 - np.abs(own.imag))
    within = balls["size"] - np.linalg.norm(PIXELS - np.column_stack([balls["x"], balls["y"]]), axis=-1)
    speeds = np.concatenate([np.hypot(rows["vx"], rows["vy"]) for rows in (cars, balls)])
    return np.concatenate([inside, within], axis=2), speeds * SPEED / 24 / 4


def agrees(covered, number):
    inside, blurs = depths(number)
    core, reach = (inside > blurs + 0.3).any(axis=2), (inside > -blurs - 0.3).any(axis=2)
    assert core.any()
    return covered[core].all() and not covered[~reach].any()


@pytest.mark.long
def test_250_blurred_frames_are_each_right_in_order_and_out_of_it(scene, traffic, tmp_path):
    scene.frame_end, scene.throng.use_seconds, scene.throng.seconds = 250, True, 32
    traffic.throng_traffic.scooter, scene.cursor.location = 0, (-25, 25, 9)
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.throng.add_population(system="particles")
    own = scene.objects["Particles"].throng_particles
    own.count, own.rate, own.lifetime, own.base_size, own.random_speed = 3, 2, 2, 2, 14
    bpy.ops.throng.bake()
    numbers = {frame: 1 + SPEED * (frame - 1) for frame in range(1, 251)}
    for obj in scene.objects:
        obj.hide_render = not obj.throng_population.system
        if not obj.hide_render:
            set_input(find_modifier(obj), "Speed", float(SPEED))
            first, last = (set(stored(numbers[frame], obj.name)["agent"]) for frame in (1, 250))
            assert len(first - last) > 2 < len(last - first)
    look_down(scene, WIDTH, SIZE)
    staging.add_daylight(scene)
    scene.render.film_transparent, scene.render.image_settings.color_mode = True, "RGBA"
    scene.render.filepath = str(tmp_path / "####")
    assert bpy.ops.render.render(animation=True) == {"FINISHED"}

    pictures = {frame: picture(tmp_path / f"{frame:04}.png") for frame in numbers}
    covered = {frame: own[..., 3] > 127 for frame, own in pictures.items()}
    assert [frame for frame in numbers if not agrees(covered[frame], numbers[frame])] == []
    # The check is fine enough to tell a frame from the next.
    assert not any(agrees(covered[frame], numbers[frame + 1]) for frame in range(10, 250, 10))

    # Each birth is also rendered straight after a later frame, in which Cycles has seen the newborn elsewhere.
    ids = {frame: set(stored(number)["agent"]) for frame, number in numbers.items()}
    births = [own for frame in range(2, 240) if ids[frame] - ids[frame - 1] for own in (frame + 10, frame)]
    for frame in [*np.random.default_rng(1).permutation(list(numbers))[:40].tolist(), *births[:20]]:
        assert np.abs(still(scene, frame, tmp_path / "shuffled.png") - pictures[frame]).max() <= 1, frame
    bpy.ops.throng.convert()
    for frame in births[:8]:
        assert agrees(still(scene, frame, tmp_path / "keyed.png")[..., 3] > 127, numbers[frame]), frame
    bpy.ops.throng.unconvert()
    scene.render.use_motion_blur = False
    assert ((still(scene, 125, tmp_path / "sharp.png")[..., 3] > 127) != covered[125]).any()
