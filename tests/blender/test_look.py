from dataclasses import replace

import bpy
import numpy as np
import pytest
import shapely

from blender_support import bake_inputs, census, in_blender, pixels
from support import road
from throng.blender import sky, staging, watch
from throng.blender.materials import material
from throng.blender.roads.streets import add_streets, read_streets
from throng.blender.roads.surface import compile_network, update_surface
from throng.engine.roads.driveways import lay_driveways
from throng.engine.streets import CROSSING, SIGNAL, Building, Marker, Streets, Strip, plain_strips
from throng.engine.zones.zone import BUS_BAY, READY_MADE

PLAIN = plain_strips()
PAVEMENT, *LANES, _ = PLAIN
PARKING = (PAVEMENT, Strip("parking", 2.2), *LANES, Strip("parking", 2.2), PAVEMENT)
HOUSE = Building(((40, 11, 0), (56, 11, 0), (56, 27, 0), (40, 27, 0)), 10)


def lay(scene, *roads, **rest):
    roads = tuple(replace(own, name=f"Road {index}", id=f"r{index}") for index, own in enumerate(roads))
    add_streets(scene, "Town", Streets(roads, **rest))
    update_surface(scene)


def crossroads(scene, strips=PLAIN, **rest):
    lay(scene, replace(road((-150, 0), (150, 0)), strips=strips), road((0, -90), (0, 90)), **rest)


def instances(holder, name):
    """The matrices of what it shows of the objects whose names start so."""
    found = [
        np.array(own.matrix_world)
        for own in bpy.context.evaluated_depsgraph_get().object_instances
        if own.is_instance and own.parent.name == holder and own.object.original.name.startswith(name)
    ]
    return np.reshape(found, (-1, 4, 4))


def parked(name="Throng"):
    """Bodies, without their wheels."""
    found = instances("Parked Cars", name)
    return found[found[:, 2, 3] < 0.1]


def corners(obj):
    return np.array([vertex.co for vertex in obj.data.vertices]).reshape(-1, 3)


def render(scene, path):
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 96, 54, str(path)
    bpy.ops.render.render(write_still=True)
    return pixels(path)


def test_a_guide_has_no_surface_and_leaves_the_bake_current(scene):
    crossroads(scene, markers=(Marker(SIGNAL, (0, 0, 0)), Marker(CROSSING, (80, 0, 0))), buildings=(HOUSE,))
    before = bake_inputs(scene)
    scene.objects["Road 0"].throng_road.guide = True
    watch.refresh(scene)
    for obj in (scene.throng.surface, scene.objects["Street Lamps"]):
        reach = np.abs(corners(obj)).max(axis=0)
        assert (reach[0] < 16, reach[1] > 85) == (True, True)
    scene.objects["Road 1"].throng_road.guide = True
    watch.refresh(scene)
    assert not scene.throng.surface.data.polygons
    assert "Street Lamps" not in scene.objects
    assert corners(scene.objects["Signal Gantries"])[:, 2].max() > 5
    assert bake_inputs(scene) == before


def test_a_guide_that_continues_a_road_is_cut_from_it(scene):
    lay(scene, road((-100, 0), (0, 0)), road((0, 0), (100, 0)))
    scene.objects["Road 0"].throng_road.guide = True
    update_surface(scene)
    x = corners(scene.throng.surface)[:, 0]
    assert (x.min(), x.max()) == pytest.approx((0, 100), abs=0.1)


@pytest.mark.parametrize("side", ["right", "left"])
def test_parked_cars_keep_to_their_lane_and_clear_of_everything(scene, side):
    main = replace(road((-200, 0), (200, 0)), strips=PARKING, zones=(replace(READY_MADE[BUS_BAY], start=40, end=80),))
    lay(
        scene,
        main,
        road((0, -90), (0, 90)),
        markers=(Marker(CROSSING, (120, 0, 0)),),
        buildings=(HOUSE,),
        drive_side=side,
    )
    scene.throng_look.parked = 100
    cars = parked()
    x, y = cars[:, :2, 3].T
    assert len(cars) > 70
    assert np.abs(y) == pytest.approx(4.35, abs=0.01)
    assert cars[:, 0, 0] == pytest.approx(np.sign(y) * (1 if side == "left" else -1), abs=1e-3)
    assert (np.abs(x).min() > 14, np.abs(x - 120).min() > 8, np.abs(x + 140).min() > 23) == (True, True, True)
    (driveway,) = lay_driveways(compile_network(read_streets(scene)))
    assert (
        shapely.distance(shapely.box(x - 2.65, y - 1, x + 2.65, y + 1), shapely.LineString(driveway.points)).min()
        > 1.25
    )


def test_the_share_and_the_seed_choose_the_parked_cars(scene):
    crossroads(scene, PARKING)
    look, before = scene.throng_look, bake_inputs(scene)

    def places(share, seed):
        look.parked, look.seed = share, seed
        return set(map(tuple, parked()[:, :2, 3].tolist()))

    full, half = places(100, 0), places(50, 0)
    assert places(20, 0) < half < full
    assert len(half) / len(full) == pytest.approx(0.5, abs=0.15)
    assert places(50, 1) != half == places(50, 0)
    assert (places(0, 0), "Parked Cars" in scene.objects) == (set(), False)
    assert bake_inputs(scene) == before


def test_parked_cars_are_the_traffic_s_own_models(scene):
    crossroads(scene, PARKING)
    built_in, fleet = len(parked()), bpy.data.collections.new("Fleet")
    for name, size in (("Mini", (3.5, 1.6, 1.4)), ("Lorry", (11, 2.5, 3))):
        bpy.ops.mesh.primitive_cube_add(size=1, scale=size)
        bpy.context.object.name = name
        fleet.objects.link(bpy.context.object)
    bpy.ops.throng.add_population(system="traffic")
    scene.objects["Traffic"].throng_traffic.collection = fleet
    watch.refresh(scene)
    assert [len(instances("Parked Cars", name)) for name in ("Mini", "Lorry", "Throng")] == [built_in, 0, 0]


def test_lamps_and_trees_stand_clear_of_roads_and_buildings(scene):
    lay(
        scene,
        road((-150, 0), (150, 0)),
        road((-150, 9), (-20, 9)),
        road((0, -90), (0, 90)),
        buildings=(replace(HOUSE, footprint=((30, 5.4, 0), (120, 5.4, 0), (120, 30, 0), (30, 30, 0))),),
    )
    scene.throng_look.trees = 100
    lanes = shapely.MultiLineString([lane.points for lane in compile_network(read_streets(scene)).lanes])
    for name in ("Street Lamps", "Trees"):
        feet = shapely.points(corners(scene.objects[name]))
        assert len(feet) > 15
        assert shapely.distance(feet, lanes).min() > 3.6
        assert not shapely.intersects(feet, shapely.box(30, 5.4, 120, 30)).any()


def test_every_vehicle_has_a_beam_after_dark_only(scene, baked):
    scene.throng_look.time = "NIGHT"
    scene.frame_set(20)
    beams, bodies = instances("Headlights", "Throng Headlight"), instances("Traffic", "Throng")
    bodies = bodies[np.abs(bodies[:, 2, 3]) < 0.1]
    assert len(beams) == len(bodies) > 0
    for body in bodies:
        own = np.linalg.inv(body) @ beams
        nose = own[(np.abs(own[:, 1, 3]) < 0.5) & (own[:, 0, 3] > 0.9) & (own[:, 0, 3] < 5.5)]
        assert (nose[:, 0, 2] / np.linalg.norm(nose[:, :3, 2], axis=1) < -0.9).any()
    scene.throng_look.time = "DAY"
    assert "Headlights" not in scene.objects
    assert not len(instances("Street Lamps", "Throng Street Light"))


def test_the_startup_scene_is_staged_once_and_lit_at_night_with_no_add_on(tmp_path):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    scene = bpy.context.scene
    assert not bpy.ops.throng.set_stage.poll()
    crossroads(scene, buildings=(replace(HOUSE, footprint=((-26, 9, 0), (-9, 9, 0), (-9, 27, 0), (-26, 27, 0))),))
    bpy.ops.throng.set_stage()
    assert (scene.objects["Cube"].hide_render, scene.render.engine, len(bpy.data.cameras)) == (True, "CYCLES", 1)
    staged = census()
    bpy.ops.throng.set_stage()
    assert census() == staged
    day = render(scene, tmp_path / "day.png")
    red, green, blue = day[27, 48]
    assert 0.2 < red < 0.45
    assert (green, blue) == pytest.approx((red, red), abs=0.07)  # The junction's asphalt.
    scene.throng_look.time, scene.throng_look.street_lamps = "NIGHT", False
    moonlit = render(scene, tmp_path / "moonlit.png")
    assert moonlit.mean() < 0.5 * day.mean()
    assert (moonlit[..., 0] > 0.7).sum() > 5  # Windows.
    scene.throng_look.street_lamps = True
    night = render(scene, tmp_path / "night.png")
    assert night[..., 0].mean() > 1.5 * moonlit[..., 0].mean()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "night.blend"))
    code = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
bpy.context.scene.render.filepath = sys.argv[2]
bpy.ops.render.render(write_still=True)
print("RESULT", hasattr(bpy.context.scene, "throng_look"))
"""
    assert in_blender(code, tmp_path / "night.blend", tmp_path / "farm.png", profile=tmp_path / "profile") == "False"
    assert np.abs(pixels(tmp_path / "farm.png") - night).mean() < 0.01


def test_the_user_s_own_work_stays_until_they_ask(scene):
    crossroads(scene)
    bpy.ops.mesh.primitive_plane_add(size=500, location=(0, 0, -0.2))
    bpy.ops.object.light_add(type="SUN")
    sun, world = bpy.context.object, bpy.data.worlds.new("Mine")
    world.color, scene.world, scene.render.resolution_x = (1, 0, 0), world, 640
    staging.add_camera(scene, (1, 2, 3), (0, 0, 0), 50)
    paint = material("Paint").node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    paint.default_value = (1, 1, 0, 1)
    before, camera, strength = census(), scene.camera, sun.data.energy
    bpy.ops.throng.set_stage()
    scene.throng_look.time = "NIGHT"
    assert (census(), scene.world, sun.data.energy, scene.render.resolution_x) == (before, world, strength, 640)
    assert (tuple(camera.location), tuple(paint.default_value)) == ((1, 2, 3), (1, 1, 0, 1))
    bpy.ops.throng.set_stage(new_sky=True, new_camera=True)
    assert (sky.is_our_sky(scene.world), world.use_fake_user, sun.hide_render) == (True, True, True)
    assert (scene.camera != camera, tuple(camera.location)) == (True, (1, 2, 3))
    (ours,) = sky.suns_of(scene)
    ours.data.energy = 7
    scene.throng_look.time = "DUSK"
    assert ours.data.energy == 7
    bpy.ops.throng.reset_materials()
    assert material("Paint").node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value[2] > 0.5
