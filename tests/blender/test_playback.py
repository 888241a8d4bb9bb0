import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils.kdtree import KDTree

from blender_support import drawn, go_to, in_blender, pixels, played, stored
from support import places, wrapped
from throng.blender import staging
from throng.blender.nodes import geometry_group
from throng.blender.playback import distant
from throng.blender.playback.inputs import get_input, input_property, set_input
from throng.blender.playback.modifier import find_modifier
from throng.blender.playback.tree import MODELS_NODE, swap_group
from throng.engine.traffic.settings import BUILT_IN


def test_every_property_is_an_attribute(baked):
    shown, rows = played(7), stored(7)
    assert len(rows) == 10
    for name in rows.dtype.names:
        assert shown[name] == pytest.approx(rows[name]), name
    assert shown["id"].tolist() == rows["agent"].tolist()
    assert shown["place"] == pytest.approx(places(rows))


def test_sub_frames_lie_between_frames(scene, traffic):
    scene.frame_end = 240
    bpy.ops.throng.bake()
    for frame in range(1, 240, 7):
        shown, before, after = played(frame + 0.25), stored(frame), stored(frame + 1)
        _, old, new = np.intersect1d(before["agent"], after["agent"], return_indices=True)
        expected = 0.75 * places(before)[old] + 0.25 * places(after)[new]
        assert shown["place"][old] == pytest.approx(expected, abs=1e-4)
        yaw = before["yaw"][old] + 0.25 * wrapped(after["yaw"][new] - before["yaw"][old])
        assert shown["matrix"][old, :2, 0] == pytest.approx(np.column_stack([np.cos(yaw), np.sin(yaw)]), abs=1e-4)


def test_it_holds_outside_the_bake(baked):
    assert played(-20)["place"] == pytest.approx(places(stored(1)))
    assert played(900)["place"] == pytest.approx(places(stored(48)))


def test_each_kind_has_its_model_at_its_stored_size(traffic):
    traffic.throng_traffic.count = 24
    traffic.throng_traffic.van = traffic.throng_traffic.bus = traffic.throng_traffic.scooter = 70
    bpy.ops.throng.bake()
    rows, instances = stored(1), drawn(1)
    assert set(rows["kind"]) == {0, 1, 2, 3}
    for row, place in zip(rows, places(rows), strict=True):
        name = min(instances, key=lambda instance: np.linalg.norm(instance[1][:3, 3] - place))[0]
        assert name == f"Throng {BUILT_IN[row['kind']].name}"
        near = sorted(instances, key=lambda instance: np.linalg.norm(instance[1][:3, 3] - place))
        kind = BUILT_IN[row["kind"]]
        axes = near[0][1][:3, :3]
        parts = [
            (n, m) for n, m in near if (np.abs((m[:3, 3] - place) @ axes)[:2] < (kind.length / 2, kind.width / 2)).all()
        ]
        assert len(parts) == (3 if kind.leans else 5)
        corners = np.vstack(
            [[m[:3, :3] @ v.co + m[:3, 3] for v in bpy.data.objects[n].data.vertices] for n, m in parts]
        )
        own = (corners - place) @ axes
        assert own[:, :2].max(axis=0) == pytest.approx((row["length"] / 2, row["width"] / 2), abs=0.03)
        assert own.min(axis=0) == pytest.approx((-row["length"] / 2, -row["width"] / 2, 0), abs=0.03)


def test_own_models_are_measured_turned_and_stood_on_the_road(scene, traffic):
    own = traffic.throng_traffic.collection = bpy.data.collections.new("Mine")
    bpy.ops.mesh.primitive_cube_add(size=1, location=(40, 7, 3))
    hull = bpy.context.object
    hull.name, hull.scale = "Hull", (1.6, 4, 1)
    bpy.ops.mesh.primitive_cube_add(size=0.2, location=(0, -0.4, 0.5))
    nose = bpy.context.object
    nose.name, nose.parent = "Nose", hull
    for obj in (hull, nose):
        scene.collection.objects.unlink(obj)
        own.objects.link(obj)
    bpy.ops.throng.bake()
    rows, instances = stored(5), drawn(5)
    assert (rows["length"], rows["width"]) == (pytest.approx(4), pytest.approx(1.6))
    hulls, noses = (np.array([m[:3, 3] for name, m in instances if name == wanted]) for wanted in ("Hull", "Nose"))
    for row, place in zip(rows, places(rows), strict=True):
        ahead = 1.6 * np.array([np.cos(row["yaw"]), np.sin(row["yaw"]), 0])
        assert np.linalg.norm(hulls - place - (0, 0, 0.5), axis=1).min() < 1e-3
        assert np.linalg.norm(noses - place - ahead - (0, 0, 1), axis=1).min() < 1e-3


def test_time_can_be_offset_scaled_and_keyed(baked):
    modifier = find_modifier(baked)
    set_input(modifier, "Speed", 0.25)
    set_input(modifier, "Offset", 0.5)
    assert played(9)["place"] == pytest.approx(places(stored(15)), abs=1e-4)
    set_input(modifier, "Use Keyed Time", True)
    owner, path = input_property(modifier, "Time")
    for frame, seconds in ((1, 1.5), (21, 0.5)):
        set_input(modifier, "Time", seconds)
        owner.keyframe_insert(path, frame=frame)
    bpy.ops.throng.bake()
    assert played(11)["place"] == pytest.approx(places(stored(25)), abs=1e-3)


def test_another_start_frame_and_stored_rate(scene, traffic):
    scene.frame_end, scene.frame_start = 1096, 1001
    scene.throng.use_fps, scene.throng.fps = True, 2
    bpy.ops.throng.bake()
    assert traffic.throng_population.frames == 8
    assert played(1037)["place"] == pytest.approx(places(stored(4)), abs=1e-4)


def test_no_placeholder_is_drawn(traffic):
    traffic.throng_traffic.count = 0
    bpy.ops.throng.bake()
    assert drawn(3) == []


def look_down(scene, target, height):
    staging.set_up_render(scene)
    staging.add_daylight(scene)
    staging.add_camera(scene, (target[0], target[1] - 0.01, height), target, 35)
    scene.render.resolution_x = scene.render.resolution_y = 96


def render(scene, path):
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return pixels(path)


def test_motion_blur_is_that_of_real_objects(scene, baked, tmp_path):
    rows = stored(20)
    look_down(scene, places(rows)[rows["speed"].argmax()], 12)
    scene.cycles.samples, scene.render.motion_blur_shutter, scene.render.use_persistent_data = 64, 2, False
    go_to(20)
    instanced = render(scene, tmp_path / "instanced.png")
    bpy.ops.throng.convert()
    keyed = render(scene, tmp_path / "keyed.png")
    scene.render.use_motion_blur = False
    sharp = render(scene, tmp_path / "sharp.png")
    assert np.abs(instanced - keyed).mean() < 0.15 * np.abs(instanced - sharp).mean()


def test_it_plays_and_renders_with_no_add_on_after_a_move(scene, baked, tmp_path):
    look_down(scene, places(stored(30))[0], 15)
    expected = played(30)["place"]
    here = render(scene, tmp_path / "here.png")
    bpy.ops.wm.save_mainfile()
    moved = Path(shutil.move(Path(bpy.data.filepath).parent, tmp_path / "farm"))
    code = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
scene = bpy.context.scene
assert not hasattr(scene, "throng")
scene.render.filepath = sys.argv[2]
bpy.ops.render.render(write_still=True)
instances = bpy.context.evaluated_depsgraph_get().object_instances
print("RESULT", [list(i.matrix_world.translation) for i in instances if i.is_instance])
"""
    found = json.loads(in_blender(code, moved / "scene.blend", tmp_path / "there.png", profile=tmp_path / "profile"))
    assert np.linalg.norm(expected[:, None] - found, axis=2).min(axis=1).max() < 1e-4
    assert pixels(tmp_path / "there.png") == pytest.approx(here, abs=0.02)


def test_distant_agents_are_boxes_or_points_in_the_viewport_and_whole_in_a_render(scene, baked, tmp_path):
    rows, modifier = stored(1), find_modifier(baked)
    look_down(scene, places(rows)[0], 20)
    whole = render(scene, tmp_path / "whole.png")
    set_input(modifier, distant.SIMPLIFY, True)
    set_input(modifier, distant.DISTANCE, 40.0)
    marker = bpy.data.objects.new("Marker", None)
    marker.location = places(rows)[np.linalg.norm(places(rows) - places(rows)[0], axis=1).argmax()]
    scene.collection.objects.link(marker)
    for origin, chosen in ((scene.camera, None), (marker, marker)):
        set_input(modifier, distant.FROM, chosen)
        far = np.linalg.norm(places(rows) - origin.location, axis=1) > 40
        instances = drawn(1)
        boxes = np.array([matrix for name, matrix in instances if name == "Traffic"])
        assert 0 < len(boxes) == far.sum() < len(rows)
        assert np.sort(np.linalg.norm(boxes[:, :3, 0], axis=1)) == pytest.approx(np.sort(rows["length"][far]), abs=0.1)
        assert sum(name in [f"Throng {kind.name}" for kind in BUILT_IN] for name, _ in instances) == (~far).sum()
    assert render(scene, tmp_path / "simplified.png") == pytest.approx(whole, abs=0.02)
    set_input(modifier, distant.AS_POINTS, True)
    geometry = baked.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    assert len(geometry.pointcloud.points) == far.sum()


def shown_vertices(name):
    """Of every instance of a population, in the world."""
    found = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.is_instance and instance.parent.name == name and instance.object.type == "MESH":
            matrix, own = np.array(instance.matrix_world), np.array([v.co for v in instance.object.data.vertices])
            found.append(own @ matrix[:3, :3].T + matrix[:3, 3])
    return found


@pytest.mark.long
@pytest.mark.parametrize(("system", "name", "within"), [("traffic", "Traffic", 0.25), ("crowds", "People", 0.15)])
def test_many_agents_are_one_piece_each_in_the_viewport_and_jointed_in_a_render(
    scene, traffic, tmp_path, system, name, within
):
    """A wheel is not turned. A foot is up to 7 cm out, by half a step of its swing, and is not lifted its 8 cm."""
    if system != "traffic":
        bpy.ops.throng.add_population(system=system)
    bpy.ops.throng.bake()
    rows, modifier = stored(40, name), find_modifier(scene.objects[name])
    look_down(scene, places(rows)[0], 20)
    go_to(40)
    jointed, whole = shown_vertices(name), render(scene, tmp_path / "jointed.png")
    set_input(modifier, distant.MOST, len(rows) - 1)
    go_to(40)
    posed = shown_vertices(name)
    assert len(played(40, name)["agent"]) == len(rows) <= len(posed) < len(jointed) - len(rows)
    assert sum(map(len, posed)) == sum(map(len, jointed))
    tree = KDTree(sum(map(len, posed)))
    for number, vertex in enumerate(np.vstack(posed)):
        tree.insert(vertex, number)
    tree.balance()
    assert max(tree.find(vertex)[2] for vertex in np.vstack(jointed)) < within
    assert render(scene, tmp_path / "posed.png") == pytest.approx(whole, abs=0.02)


def test_a_bake_remakes_the_models_nodes_only_when_the_models_have_changed(baked):
    def bake():
        bpy.ops.throng.bake()
        return find_modifier(baked).node_group.nodes["Models"].node_tree.session_uid

    assert (first := bake()) == bake()
    bpy.data.objects.remove(bpy.data.objects["Throng Van"])
    assert bake() != first
    assert "Throng Van" in {part.source.name for part in baked.throng_population.parts}


def test_a_bake_gives_a_tree_the_inputs_that_it_lacks(baked):
    modifier = find_modifier(baked)
    tree, count = modifier.node_group, len(drawn(5))
    for name in (*distant.INPUTS, "Viewport"):
        tree.interface.remove(tree.interface.items_tree[name])
    fewer = geometry_group("Fewer Sockets").tree
    fewer.interface.new_socket("Parts", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    fewer.interface.new_socket("Props", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    for name, kind in (("Agents", "Geometry"), ("Rotation", "Vector"), ("Scale", "Float"), ("Seconds", "Float")):
        fewer.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
    swap_group(tree.nodes[MODELS_NODE], fewer)
    tree.nodes.new("NodeFrame").name = "Mine"
    set_input(modifier, "Speed", 0.5)
    bpy.ops.throng.bake()
    assert len(drawn(9)) == count
    assert (get_input(modifier, "Speed"), get_input(modifier, distant.DISTANCE)) == (0.5, 100)
    assert "Mine" in modifier.node_group.nodes
    assert played(9)["place"] == pytest.approx(places(stored(5)), abs=1e-4)
