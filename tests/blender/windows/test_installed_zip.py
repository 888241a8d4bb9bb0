"""The tests run on the installed zip, for a user whose name no old code page can spell."""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

import pytest

from support import CROSS_MAP

AS_A_USER = """
import json, sys, bpy
source, out = sys.argv[1:]
bpy.ops.wm.read_userpref()
bpy.ops.throng.import_map(filepath=source)
bpy.ops.throng.add_population()
bpy.context.scene.frame_end = 12
bpy.ops.wm.save_as_mainfile(filepath=out)
bpy.ops.throng.bake()
print("RESULT", json.dumps({
    "instances": sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances),
    "doctor": sys.modules["bl_ext.user_default.throng.addon.throng.blender.doctor"].report(),
    "imported": sorted({"throng", "pyopencl"} & set(sys.modules)),
}))
"""


def test_the_user_s_name_has_a_space_and_cjk_letters_and_so_do_their_folders(tmp_path):
    name = os.getlogin()
    assert " " in name
    assert any(unicodedata.name(letter).startswith("CJK") for letter in name)
    for folder in (Path.home(), tempfile.gettempdir(), tmp_path, os.environ["BLENDER_USER_RESOURCES"]):
        assert name in Path(folder).parts


@pytest.mark.parametrize(
    "module", ["throng", "OpenEXR", "osmium", "pyopencl", "pyproj", "shapefile", "shapely", "tqdm"]
)
def test_the_code_and_the_libraries_come_from_the_user_s_extensions(module):
    file = Path(importlib.import_module(module).__file__)
    assert file.is_relative_to(Path.home() / "AppData" / "Roaming" / "Blender Foundation")


def test_the_user_s_blender_imports_a_map_and_bakes_with_nothing_but_the_extension(tmp_path):
    (source := tmp_path / "街.osm").write_text(CROSS_MAP, encoding="utf-8")
    for_tests = ("PYTHONPATH", "BLENDER_USER_RESOURCES")
    environment = {name: value for name, value in os.environ.items() if name not in for_tests}
    command = [sys.executable, "-P", "-c", AS_A_USER, source, tmp_path / "街.blend"]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    found = json.loads(done.stdout.partition("RESULT ")[2].splitlines()[0])
    assert found["instances"] >= 10
    assert len(list(tmp_path.glob("throng_bakes/*/traffic-1/*.ply"))) == 12
    assert found["doctor"].endswith("Throng is ready to bake.")
    assert os.getlogin() not in found["doctor"]
    assert found["imported"] == []
