"""The manual's snippets and commands run."""

import json
import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

from manual import PAGES, blocks, commands, pages_with
from support import CROSS_MAP, ROOT, osm
from throng.blender.cli.command import main

_STREETS = [[(along, across) for along in range(0, 901, 300)] for across in (300, 600)]
GRID_MAP = osm([(line, {}) for own in _STREETS for line in (own, [point[::-1] for point in own])])
# Blender takes minutes over a whole film, so bakes are cut short, and renders made small.
THRONG = """#!/usr/bin/env bash
case "$*" in
  bake*"--seconds "[0-9][0-9]*) set -- "$@" --seconds 0.5 ;;
  render*.mp4*) set -- "$@" --percent 10 --samples 1 ;;
esac
exec {} "$@"
"""


def lay_out(folder, shell, request):
    """What the page's commands take the reader to have. Returns the folder that holds `throng`."""
    (folder / "town.osm").write_text(CROSS_MAP, encoding="utf-8")
    (folder / "taipei.osm").write_text(GRID_MAP, encoding="utf-8")
    (folder / "examples").symlink_to(ROOT / "examples")
    if "lamp.blend" in shell:
        request.getfixturevalue("moths")
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "lamp.blend"))
    (scripts := folder / ".venv" / "bin").mkdir(parents=True)
    (scripts / "throng").write_text(THRONG.format(shlex.quote(str(Path(sys.executable).with_name("throng")))))
    (scripts / "throng").chmod(0o755)
    return scripts


@pytest.fixture
def moths(scene):
    example = runpy.run_path(str(ROOT / "examples" / "moths" / "__init__.py"))
    example["register"]()
    bpy.ops.throng.add_population(system="moths")
    yield
    example["unregister"]()


@pytest.mark.long
@pages_with(lambda page: commands(page) or blocks(page, "python"))
def test_a_page_runs(page, tmp_path, request):
    """Its Python blocks are one script, which runs after its commands."""
    shell, script = "\n".join(commands(page)), "\n".join(blocks(page, "python"))
    path = [lay_out(tmp_path, shell, request), Path(sys.executable).parent, os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(map(str, path))}
    environment["PWD"] = str(tmp_path)  # Blender goes by this, as a shell would have set it.
    for command in (["bash", "-euc", shell], [sys.executable, "-c", script]):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr


def test_samples_of_data_load(tmp_path):
    """Each in TOML is a whole preset."""
    for page in PAGES:
        assert all(map(json.loads, blocks(page, "json"))), page
        for text in blocks(page, "toml"):
            (tmp_path / "preset.toml").write_text(text, encoding="utf-8")
            assert main(["new", str(tmp_path / "preset.toml"), str(tmp_path / "preset.blend")]) == 0, page
