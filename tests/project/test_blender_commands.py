"""The manual's `blender` commands, in a real Blender. The bpy module has no command line to give them to."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib.image import imread

from manual import BUILD, BY_BLENDER_TEST, INSTALL, STARTS, THRONG, all_commands, blender_arguments
from support import CROSS_MAP, ROOT


def test_none_is_left_out():
    assert all(line.startswith(STARTS) for line in all_commands(BY_BLENDER_TEST))


@pytest.mark.long
def test_the_command_works_from_the_installed_zip(blender, tmp_path):
    said = blender("-b", "--python-expr", "import sys; print('PYTHON %d.%d' % sys.version_info[:2])").stdout
    ((_, _, *options, _),) = blender_arguments(BUILD)  # The last is the Python to build for.
    options += [said.partition("PYTHON ")[2].split()[0], "--out", tmp_path]
    subprocess.run([sys.executable, ROOT / "tools" / "package.py", *options], check=True)
    reports = [blender(*line).stdout for line in blender_arguments(INSTALL) + blender_arguments(THRONG)]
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
    assert imread(tmp_path / "town.png")[..., :3].std() > 0.03
