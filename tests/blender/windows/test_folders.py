"""Bakes and outputs are safe with Windows' paths, drives and permissions."""

import contextlib
import ctypes
import os
import shutil
from pathlib import Path

import bpy
import pytest

from blender_support import played
from machine import folder_on_second_drive
from throng.blender.blend_files import peek
from throng.blender.cli.command import main
from throng.blender.playback.modifier import frames_folder
from throng.engine.cache.manifest import verify

# Access lists in Windows' own notation: everyone may read and list, and everyone may do anything.
_READ_ONLY, _FULL_ACCESS = "D:P(A;;FRFX;;;WD)", "D:P(A;;FA;;;WD)"
_DACL_SECURITY_INFORMATION = 4
_MOST_REFUSALS = 50


def set_access(folder, access_list):
    security = ctypes.windll.advapi32
    descriptor = ctypes.c_void_p()
    assert security.ConvertStringSecurityDescriptorToSecurityDescriptorW(access_list, 1, ctypes.byref(descriptor), None)
    assert security.SetFileSecurityW(str(folder), _DACL_SECURITY_INFORMATION, descriptor)


@pytest.fixture
def protecting(monkeypatch):
    """Protects a folder as Program Files is. Code that goes on trying to write there fails, where it would freeze."""
    plain_open = os.open
    refusals = []

    def counting_open(path, *arguments, **options):
        try:
            return plain_open(path, *arguments, **options)
        except PermissionError:
            refusals.append(path)
            assert len(refusals) < _MOST_REFUSALS, "Throng goes on trying to write to a protected folder."
            raise

    @contextlib.contextmanager
    def protect(folder):
        folder.mkdir(exist_ok=True)
        set_access(folder, _READ_ONLY)
        try:
            with pytest.raises(PermissionError):
                (folder / "trial").touch()
            yield folder
        finally:
            set_access(folder, _FULL_ACCESS)

    monkeypatch.setattr(os, "open", counting_open)
    return protect


def test_clear_unused_keeps_the_bake_that_is_playing(scene, baked):
    unused = frames_folder(baked).parent
    scene.throng.seed = 1
    bpy.ops.throng.bake()
    playing = frames_folder(baked).parent
    bpy.ops.throng.clear_bakes()
    assert not unused.exists()
    assert verify(playing).frames == 48
    assert len(played(9)["agent"])


@pytest.mark.parametrize(
    ("operator", "name"),
    [("export", "agents.csv"), ("export", "agents.glb"), ("export", "agents.usdc"), ("export_results", "results.csv")],
)
def test_an_export_to_a_protected_folder_is_refused_at_once(baked, protecting, tmp_path, operator, name):
    with protecting(tmp_path / "protected") as folder, pytest.raises(RuntimeError, match="protected can't be written"):
        getattr(bpy.ops.throng, operator)(filepath=str(folder / name))


@pytest.mark.parametrize("command", ["new", "bake", "render", "counts"])
def test_a_command_that_would_write_to_a_protected_folder_is_refused_at_once(scene, baked, protecting, capfd, command):
    scene.throng_directing.use_view = False
    bpy.ops.object.camera_add()
    scene.camera = bpy.context.object
    bpy.ops.wm.save_mainfile()
    file = Path(bpy.data.filepath)
    arguments = {
        "new": ["crossroads", file.with_name("new.blend")],
        "bake": [file],
        "render": [file, file.with_name("still.png")],
        "counts": [file, file.with_name("counts.csv")],
    }
    with protecting(file.parent):
        assert main([command, *map(str, arguments[command])]) == 1
    assert f"{file.parent} can't be written" in capfd.readouterr().err


def test_a_bake_beside_a_file_in_a_protected_folder_is_refused_at_once(traffic, protecting):
    with protecting(Path(bpy.data.filepath).parent), pytest.raises(RuntimeError, match="throng_bakes can't be written"):
        bpy.ops.throng.bake()


def test_a_file_saved_to_another_drive_names_its_images_relatively(scene):
    """They are the scents, and the image by which packers find the bake."""
    scene.frame_end = 2
    bpy.ops.throng.add_population(system="colonies")
    bpy.ops.throng.bake()
    first_folder = Path(bpy.data.filepath).parent
    saved = folder_on_second_drive() / "shot.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(saved))
    with peek(saved) as data:
        stored_paths = [image.filepath_raw for image in data.images]
    assert [path.startswith("//throng_bakes") for path in stored_paths] == [True, True], stored_paths

    shutil.rmtree(first_folder)
    moved = saved.parent.rename(saved.parent.with_name(f"{saved.parent.name} moved"))
    bpy.ops.wm.open_mainfile(filepath=str(moved / saved.name))
    scents = bpy.data.objects["Ants"].throng_population.image
    assert Path(bpy.path.abspath(scents.filepath)).is_file()
    assert len(played(1, "Ants")["agent"])
