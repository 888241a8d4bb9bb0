import json
import os
import re
import shutil
import tomllib

import bpy
import pytest

from fuzzing import as_toml, damaged, misshapen, survives
from samples.make import HERE
from support import ROOT
from throng.blender import user_presets
from throng.blender.cli.command import main
from throng.blender.presets import build_preset
from throng.engine.errors import ThrongError
from throng.engine.preset_keys import TABLES
from throng.engine.presets import MAX_BYTES, read_preset

TRIES = int(os.environ.get("THRONG_FUZZ", 150))
TEXT = (HERE / "0.1.toml").read_text(encoding="utf-8")


def build(path):
    preset = read_preset(str(path))
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections])
    bpy.context.scene.throng_junctions.rules.clear()
    build_preset(bpy.context.scene, preset)


def test_the_command_builds_one_as_windows_saves_it(tmp_path):
    (path := tmp_path / "My Town é.TOML").write_text(TEXT, encoding="utf-8-sig", newline="\r\n")
    assert read_preset(str(path)) == read_preset(str(HERE / "0.1.toml"))
    assert main(["new", str(path), str(tmp_path / "a.blend")]) == 0
    assert "Straße" in bpy.context.scene.objects


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2\nweather = 1", "for a newer Throng"),
        ("format = 1", "", "has no format"),
        ("kmh = 40", "kmh = 40,5", "not TOML.*line 18"),
        ("kmh = 40", 'kmh = "40"', r"road\[1\].kmh must be a number"),
        ("kmh = 40", "kph = 40", r"road\[1\] has the unknown key 'kph'"),
        ("3.5 back", "3,5 back", r"strips\[3\] must be a strip"),
        ("3.5 back", "3.5 Back", r"strips\[3\] must be a strip"),
        ('"left"', '"Left"', "one of left, right"),
        ("count = 9", "cuont = 9", '"cuont" of "Traffic" is not one of its settings'),
        ("count = 9", "count = -9", "can't be -9 .it goes from 0"),
        ("count = 9", '"__class__" = 9', "not one of its settings"),
        ('"PRESS"', '"RUN"', "STROLL"),
        ('role = "walkable"', 'role = "walkable", material = "Gold"', "the materials are"),
        ("smooth = true", 'tunnel = "Hill"', 'no object or population called "Hill"'),
        ("[28, 26]]", f"[28, 26]], east = {[0] * 999}, north = {[0] * 999}", "over 20,000"),
        ("[28, 26]]", "[99999, 99999]]", "over 20,000 buildings"),
        ("smooth = true", "#" * MAX_BYTES, "the most is 4 MB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(scene, tmp_path, old, new, cause):
    (path := tmp_path / "a.toml").write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(ThrongError, match=cause):
        build(path)


def test_the_manual_lists_every_key():
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8").split("## Presets")[1]
    rows = dict(re.findall(r"(?m)^\| `\[*(\w+)\]*` \|(.*)", manual))
    assert rows.keys() == {"format", *TABLES}
    for name, table in TABLES.items():
        assert set(re.findall(r"`(\w+)`", rows[name])) == {*table.needed, *table.optional} - {"east", "north"}, name


@pytest.mark.long
def test_fuzzed_objects_and_settings(scene, tmp_path):
    data = tomllib.loads((HERE / "1.0.toml").read_text(encoding="utf-8"))
    data = {key: data[key] for key in ("format", "scene", "camera")} | {
        "population": data["population"][2:],
        "object": data["object"][:4],
    }
    survives(build, tmp_path / "a.toml", map(as_toml, misshapen(data, TRIES // 3)))


def test_fuzzed_streets(scene, tmp_path):
    survives(build, tmp_path / "a.toml", map(as_toml, misshapen(tomllib.loads(TEXT), TRIES // 5)))


def test_a_users_preset_in_any_state_is_listed_and_opens_or_is_refused(scene):
    def read(_):
        (preset,) = user_presets.user_presets()
        assert preset.name.encode()
        user_presets.append(preset)

    bpy.ops.mesh.primitive_cube_add()
    user_presets.save(scene, "Café", False)
    (label,) = user_presets.library().glob("*/preset.json")
    text, blend = label.read_bytes(), label.with_name(user_presets.SCENE)
    try:
        for encoding in ("utf-8-sig", "utf-16"):
            label.write_text('{"format": 1,\r\n"name": "Café"}', encoding=encoding)
            assert user_presets.find("Café")
        survives(read, label, [*damaged(text, 30), *map(json.dumps, misshapen(json.loads(text), 30)), "[" * 99_999])
        whole = blend.read_bytes()
        survives(read, blend, [whole[: len(whole) * part // 8] for part in range(9)])
    finally:
        shutil.rmtree(user_presets.library())
