"""`python tests/samples/make.py VERSION`, on the oldest supported Blender, makes VERSION.zip from VERSION.toml.

A minor release adds its sample, and no sample is ever made again: each stands for the files that users have.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def stored_settings(scene):
    """Every one of Throng's properties on a scene and on those of its objects that were not generated, by its path."""
    import bpy

    def flat(owner, path, names):
        for name in names:
            value, where = getattr(owner, name), f"{path}.{name}"
            if isinstance(value, bpy.types.PropertyGroup):
                yield from group(value, where)
            elif owner.bl_rna.properties[name].type == "COLLECTION":
                for index, item in enumerate(value):
                    yield from group(item, f"{where}[{index}]")
            elif isinstance(value, bpy.types.ID):
                yield where, value.name
            else:
                text = json.dumps(value, default=lambda own: sorted(own) if isinstance(own, set) else list(own))
                yield where, json.loads(text)

    def group(owner, path):
        yield from flat(owner, path, (own.identifier for own in owner.bl_rna.properties if own.is_runtime))

    found = {}
    for path, owner in (("scene", scene), *((obj.name, obj) for obj in scene.objects if not obj.hide_select)):
        names = (own.identifier for own in owner.bl_rna.properties)
        found |= flat(owner, path, (name for name in names if name.startswith("throng") and name != "throng_format"))
    return found


def anonymous(blend, folder):
    """Blender notes where a file was saved."""
    import bpy

    for path in (folder, Path(bpy.app.tempdir), Path(bpy.__file__).parent, Path.home()):
        blend = re.sub(re.escape(os.fsencode(path)) + rb"[ -~]*", lambda found: bytes(len(found[0])), blend)
    return blend


def make(version, folder):
    os.environ["BLENDER_USER_RESOURCES"] = str(folder / "profile")
    import bpy

    import throng

    throng.register()
    from throng.blender import user_presets
    from throng.blender.agents.fixes import picked
    from throng.blender.presets import build_preset
    from throng.engine.presets import read_preset

    bpy.ops.wm.read_homefile(use_empty=True)
    scene, sample = bpy.context.scene, folder / "sample"
    sample.mkdir()
    build_preset(scene, read_preset(str(HERE / f"{version}.toml")))
    scene.throng.seed = 11
    bpy.ops.wm.save_as_mainfile(filepath=str(sample / "scene.blend"), compress=False)
    bpy.ops.throng.bake()
    bpy.ops.throng.pick_agent(population="People", agent=0)
    picked(scene).use_colour = True
    bpy.ops.throng.keep_take(name="First")
    bpy.ops.wm.save_mainfile()
    (sample / "scene.blend1").unlink(missing_ok=True)
    (sample / "settings.json").write_text(json.dumps(stored_settings(scene)), encoding="utf-8")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.throng.add_road()
    bpy.context.object.throng_road.speed_limit = 30
    bpy.ops.throng.add_population(system="traffic")
    bpy.data.objects["Traffic"].throng_traffic.count = 3
    bpy.ops.throng.save_preset(name="Sample")
    shutil.copytree(user_presets.find("Sample").folder, sample / "presets" / "sample")
    with zipfile.ZipFile(HERE / f"{version}.zip", "x", zipfile.ZIP_LZMA) as archive:
        for path in sorted(filter(Path.is_file, sample.rglob("*"))):
            data = path.read_bytes()
            name = path.relative_to(sample).as_posix()
            archive.writestr(name, anonymous(data, folder) if name == "scene.blend" else data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        make(sys.argv[1], Path(temporary))
