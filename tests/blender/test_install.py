import json
import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from blender_support import in_blender, pixels
from manual import BY_PIP_TEST, all_commands
from support import CROSS_MAP, ROOT, VERSION

pytestmark = pytest.mark.long

INSTALL_AND_BAKE = """
import json, os, pathlib
# Like a stock Blender, this one has numpy and certifi, and nothing else that Throng needs.
import certifi, numpy
sys.path[:] = [path for path in sys.path if not path.endswith(("site-packages", "addon"))]
zipped, source, out, example, device = sys.argv[1:]
bpy.ops.extensions.package_install_files(filepath=zipped, repo="user_default", enable_on_install=True)
module = "bl_ext.user_default.throng"
bpy.ops.preferences.addon_disable(module=module)
assert not hasattr(bpy.types.Scene, "throng")
bpy.ops.preferences.addon_enable(module=module)
assert not {"osmium", "pyproj", "shapely", "OpenEXR"} & set(sys.modules)
bpy.ops.throng.import_map(filepath=source)
bpy.ops.throng.add_population()
bpy.ops.extensions.package_install_files(filepath=example, repo="user_default", enable_on_install=True)
bpy.ops.throng.add_population(system="moths")
bpy.context.scene.throng.device, bpy.context.scene.frame_end = device, 12
bpy.ops.wm.save_as_mainfile(filepath=out)
bpy.ops.throng.bake()
from bl_ext.user_default.throng import api
baked = api.bake(api.scene_world(bpy.context.scene), out + ".frames", device=device)
assert "pyopencl" not in sys.modules and "throng" not in sys.modules
worker = sys.modules[module + ".addon.throng.blender.worker"].WORKER.process
print("RESULT", json.dumps({
    "instances": sum(i.is_instance for i in bpy.context.evaluated_depsgraph_get().object_instances),
    "frames": {name: [len(frames), len(frames[0]) > 0] for name, frames in baked.items()},
    "doctor": sys.modules[module + ".addon.throng.blender.doctor"].report(),
    "libraries": [sys.modules[name].__file__ for name in ("osmium", "pyproj", "shapely")],
    "worker": pathlib.Path(f"/proc/{worker.pid}/maps").read_text(),
}))
"""


def test_the_zip_installs_into_an_empty_profile_and_bakes(dist, device, tmp_path):
    (tmp_path / "map.osm").write_text(CROSS_MAP, encoding="utf-8")
    (profile := tmp_path / "profile é 路").mkdir()
    example = shutil.make_archive(tmp_path / "moths", "zip", ROOT / "examples" / "moths")
    zipped = dist / f"throng-{VERSION}-linux-x64.zip"
    arguments = (zipped, tmp_path / "map.osm", tmp_path / "scene.blend", example, device.name)
    found = json.loads(in_blender(INSTALL_AND_BAKE, *arguments, profile=profile))
    assert found["instances"] >= 210
    assert found["frames"] == {"Moths": [12, True], "Traffic": [12, True]}
    assert f"Throng: {VERSION}" in found["doctor"]
    assert found["doctor"].endswith("Throng is ready to bake.")
    assert all(path.startswith(str(profile)) for path in found["libraries"])
    assert all(str(profile) in line for line in found["worker"].splitlines() if "pyopencl/_cl" in line)
    assert "pyopencl/_cl" in found["worker"]


def repository(folder):
    """The working tree, committed."""
    for name in ("addon", "kernels_cl", "presets"):
        shutil.copytree(ROOT / name, folder / name)
    for name in (".gitignore", "__init__.py", "blender_manifest.toml", "LICENSE", "pyproject.toml", "README.md"):
        shutil.copyfile(ROOT / name, folder / name)
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Test"]):
        subprocess.run([*git, *arguments], check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("command", all_commands(BY_PIP_TEST), ids=lambda line: "git" if "git+" in line else "wheel")
def test_pip_gives_a_throng_that_builds_bakes_and_renders_outside_the_checkout(dist, device, tmp_path, command):
    venv.create(home := tmp_path / "my env é", symlinks=True)
    packages = next(home.glob("lib/*/site-packages"))
    # It borrows the libraries of this environment, but not its Throng, which only a .pth file there brings in.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run(program, *arguments):
        done = subprocess.run([home / "bin" / program, *arguments], cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    (tmp_path / "dist").symlink_to(dist)
    if "git+" in command:
        command = command.replace("git+file:///path/to/throng", repository(tmp_path / "clone"))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run("python", "-m", *command.split(), *offline)
    shutil.rmtree(tmp_path / "clone", ignore_errors=True)
    assert run("python", "-c", "import throng; print(throng.__file__)").startswith(str(packages))
    assert (packages / "throng" / "py.typed").is_file()
    run("throng", "new", "roundabout", "scene.blend")
    baked = json.loads(run("throng", "bake", "scene.blend", "--seconds", "0.25", "--device", device.name, "--json"))
    assert len(list(Path(baked["populations"][0]["folder"]).glob("*.ply"))) == 6
    run("throng", "render", "scene.blend", "still.png", "--percent", "10", "--samples", "1")
    assert pixels(tmp_path / "still.png").std() > 0.03
