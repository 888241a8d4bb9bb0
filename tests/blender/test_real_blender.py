"""The manual's commands for a render farm, in a real Blender, on a file that this bpy made."""

import bpy
import pytest

from blender_support import pixels
from manual import FARM, blender_arguments
from throng.blender import staging


@pytest.mark.long
def test_a_farm_s_commands_render_the_agents_without_throng(blender, scene, traffic, tmp_path):
    """Of every 25th frame, in which only the vehicles are seen."""
    scene.frame_end, scene.frame_step, scene.throng.surface.hide_render = 250, 25, True
    scene.throng_look.street_lamps = False
    bpy.ops.throng.bake()
    staging.set_up_render(scene)
    staging.add_daylight(scene)
    staging.add_camera(scene, (0, -20, 120), (0, 0, 0), 18)
    scene.render.resolution_percentage, scene.render.film_transparent, scene.cycles.use_denoising = 15, True, False
    (tmp_path / "shot").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot" / "shot.blend"))
    for line in blender_arguments(FARM):
        blender(*line)
    pictures = {int(path.stem): pixels(path) for path in (tmp_path / "shot" / "render").iterdir()}
    assert sorted(pictures) == list(range(1, 251, 25))
    assert all(own.max() > 0.2 for own in pictures.values())
    assert len({own.tobytes() for own in pictures.values()}) == len(pictures)
