"""Run with Throng 1.1.1 on Blender 4.5, this made scene.zip: a bake of things that move, which heeds its camera."""

import sys
import tempfile
import zipfile
from pathlib import Path

import bpy

import throng

HERE = Path(__file__).resolve().parent


def key(obj, name, *keys):
    for frame, value in keys:
        setattr(obj, name, value)
        obj.keyframe_insert(name, frame=frame)


def build(scene):
    bpy.ops.mesh.primitive_plane_add(size=30)
    bpy.context.object.throng_role = "walkable"
    for role, east in (("source", -6), ("goal", 6)):
        bpy.ops.object.empty_add(location=(east, 0, 0), radius=2)
        bpy.context.object.throng_role = role
    bpy.ops.throng.add_population(system="crowds")
    scene.objects["People"].throng_crowds.count = 12
    bpy.ops.object.camera_add(location=(0, -20, 6), rotation=(1.3, 0, 0))
    scene.camera = bpy.context.object
    key(scene.camera, "rotation_euler", (1, (1.3, 0, 0)), (30, (1.3, 0, 0.7)))
    for name, east in (("Cart", -9), ("Barrow", 9)):
        bpy.ops.mesh.primitive_cube_add(size=1)
        cart = bpy.context.object
        cart.name, cart.throng_role = name, "obstacle"
        key(cart, "location", (1, (east, 12, 0.5)), (30, (east, 9, 0.5)))
    bpy.ops.curve.primitive_bezier_circle_add(radius=7, location=(0, 0, 9), rotation=(0.3, 0.2, 0))
    path = bpy.context.object
    key(path.data, "eval_time", (1, 0), (30, 60))
    bpy.ops.mesh.primitive_cube_add(size=0.3)
    follow = bpy.context.object.constraints.new("FOLLOW_PATH")
    follow.target, follow.use_curve_follow = path, True
    bpy.ops.throng.add_population(system="particles")
    scene.objects["Particles"].throng_particles.count = 12
    scene.render.engine, scene.throng.warm_up = "CYCLES", 20
    scene.frame_set(9)


def make(folder):
    sys.path.append(str(HERE.parents[1]))
    from samples.make import anonymous

    throng.register()
    from throng.blender.cli.command import main

    bpy.ops.wm.read_homefile(use_empty=True)
    build(bpy.context.scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scene.blend"), compress=False)
    main(["bake", str(folder / "scene.blend"), "--seconds", "1.3", "--fps", "3.3"])
    with zipfile.ZipFile(HERE / "scene.zip", "x", zipfile.ZIP_LZMA) as archive:
        archive.writestr("scene.blend", anonymous((folder / "scene.blend").read_bytes(), folder))
        for path in sorted(filter(Path.is_file, (folder / "throng_bakes").rglob("*"))):
            archive.writestr(path.relative_to(folder).as_posix(), path.read_bytes())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        make(Path(temporary))
