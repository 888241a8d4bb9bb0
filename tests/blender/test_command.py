import json
from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_support import pixels, throng
from machine import ON_WINDOWS
from support import CROSS_MAP, assert_apart, digest, frames_in, osm, outside_audit
from throng.blender.cli.command import main
from throng.engine.compute.devices import installed
from throng.engine.presets import preset_names

judges_the_simulation = pytest.mark.not_on_windows("test_same_bytes.py shows that Windows simulates what Linux does")


def succeeds(*arguments):
    done = throng(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def fails(cause, *arguments, **environment):
    done = throng(*arguments, **environment)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr


@pytest.fixture
def town(tmp_path):
    (tmp_path / "town.osm").write_text(CROSS_MAP, encoding="utf-8")
    succeeds("import", tmp_path / "town.osm", tmp_path / "town.blend", "--vehicles", 12)
    return tmp_path / "town.blend"


def test_devices():
    found = json.loads(succeeds("devices", "--json"))
    assert sorted((device["name"], device["works"]) for device in found) == [
        (name, True) for name in sorted(installed())
    ]


@pytest.mark.long
def test_from_a_map_to_a_film(town, device, tmp_path):
    fails("not baked", "render", town, tmp_path / "early.png")
    bakes = [
        json.loads(succeeds("bake", town, "--seconds", 0.25, "--seed", 4, "--json", *more))["populations"][0]
        for more in (("--fps", 8), ("--device", device.name), ())
    ]
    assert [(bake["name"], bake["system"], bake["fps"]) for bake in bakes] == [
        ("Traffic", "traffic", f) for f in (8, 24, 24)
    ]
    frames = [frames_in(Path(bake["folder"])) for bake in bakes]
    assert [len(bake) for bake in frames] == [2, 6, 6]
    assert len(frames[0][0]) == 12
    assert digest(frames[1]) == digest(frames[2])

    succeeds("render", town, tmp_path / "#1 {still}.png", "--frame", 3, "--percent", 10)
    assert pixels(tmp_path / "#1 {still}.png").std() > 0.05
    succeeds("render", town, tmp_path / "film.mp4", "--percent", 7)
    assert bpy.data.movieclips.load(str(tmp_path / "film.mp4")).frame_duration == 6

    (Path(bakes[2]["folder"]) / "000005.ply").unlink()
    fails("000005.ply is missing", "render", town, tmp_path / "late.png")


@pytest.mark.long
@pytest.mark.parametrize("name", preset_names())
@judges_the_simulation
def test_every_preset_bakes(name, device, tmp_path):
    succeeds("new", name, tmp_path / "a.blend")
    result = json.loads(succeeds("bake", tmp_path / "a.blend", "--seconds", 1, "--device", device.name, "--json"))
    counts = [min(map(len, frames_in(Path(own["folder"])))) for own in result["populations"]]
    assert min(counts) > 0
    assert max(counts) > 10


@pytest.mark.long
@judges_the_simulation
def test_accretion_merges_a_fifth_within_ten_seconds_and_keeps_its_mass(device, tmp_path):
    succeeds("new", "accretion", tmp_path / "a.blend")
    result = succeeds("bake", tmp_path / "a.blend", "--seconds", 10, "--fps", 1, "--device", device.name, "--json")
    frames = frames_in(Path(json.loads(result)["populations"][0]["folder"]))
    assert len(frames[-1]) < 0.8 * len(frames[0])
    assert len({rows["mass"].sum(dtype=float) for rows in frames}) == 1


@pytest.mark.long
@judges_the_simulation
def test_foraging_brings_home_a_load_for_every_five_ants_in_two_minutes(device, tmp_path):
    succeeds("new", "foraging", tmp_path / "a.blend")
    result = succeeds("bake", tmp_path / "a.blend", "--seconds", 120, "--fps", 1, "--device", device.name, "--json")
    carrying = np.array([rows["carrying"] for rows in frames_in(Path(json.loads(result)["populations"][0]["folder"]))])
    assert (np.diff(carrying, axis=0) == -1).sum() >= carrying.shape[1] / 5


@pytest.mark.long
@pytest.mark.parametrize(("name", "in_zones"), [("scooter-box", 30), ("bus-bay", 1), ("plaza", 0)])
@judges_the_simulation
def test_presets_with_people_pass_the_outside_audit(name, in_zones, device, shared, tmp_path):
    succeeds("new", name, tmp_path / "a.blend")
    result = succeeds("bake", tmp_path / "a.blend", "--seconds", 240, "--fps", 2, "--device", device.name, "--json")
    people, traffic = (Path(own["folder"]) for own in json.loads(result)["populations"])
    assert outside_audit(traffic, 2)["first_cases"] == {}
    assert_apart(frames_in(people), frames_in(traffic))
    assert max(((rows["zone"] >= 0) & (rows["speed"] < 0.1)).sum() for rows in frames_in(traffic)) >= in_zones


@pytest.mark.long
@pytest.mark.parametrize(
    ("text", "more", "cause"),
    [
        (None, (), "does not exist"),
        ("", (), "is empty"),
        (CROSS_MAP[:500], (), "cut off"),
        (osm([([(0, 0), (90, 0)], {"highway": "footway"})]), (), "has no roads"),
        (CROSS_MAP, ("--vehicles", 900), "hold at most"),
    ],
    ids=["missing", "empty", "cut-off", "roadless", "overfull"],
)
def test_a_bad_import_writes_nothing(tmp_path, text, more, cause):
    if text is not None:
        (tmp_path / "map.osm").write_text(text, encoding="utf-8")
    fails(cause, "import", tmp_path / "map.osm", tmp_path / "out.blend", *more)
    assert not (tmp_path / "out.blend").exists()


@pytest.mark.long
def test_a_bad_bake_leaves_the_file_alone(town, tmp_path):
    before = town.read_bytes()
    (tmp_path / "no drivers").mkdir()
    if not ON_WINDOWS:  # Its drivers are listed in the registry, which a test can't hide from one process.
        fails("No OpenCL device was found: install", "bake", town, OCL_ICD_VENDORS=str(tmp_path / "no drivers"))
    fails("not a .blend file", "bake", tmp_path / "town.osm")
    fails("can't be written", "new", "crossroads", town / "inside.blend")
    fails('no preset "nowhere"', "new", "nowhere", town)
    (tmp_path / "throng_bakes").write_text("a file in the way")
    fails("throng_bakes can't be written", "bake", town)
    assert town.read_bytes() == before


@pytest.mark.not_on_windows("only PoCL can be given less memory, and it has no build for Windows here")
def test_a_job_too_large_for_the_device_is_refused(scene):
    if not (name := next((own for own in installed() if "Portable Computing" in own), None)):
        pytest.skip("only PoCL can be given less memory")
    bpy.ops.throng.add_population(system="particles")
    scene.objects["Particles"].throng_particles.count = 16_000_000
    bpy.ops.wm.save_mainfile()
    fails(" MB", "bake", bpy.data.filepath, "--device", name, POCL_MEMORY_LIMIT="1")
    assert not list(Path(bpy.data.filepath).parent.rglob("*.ply"))


def test_a_frame_that_blender_cannot_have_is_refused(capfd):
    assert main(["render", "a.blend", "a.png", "--frame", "99999999999"]) == 2
    assert "not a whole number from" in capfd.readouterr().err


@pytest.mark.long
@judges_the_simulation
def test_taipei_passes_the_outside_audit(shared, tmp_path):
    succeeds("import", shared / "maps" / "taipei.osm", tmp_path / "city.blend", "--vehicles", 100)
    result = json.loads(succeeds("bake", tmp_path / "city.blend", "--seconds", 20, "--fps", 24, "--json"))
    report = outside_audit(Path(result["populations"][0]["folder"]), 24)
    assert report["first_cases"] == {}
    assert report["mean_present"] >= 85
