import json
from pathlib import Path

import bpy
import pytest

from blender_support import census, key, throng
from throng.blender import versions, watch
from throng.blender.cli.command import main
from throng.blender.comparing.designs import read_design
from throng.blender.comparing.running import Last
from throng.engine.comparing.settings import MEASURES
from throng.engine.presets import read_preset
from throng.engine.world import digest

PAIR = ("junction-signals", "junction-roundabout")


def test_the_pair_of_presets_has_one_demand():
    a, b = map(read_preset, PAIR)
    assert (a.populations, a.streets.roads, a.scene["warm_up"]) == (b.populations, b.streets.roads, b.scene["warm_up"])


@pytest.mark.long
def test_the_command_compares_two_files_and_changes_neither(tmp_path, device):
    files = [tmp_path / f"{name}.blend" for name in PAIR]
    for name, file in zip(PAIR, files, strict=True):
        assert main(["new", name, str(file)]) == 0
    counts = tmp_path / "counts.csv"
    assert main(["counts", str(files[0]), str(counts)]) == 0
    counts.write_bytes(counts.read_bytes().replace(b",,", b",70,").replace(b",", b";"))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = throng(
        "compare", *files, "--seeds", 3, "--seconds", 240, "--counts", counts, "--device", device.name, "--json"
    )
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert all(result[side][measure.key] >= 0 for side in "ab" for measure in MEASURES)
    assert result["a"]["delay_s"] > result["b"]["delay_s"] > 0
    assert (result["difference"]["people_wait_s"]["verdict"], len(result["counts"])) == ("better", 12)
    assert Path(result["page"]) == tmp_path / "junction-signals-vs-junction-roundabout.html"
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.suffix != ".html"} == before


def test_the_command_names_a_file_that_it_cannot_compare(traffic, tmp_path, capfd):
    def saved(name):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / name), copy=True)
        return str(tmp_path / name)

    good = saved("good.blend")
    bpy.data.objects.remove(traffic)
    empty = saved("empty.blend")
    bpy.context.scene.throng_format = versions.FORMAT + 1
    for other, cause in (
        (saved("newer.blend"), "newer.blend was saved by a newer Throng"),
        (empty, '"empty" has no traffic'),
        (str(tmp_path / "gone.blend"), "gone.blend does not exist"),
    ):
        capfd.readouterr()
        assert main(["compare", good, other]) == 1
        assert cause in capfd.readouterr().err
    assert not list(tmp_path.glob("*.html"))


def test_a_full_copy_keeps_its_junctions_settings(tmp_path):
    assert main(["new", "junction-roundabout", str(tmp_path / "ring.blend")]) == 0
    scene = bpy.context.scene
    bpy.ops.scene.new(type="FULL_COPY")
    watch.refresh(copy := bpy.context.scene)
    a, b = (read_design(own, "", 60).world for own in (scene, copy))
    assert (scene != copy, digest(a), len(b.streets.rules)) == (True, digest(b), 1)


@pytest.mark.long
def test_the_panel_compares_a_scene_with_its_copy(scene, traffic, tmp_path):
    own = scene.throng_compare
    own.seeds, own.seconds = 3, 200
    traffic.throng_traffic.demand, traffic.throng_traffic.flow = "FLOW", 200
    with pytest.raises(RuntimeError, match="Choose scene B first"):
        bpy.ops.throng.compare()
    bpy.ops.scene.new(type="FULL_COPY")
    own.other, bpy.context.window.scene = bpy.context.scene, scene
    assert own.other != scene
    before = census()
    assert bpy.ops.throng.compare() == {"FINISHED"}
    assert (Last.result["verdict"], census()) == ("There is no difference between A and B.", before)
    assert Path(Last.result["page"]).parent == Path(bpy.data.filepath).parent

    (other,) = (obj for obj in own.other.objects if obj.throng_population.system)
    key(other.throng_traffic, "flow", (1, 200), (24, 900))
    bpy.ops.throng.blank_counts(filepath=str(tmp_path / "counts.csv"))
    with pytest.raises(RuntimeError, match="no counts yet"):
        bpy.ops.throng.compare()
    own.counts = ""
    bpy.ops.throng.compare()
    assert Last.result["difference"]["delay_s"]["verdict"] == "worse"


@pytest.mark.long
def test_open_page_hands_the_page_to_the_desktop(scene, traffic, tmp_path, monkeypatch):
    (opener := tmp_path / "xdg-open").write_text('#!/bin/sh\ncp "$1" "$0.html"\n')
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    own = scene.throng_compare
    bpy.ops.scene.new(type="FULL_COPY")
    own.seeds, own.seconds, own.other, bpy.context.window.scene = 1, 30, bpy.context.scene, scene
    bpy.ops.throng.compare()
    bpy.ops.throng.open_comparison()
    page = Path(Last.result["page"])
    assert opener.with_suffix(".html").read_bytes() == page.read_bytes()
    page.unlink()
    with pytest.raises(RuntimeError, match="has been moved or deleted"):
        bpy.ops.throng.open_comparison()
