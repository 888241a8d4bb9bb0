"""Blender's relative paths mean the same on every system."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from throng.blender.blend_paths import BlendPath


@pytest.mark.parametrize(
    "text", ["//throng_bakes/b/traffic-1", "//throng_bakes\\b\\traffic-1", "//throng_bakes//b/traffic-1/"]
)
def test_a_relative_path_is_beside_the_file_with_either_slash(scene, text):
    path = BlendPath(text)
    assert (path.is_relative, path.parts) == (True, ["throng_bakes", "b", "traffic-1"])
    assert path.on_disk() == Path(bpy.data.filepath).parent / "throng_bakes" / "b" / "traffic-1"


@pytest.mark.parametrize("text", ["C:\\shots\\b\\traffic-1", "\\\\server\\shots\\b\\traffic-1", "/shots/b/traffic-1"])
def test_an_absolute_path_of_any_system_names_its_folders(scene, text):
    path = BlendPath(text)
    assert (path.is_relative, path.parts[-3:], path.on_disk()) == (False, ["shots", "b", "traffic-1"], Path(text))


def test_the_way_from_one_folder_to_another_leads_there(tmp_path):
    rng, names = np.random.default_rng(0), ["shot {1}", "é 路", "a.b", "#"]
    for _ in range(50):
        target, folder = (tmp_path.joinpath(*rng.choice(names, rng.integers(4))) for _ in range(2))
        path = BlendPath.leading_to(target, folder)
        assert path.is_relative
        assert path.seen_from(folder).resolve() == target.resolve()
