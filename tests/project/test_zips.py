"""Each platform's zip holds what Throng needs there, and nothing else."""

import tomllib
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from support import ROOT, VERSION

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
IN_BLENDER = {"bpy", "numpy", "requests", "certifi"}
# The tags that each platform's oldest supported system takes, and its markers.
PLATFORMS = {
    "linux-x64": ([f"manylinux_2_{minor}_x86_64" for minor in range(5, 29)], "linux", "Linux"),
    "windows-x64": (["win_amd64"], "win32", "Windows"),
    "macos-arm64": (list(tags.mac_platforms((14, 0), "arm64")), "darwin", "Darwin"),
}


@pytest.mark.long
@pytest.mark.parametrize("platform", PLATFORMS)
def test_each_zip_holds_the_wheels_that_it_needs_and_declares_its_permissions(dist, platform):
    """Building it has already run Blender's validator."""
    archive = zipfile.ZipFile(dist / f"throng-{VERSION}-{platform}.zip")
    manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
    wheels = [name for name in archive.namelist() if name.endswith(".whl")]
    assert sorted(manifest["wheels"]) == sorted(f"./{name}" for name in wheels)
    assert (manifest["platforms"], set(manifest["permissions"])) == ([platform], {"files", "clipboard"})
    assert not [name for name in archive.namelist() if "__pycache__" in name or name.startswith("tests")]
    accepted, sys_platform, system = PLATFORMS[platform]
    used = set()
    for python in ((3, 11), (3, 13)):
        fitting = {*tags.cpython_tags(python, platforms=accepted), *tags.compatible_tags(python, platforms=accepted)}
        parsed = [(*parse_wheel_filename(Path(name).name), name) for name in wheels]
        offered = {project: (version, name) for project, version, _, own, name in parsed if own & fitting}
        version = "{}.{}".format(*python)
        markers = {"python_version": version, "python_full_version": f"{version}.9", "extra": ""}
        markers |= {"sys_platform": sys_platform, "platform_system": system}
        needs = list(map(Requirement, PROJECT["dependencies"]))
        for need in needs:
            if need.name not in IN_BLENDER and (not need.marker or need.marker.evaluate(markers)):
                version, name = offered[canonicalize_name(need.name)]
                assert version in need.specifier
                used.add(name)
                (about,) = (own for own in zipfile.Path(archive.open(name)).iterdir() if own.suffix == ".dist-info")
                needs += map(Requirement, PathDistribution(about).requires or [])
    assert used == set(wheels)
