"""Scenes in other units or far from the origin must give what a plain one gives, in their own place and size."""

from functools import cache

import bpy
import numpy as np
import pytest

import asset_support as assets
from blender_support import go_to, key, pixels, played, stored
from map_support import KML
from support import CROSS_MAP, osm, places
from throng.blender import staging, units, watch
from throng.blender.centre import space_of
from throng.blender.overlays import particles as particle_overlay
from throng.blender.passages.carving import result_of
from throng.blender.playback.keyed import AGENT, keyed_agents
from throng.blender.roads.streets import read_streets
from throng.blender.scene import content, played_through, read_world
from throng.blender.space import PLAIN, Space
from throng.blender.systems import system_of
from throng.blender.timeline import Timeline

FAR = (50_000.0, -20_000.0, 0.0)
SPACES = {"centimetres": Space(0.01), "far": Space(1.0, FAR), "far feet": Space(0.3048, FAR)}
POPULATIONS = ("Traffic", "People", "Ants", "Particles")
LAST = 12


def begin(space, device=None):
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.unit_settings.system = "IMPERIAL" if space.unit == 0.3048 else "METRIC"
    scene.unit_settings.scale_length, scene.cursor.location = space.unit, space.to_scene((0, 0, 0))
    scene.frame_end, scene.throng.warm_up, scene.throng.device = LAST, 0, device.name if device else ""
    return scene


def at(space, *place):
    bpy.context.scene.cursor.location = space.to_scene(place)
    bpy.ops.object.select_all(action="DESELECT")


def crossroads():
    bpy.ops.throng.add_road()
    bpy.ops.throng.add_road()
    bpy.context.object.rotation_euler.z = np.pi / 2


def corners(obj, space):
    """Its box, in the World."""
    bpy.context.view_layer.update()
    matrix = space.into_world(obj.matrix_world)
    points = np.array(obj.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
    return np.array([points.min(axis=0), points.max(axis=0)])


def everything(space, device):
    """Every system, added by its button and left at its defaults, and then baked."""
    scene = begin(space, device)
    crossroads()
    scene.cursor.location = space.to_scene((-2, 40, 0))
    bpy.ops.throng.add_zone(kind="custom")
    at(space, 0, 0, 0)
    bpy.ops.throng.add_marker(kind="signal")
    for system, place in (("traffic", (0, 0)), ("crowds", (0, 0)), ("colonies", (30, 30)), ("particles", (-30, 30))):
        at(space, *place, 0)
        bpy.ops.throng.add_population(system=system)
    scene.objects["Particles"].throng_particles.count = 200
    bpy.ops.throng.add_force(kind="VORTEX")
    at(space, 40, -30, 0)
    bpy.ops.throng.add_passage()
    assert bpy.ops.throng.bake() == {"FINISHED"}
    bpy.ops.throng.heat_map(measure="flow_per_h")
    made = ("Road Surface", "Street Lamps", "Flow Heat Map", "Ant Ground")
    boxes = {name: corners(scene.objects[name], space) for name in made}
    boxes["carved"] = corners(carved := result_of(scene.objects["Rock"]), space)
    frames = {name: [stored(number, name) for number in (1, LAST)] for name in POPULATIONS}
    return boxes, frames, len(carved.data.polygons)


@cache
def plain(device):
    return everything(PLAIN, device)


@pytest.mark.long
@pytest.mark.parametrize("kind", ["centimetres", "far feet"])
def test_every_system_is_as_in_a_plain_scene(kind, device, tmp_path):
    space = SPACES[kind]
    usual_boxes, usual_frames, usual_faces = plain(device)
    boxes, frames, faces = everything(space, device)
    scene = bpy.context.scene
    assert (watch.status(scene).problems, watch.changed_since_bake(scene)) == ([], False)
    assert faces == pytest.approx(usual_faces, rel=0.02)
    for name, box in boxes.items():
        assert box == pytest.approx(usual_boxes[name], abs=0.02), name
    for name in POPULATIONS:
        for own, usual in zip(frames[name], usual_frames[name], strict=True):
            assert own["agent"].tolist() == usual["agent"].tolist()
            # Rounding may move the edge of the ants' grid, and so each of them, by a cell of 1 cm.
            assert np.median(np.abs(places(own) - places(usual))) < (0.02 if name == "Ants" else 0.005), name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    for name in POPULATIONS[:3]:
        shown, obj = played(LAST, name), bpy.data.objects[name]
        assert shown["place"][:, :2] == pytest.approx(places(frames[name][1])[:, :2], abs=1e-4)
        assert space.into_world(obj.matrix_world) == pytest.approx(np.eye(4), abs=0.003)
    watch.refresh(bpy.context.scene)
    rim = particle_overlay.radii(bpy.context.scene, np.eye(3)[:2]).arrays("LINES")[0]
    assert rim.mean(axis=0) == pytest.approx((-30, 30, 0), abs=0.3)


@pytest.mark.long
def test_far_traffic_has_the_bytes_of_near_traffic_and_keyframes_stay_put(device):
    rows = []
    for space in (PLAIN, SPACES["far"]):
        begin(space, device)
        crossroads()
        bpy.ops.throng.add_population(system="traffic")
        bpy.ops.throng.bake()
        rows.append(stored(LAST))
    assert rows[0].tobytes() == rows[1].tobytes()
    bpy.context.scene.cursor.location = space.to_scene(places(stored(1))[0])
    bpy.ops.throng.convert(which="CURSOR", radius=0.5)
    (keyed,) = keyed_agents(bpy.data.objects["Traffic"])
    expected = pytest.approx(space.to_scene(places(rows[1][rows[1]["agent"] == keyed[AGENT]])[0]), abs=0.05)
    go_to(LAST)
    assert np.array(keyed.matrix_world.translation) == expected
    for name in ("Road", "Road.001"):
        bpy.data.objects[name].location.x += 3000
    bpy.ops.throng.bake()
    go_to(LAST)
    assert np.array(keyed.matrix_world.translation) == expected
    for name in ("Traffic", "Road Surface", "Street Lamps"):
        assert bpy.data.objects[name].location[:] == (53_000, -20_000, 0)


def test_the_origin_is_zero_near_by_and_holds_through_edits_and_frames():
    scene = begin(Space(1.0, (1900.0, 0.0, 3000.0)))
    bpy.ops.throng.add_road()
    assert space_of(scene) == PLAIN
    bpy.context.object.location = (50_100, -19_800, 3000)
    assert space_of(scene) == SPACES["far"]
    scene = begin(SPACES["far"])
    bpy.ops.throng.add_population(system="particles")
    key(scene.objects["Emitter"], "location", (1, FAR), (LAST, (0, 0, 0)))
    hashes = set()
    for frame in (1, LAST):
        go_to(frame)
        world = read_world(scene, timeline := Timeline(scene))
        hashes.add(content(world, timeline))
    assert (len(hashes), world.origin) == (1, FAR)
    assert played_through(world, timeline).populations[0].settings["emitter"].poses[9:12] == [0, 0, 0]


class Drawn(list):
    def prop(self, owner, name):
        self.append(getattr(owner, name) * bpy.context.scene.unit_settings.scale_length)


def test_a_setting_is_what_the_panel_shows():
    scene = begin(SPACES["centimetres"])
    bpy.ops.throng.add_road()
    road = bpy.context.object.throng_road
    units.props(shown := Drawn(), road, "lane_width")
    assert shown == pytest.approx([3.25])
    for typed, metres in ((400, 4), (1e4, 6)):
        road.lane_width_in_units = typed
        assert {strip.width for strip in read_streets(scene).roads[0].strips if strip.is_lane} == {metres}
    at(PLAIN, 0, 0, 0)
    bpy.ops.throng.add_population(system="particles")
    key(scene.objects["Particles"].throng_particles, "base_size", (1, 50), (LAST, 150))
    world = played_through(read_world(scene, timeline := Timeline(scene)), timeline)
    sizes = world.populations[0].settings["base_size"]
    assert (sizes[0], sizes[-1], world.populations[0].settings["random_speed"]) == (0.5, 1.5, 0.5)


@pytest.mark.parametrize("ignored", ["no unit system", "switched off"])
def test_a_scale_that_does_not_count(ignored):
    scene = begin(PLAIN)
    bpy.ops.throng.add_road()
    before = read_streets(scene)
    scene.unit_settings.scale_length = 0.5
    assert read_streets(scene).roads[0].points[-1] == (30, 0, 0)
    if ignored == "switched off":
        scene.throng.use_unit_scale = False
    else:
        scene.unit_settings.system = "NONE"
    assert read_streets(scene) == before


def test_a_bake_stays_as_it_was_when_the_scale_changes(scene, baked):
    scene.unit_settings.scale_length = 0.5
    bpy.ops.wm.save_mainfile()
    assert watch.changed_since_bake(scene) and baked.scale[:] == (1, 1, 1)
    bpy.ops.throng.bake()
    assert baked.scale[:] == scene.throng.surface.scale[:] == (2, 2, 2)


def test_own_models_are_measured_in_the_scenes_units():
    scene = begin(Space(0.5))
    own = assets.collection()
    assets.car().scale = (2, 2, 2)
    bpy.ops.throng.add_population(system="traffic")
    (traffic := scene.objects["Traffic"]).throng_traffic.collection = own
    (kind,) = system_of(traffic).read(traffic, Timeline(scene))["kinds"]
    assert kind["length"] == pytest.approx(assets.LENGTH, abs=0.01)


def test_a_map_is_imported_at_its_true_size(tmp_path):
    (tmp_path / "cross.osm").write_text(CROSS_MAP)
    found = []
    for space in (PLAIN, SPACES["centimetres"]):
        scene = begin(space)
        bpy.ops.throng.import_map(filepath=str(tmp_path / "cross.osm"))
        found.append(np.vstack([road.points for road in read_streets(scene).roads]))
    assert found[1] == pytest.approx(found[0], abs=0.002)


def test_a_map_s_terrain_tunnel_buildings_and_parcels_are_the_same_in_other_units(tmp_path):
    hill = 40 * np.exp(-(((np.arange(1201) - 8) / 1.5) ** 2))  # A ridge, 480 m east of the tile's edge.
    (tmp_path / "N50E010.hgt").write_bytes(np.tile(100 + hill, (1201, 1)).astype(">i2").tobytes())
    house = [(60, 130), (80, 130), (80, 150), (60, 130)]
    ways = [
        ([(20, 40), (20, 100), (400, 100)], {}),
        ([(400, 100), (560, 100)], {"tunnel": "yes", "layer": "-1"}),
        ([(560, 100), (700, 100)], {}),
        (house, {"highway": "no", "building": "yes"}),
    ]
    (tmp_path / "hill.osm").write_text(osm(ways), encoding="utf-8")
    (tmp_path / "lots.kml").write_text(KML, encoding="utf-8")
    found = []
    for space in (PLAIN, SPACES["centimetres"], Space(0.3048)):
        scene = begin(space)
        bpy.ops.throng.import_map(filepath=str(tmp_path / "hill.osm"), elevation=str(tmp_path / "N50E010.hgt"))
        bpy.ops.throng.import_parcels(filepath=str(tmp_path / "lots.kml"))
        bpy.ops.throng.set_stage()
        carved = result_of(scene.throng.terrain)
        shown = (
            scene.throng.terrain,
            carved,
            *(scene.objects[name] for name in ("Road Surface", "Buildings", "Parcels")),
        )
        camera = space.to_world(scene.camera.location)
        found.append((np.vstack([camera, *(corners(obj, space) for obj in shown)]), len(carved.data.polygons)))
        assert found[-1][1] > len(scene.throng.terrain.data.polygons) + 1000
        assert [own.text for own in watch.status(scene).problems if own.stops_bake] == []
    for boxes, faces in found[1:]:
        assert boxes == pytest.approx(found[0][0], abs=0.02)
        assert faces == pytest.approx(found[0][1], rel=0.02)


def picture(folder):
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 96, 54, str(folder / "picture.png")
    scene.cycles.use_denoising = scene.render.use_motion_blur = scene.throng_look.glow = False
    scene.cycles.samples = 16
    bpy.ops.render.render(write_still=True)
    return pixels(folder / "picture.png")


@pytest.mark.long
def test_a_lit_town_renders_the_same_in_centimetres(device, tmp_path):
    pictures = []
    for space in (PLAIN, SPACES["centimetres"]):
        scene = begin(space, device)
        crossroads()
        bpy.ops.mesh.primitive_plane_add(size=16 / space.unit, location=space.to_scene((-20, 20, 0)))
        bpy.ops.throng.make_buildings()
        bpy.ops.throng.add_population(system="traffic")
        bpy.ops.throng.bake()
        bpy.ops.throng.set_stage()
        scene.throng_look.time, scene.throng_look.trees = "NIGHT", 0
        staging.aim_camera(scene.camera, (25, -35, 25), (-8, 8, 0), 35)
        pictures.append(picture(tmp_path))
    assert pictures[0].std() > 0.1
    assert np.abs(pictures[1] - pictures[0]).mean() < 0.01


def test_a_trail_is_shown_between_nest_and_food(device, tmp_path):
    scene = begin(space := SPACES["far feet"], device)
    scene.frame_end, scene.render.fps = 20, 2
    bpy.ops.throng.add_population(system="colonies")
    scene.objects["Nest"].location, scene.objects["Food"].location = space.to_scene([(-0.2, 0, 0), (0.2, 0, 0)])
    (tmp_path / "撮影 {1}").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "撮影 {1}" / "蟻.blend"))
    bpy.ops.throng.bake()
    staging.set_up_render(scene)
    staging.add_daylight(scene)
    staging.add_camera(scene, (0, -0.5, 1), (0, 0, 0), 35)
    go_to(20)
    red, green, _ = picture(tmp_path).T
    columns, rows = np.nonzero(green > red + 0.03)
    assert 10 < len(rows) < 500
    assert (columns.mean(), rows.mean()) == pytest.approx((54, 27), abs=8)
