"""What EEVEE would draw unlike Cycles. It takes long to start, so one scene holds every case."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from blender_support import in_blender, pixels
from throng.blender import sky
from throng.blender.materials import material
from throng.blender.nodes import geometry_group

RENDER = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
scene = bpy.context.scene
for name, engine in (("cycles", "CYCLES"), ("eevee", "BLENDER_EEVEE" + "_NEXT" * (bpy.app.version < (5, 0)))):
    scene.render.engine, scene.render.filepath = engine, f"{sys.argv[2]}/{name}"
    bpy.ops.render.render(write_still=True)
print("RESULT done", flush=True)
__import__("os")._exit(0)
"""


def particle(scene):
    nodes = geometry_group("Particle")
    point = nodes.store(nodes.out("GeometryNodePoints", {"Position": (-8, 0, 6), "Radius": 3}), "r", 1.0)
    painted = nodes.out("GeometryNodeSetMaterial", {"Geometry": point, "Material": material("Particle")})
    nodes.add("NodeGroupOutput", {0: painted})
    scene.collection.objects.link(obj := bpy.data.objects.new("Particle", bpy.data.meshes.new("Particle")))
    obj.modifiers.new("Particle", "NODES").node_group = nodes.tree


@pytest.mark.long
def test_particles_are_round_and_the_sky_stays_out_of_a_cave(scene, tmp_path):
    """Seen from above, and from under its roof: a particle, open ground, and the floor of a cave."""
    sky.add_sky(scene)
    particle(scene)
    bpy.ops.mesh.primitive_plane_add(size=200)
    bpy.ops.mesh.primitive_cube_add(location=(9, 0, 5))
    bpy.context.object.scale = (5, 5, 10)
    bpy.ops.object.camera_add(location=(0, 0, 12))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 24
    scene.render.resolution_x, scene.render.resolution_y, scene.view_settings.view_transform = 96, 32, "Standard"
    scene.eevee.taa_render_samples, scene.cycles.samples, scene.cycles.use_denoising = 4, 16, False
    bpy.ops.wm.save_mainfile()
    in_blender(RENDER, bpy.data.filepath, tmp_path, profile=tmp_path / "profile")
    cycles, eevee = (pixels(Path(tmp_path, f"{name}.png")) for name in ("cycles", "eevee"))

    from_centre = np.hypot(*(np.indices((32, 32)) - 15.5))
    for picture in (cycles, eevee):
        is_red = picture[:, :32, 0] > picture[:, :32, 2] + 0.25
        assert is_red[from_centre < 11].all()
        assert not is_red[from_centre > 13].any()
    ground, cave = np.s_[8:24, 40:50, 2], np.s_[8:24, 78:90, 2]
    assert abs(eevee[ground].mean() - cycles[ground].mean()) < 0.08
    assert (cycles[cave].mean() < 0.02, eevee[cave].mean() < 0.5 * eevee[ground].mean()) == (True, True)
