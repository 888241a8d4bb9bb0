"""The manual's `blender` commands, in a real Blender. The bpy module has no command line to give them to."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

from blender_support import pixels
from manual import BY_BLENDER_TEST, all_commands
from support import CROSS_MAP, ROOT, SHARED
from throng.blender import staging

BUILD, INSTALL, THRONG, FARM = STARTS = ("python3 ", "blender -c extension ", "blender -c throng ", "blender -b ")


def documented(start):
    lines = [shlex.split(line)[1:] for line in all_commands(BY_BLENDER_TEST) if line.startswith(start)]
    assert lines
    return lines


@pytest.fixture
def blender(tmp_path):
    """Runs it in the test's folder, with an empty profile and only the system's own OpenCL drivers."""
    places = (os.environ.get("BLENDER", ""), SHARED / "tools" / "blender-window", "blender")
    if sys.platform != "linux" or not (program := next(filter(None, map(shutil.which, places)), None)):
        pytest.skip("this needs Linux, and `blender` on PATH or named in the variable BLENDER")
    (tmp_path / "profile").mkdir()
    environment = {name: value for name, value in os.environ.items() if name not in ("OCL_ICD_VENDORS", "PYTHONPATH")}
    environment |= {"BLENDER_USER_RESOURCES": str(tmp_path / "profile"), "PWD": str(tmp_path)}

    def run(*arguments, status=0):
        done = subprocess.run([program, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return run


def test_none_is_left_out():
    assert all(line.startswith(STARTS) for line in all_commands(BY_BLENDER_TEST))


def test_the_command_works_from_the_installed_zip(blender, tmp_path):
    said = blender("-b", "--python-expr", "import sys; print('PYTHON %d.%d' % sys.version_info[:2])").stdout
    ((_, _, *options, _),) = documented(BUILD)  # The last is the Python to build for.
    options += [said.partition("PYTHON ")[2].split()[0], "--out", tmp_path]
    subprocess.run([sys.executable, ROOT / "tools" / "package.py", *options], check=True)
    reports = [blender(*line).stdout for line in documented(INSTALL) + documented(THRONG)]
    assert "Throng is ready to bake." in reports[-1]

    (tmp_path / "town.osm").write_text(CROSS_MAP, encoding="utf-8")
    blender("-c", "throng", "import", "town.osm", "town.blend", "--vehicles", "9")
    assert "is not baked" in blender("-c", "throng", "render", "town.blend", "town.png", status=1).stderr
    said = blender("-c", "throng", "bake", "town.blend", "--seconds", "0.25", "--json").stdout
    *at_start_up, answer = said.splitlines()
    assert len(at_start_up) == len(reports[-1].partition("Throng: ")[0].splitlines())
    (baked,) = json.loads(answer)["populations"]
    assert len(list(Path(baked["folder"]).glob("*.ply"))) == 6
    blender("-c", "throng", "render", "town.blend", "town.png", "--percent", "10")
    assert pixels(tmp_path / "town.png").std() > 0.03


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
    for line in documented(FARM):
        blender(*line)
    pictures = {int(path.stem): pixels(path) for path in (tmp_path / "shot" / "render").iterdir()}
    assert sorted(pictures) == list(range(1, 251, 25))
    assert all(own.max() > 0.2 for own in pictures.values())
    assert len({own.tobytes() for own in pictures.values()}) == len(pictures)
