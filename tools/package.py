"""Builds the extension zips, with wheels for both of Blender's Pythons, and the wheel."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

import bpy

from environment import BLENDER_FOR, ROOT

# Blender brings numpy, and the requests and certifi that osmium and pyproj ask for.
BUNDLED = [
    "openexr==3.5.5",
    "osmium==4.4.0",
    "platformdirs==4.16.0",
    "pyopencl==2026.1.5",
    "pyproj==3.7.2",
    "pyshp==3.2.0",
    "pytools==2026.1.1",
    "shapely==2.2.0",
    "siphash24==1.9",
    "tqdm==4.70.2",
    "typing_extensions==4.16.0",
]
PLATFORMS = {
    "linux-x64": ["manylinux_2_28_x86_64", "manylinux_2_17_x86_64"],
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_14_0_arm64"],
}
_ALSO_BUNDLED = {"windows-x64": ["colorama==0.4.6"]}  # For tqdm.
_MANIFEST = "blender_manifest.toml"
_SHIPPED = ["__init__.py", "LICENSE", "README.md", "addon", "kernels_cl", "presets"]


def blender_ext(*arguments: str | Path) -> None:
    """Blender's own packager and validator."""
    script = Path(bpy.utils.system_resource("SCRIPTS")) / "addons_core" / "bl_pkg" / "cli" / "blender_ext.py"
    subprocess.run([sys.executable, script, *arguments], check=True)


def _stage_sources(stage: Path) -> None:
    for name in _SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, stage / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(ROOT / name, stage / name)


def _requirements(platform: str) -> list[str]:
    return BUNDLED + _ALSO_BUNDLED.get(platform, [])


def _manifest(platform: str, wheel_names: Iterable[str]) -> str:
    wheels = sorted(f"./wheels/{name}" for name in wheel_names)
    template = (ROOT / _MANIFEST).read_text(encoding="utf-8")
    return template.replace("wheels = []", f"platforms = {json.dumps([platform])}\nwheels = {json.dumps(wheels)}")


def is_current(zipped: Path, platform: str) -> bool:
    """Return whether the zip has the checkout's files and manifest, and the wheels' versions that are listed here."""
    with zipfile.ZipFile(zipped) as archive:
        packed = {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}
    wheel_names = [name.removeprefix("wheels/") for name in packed if name.startswith("wheels/")]
    pinned = {"{}=={}".format(*name.split("-")) for name in wheel_names}
    packed_sources = {name: data for name, data in packed.items() if not name.startswith("wheels/")}
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        _stage_sources(stage)
        sources = {path.relative_to(stage).as_posix(): path.read_bytes() for path in stage.rglob("*") if path.is_file()}
    sources[_MANIFEST] = _manifest(platform, wheel_names).encode()
    return pinned == set(_requirements(platform)) and packed_sources == sources


def build_zip(platform: str, pythons: list[str], out: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch)
        _stage_sources(stage)
        tags = [f"--platform={tag}" for tag in PLATFORMS[platform]]
        for version in pythons:
            download = ["download", "--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:"]
            target = [f"--python-version={version}", *tags, f"--dest={stage / 'wheels'}"]
            subprocess.run([sys.executable, "-m", "pip", *download, *target, *_requirements(platform)], check=True)
        manifest = _manifest(platform, (wheel.name for wheel in (stage / "wheels").iterdir()))
        (stage / _MANIFEST).write_text(manifest, encoding="utf-8")
        out.mkdir(parents=True, exist_ok=True)
        built = out / f"throng-{tomllib.loads(manifest)['version']}-{platform}.zip"
        blender_ext("build", f"--source-dir={stage}", f"--output-filepath={built}")
    blender_ext("validate", built)
    return built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", choices=PLATFORMS, action="append", help="default: all")
    parser.add_argument(
        "--wheels-for", metavar="X.Y", action="append", help="default: the Pythons of blender.org's builds"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    options = parser.parse_args()
    for platform in options.platform or PLATFORMS:
        build_zip(platform, options.wheels_for or list(BLENDER_FOR), options.out.absolute())
    wheel = ["build", "--target=wheel", f"--directory={options.out.absolute()}"]
    subprocess.run([sys.executable, "-m", "hatchling", *wheel], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
