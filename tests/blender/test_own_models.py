import json
import math

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix

import asset_support as assets
from asset_support import FRONT_RADIUS, HEIGHT, LENGTH, REAR_RADIUS, STRIDE, WIDTH
from blender_support import census, go_to, in_blender, key, stored
from support import places
from throng.blender.model_parts import STEERED, STEERED_WHEEL, WHEEL
from throng.blender.own_models.mix import list_models
from throng.blender.playback.models import by_joint, by_pose
from throng.blender.populations import add_population
from throng.blender.systems import system_of
from throng.blender.timeline import Timeline
from throng.engine.errors import ThrongError


@pytest.fixture
def own():
    bpy.ops.wm.read_homefile(use_empty=True)
    return assets.collection()


def population(own, system):
    obj = add_population(bpy.context.scene, system)
    getattr(obj, f"throng_{system}").collection = own
    return obj


def models(obj):
    return system_of(obj).models(obj)


def read(obj):
    return system_of(obj).read(obj, Timeline(bpy.context.scene))


def vertices(mesh, matrix):
    return np.array([matrix @ vertex.co for vertex in mesh.vertices])


def points(parts):
    return np.vstack([vertices(part.source.data, part.matrix) for part in parts])


def shown(frame):
    """The vertices of every mesh that the populations or their keyframed agents show."""
    go_to(frame)
    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        owner = (each.parent if each.is_instance else each.object).original
        if each.object.type == "MESH" and ("tint" in owner or owner.throng_population.system):
            found.append(vertices(each.object.data, each.matrix_world))
    return [own for own in found if len(own)]


def assert_same_shapes(before, after):
    before, after = np.vstack(before), np.vstack(after)
    assert len(before) == len(after)
    assert np.linalg.norm(before[:, None] - after, axis=2).min(axis=1).max() < 2e-3


def state(own):
    def pose(obj):
        return obj.pose and [np.array(bone.matrix_basis).tolist() for bone in obj.pose.bones]

    return [
        (obj.name, obj.parent, obj.data, np.array(obj.matrix_basis).tolist(), obj.hide_viewport, pose(obj))
        for obj in own.all_objects
    ]


def _moved(matrix):
    def move(own, root, folder):
        root.matrix_basis = matrix

    return move


def _through(suffix):
    def trip(own, root, folder):
        root.rotation_euler.z = math.pi / 2
        assets.round_trip(own, folder / f"car{suffix}")

    return trip


def _joined(own, root, folder):
    whole = assets.join(list(root.children))
    whole.data.transform(Matrix.Rotation(2.5, 4, "Z"))
    assets.round_trip(own, folder / "car.glb")


def _instanced(own, root, folder):
    inner = bpy.data.collections.new("Asset")
    inner.instance_offset = (3, 1, 0)
    for obj in list(own.objects):
        inner.objects.link(obj)
        own.objects.unlink(obj)
    holder = assets.empty("Holder")
    holder.instance_type, holder.instance_collection, holder.rotation_euler.z = "COLLECTION", inner, 4


def _loose(own, root, folder):
    bpy.data.objects.remove(root)


def _hidden(own, root, folder):
    for obj in own.objects:
        obj.hide_viewport = True
    bpy.context.view_layer.layer_collection.children[own.name].exclude = True


ARRIVALS = {
    "backward": _moved(Matrix.LocRotScale((30, -8, 2), Euler((0, 0, math.pi)), None)),
    "tilted": _moved(Euler((0.3, -0.2, 2.2)).to_matrix().to_4x4()),
    "Y up": _moved(Matrix.Rotation(-math.pi / 2, 4, "X")),
    "centimetres": _moved(Matrix.Scale(100, 4)),
    "too small": _moved(Matrix.Scale(0.01, 4)),
    "mirrored": _moved(Matrix.Scale(-1, 4, (1, 0, 0))),
    "glTF": _through(".glb"),
    "FBX": _through(".fbx"),
    "one mesh": _joined,
    "instanced": _instanced,
    "loose": _loose,
    "hidden": _hidden,
}


def assert_is_the_car(traffic):
    (kind,), (model,) = read(traffic)["kinds"], models(traffic)
    assert (kind["length"], kind["width"]) == pytest.approx((LENGTH, WIDTH), abs=0.005)
    every = points(model.parts)
    assert every.min(axis=0) == pytest.approx((-LENGTH / 2, -WIDTH / 2, 0), abs=0.005)
    assert every[every[:, 2] > 1.4, 0].mean() == pytest.approx(-0.4, abs=0.01)
    joints = sorted((parts[0].role, *parts[0].pivot.to_tuple(2), len(parts)) for parts in by_joint(model.parts))
    expected = [
        (role, x, y, radius)
        for role, x, radius in (
            (STEERED, 1.4, FRONT_RADIUS),
            (STEERED_WHEEL, 1.4, FRONT_RADIUS),
            (WHEEL, -1.2, REAR_RADIUS),
        )
        for y in (-0.8, 0.8)
    ]
    assert [joint[:4] for joint in joints] == expected
    for parts in by_joint(model.parts):
        assert kind["wheel_radius"] / parts[0].rate == pytest.approx(parts[0].pivot.z, abs=0.003)


@pytest.mark.parametrize("arrival", ARRIVALS)
def test_a_car_is_made_sense_of_however_it_comes(own, arrival, tmp_path):
    ARRIVALS[arrival](own, assets.car(), tmp_path)
    before = state(own)
    assert_is_the_car(population(own, "traffic"))
    assert state(own) == before


def test_wheels_that_a_modifier_mirrors_are_taken_apart_once(own):
    assets.car(mirrored_wheels=True)
    traffic = population(own, "traffic")
    before = census()
    read(traffic)
    assert census() == before
    assert_is_the_car(traffic)
    before = census()
    models(traffic)
    assert census() == before


def test_names_settle_the_front_and_the_user_overrules_them(own):
    root = assets.car()
    traffic = population(own, "traffic")

    def mast():
        return points([part for part in models(traffic)[0].parts if part.source == nose])[:, 0].mean()

    nose = bpy.data.objects["Mast"]
    assert mast() == pytest.approx(1.9)
    nose.name = "TailLight"
    assert mast() == pytest.approx(-1.9)
    traffic.throng_traffic.facing = "+X"
    assert mast() == pytest.approx(1.9)
    row = traffic.throng_traffic.models[root.name]
    row.facing, row.use_size, row.length = "-X", True, LENGTH / 2
    assert mast() == pytest.approx(-0.95)


def test_a_two_wheeler_leans_and_a_square_wheel_goes_by_its_name(own):
    root = assets.empty("Bike")
    assets.box("Frame", (0, 0, 0.7), (1.2, 0.2, 0.4), root)
    assets.box("Bar", (-0.5, 0, 1.1), (0.05, 0.7, 0.05), root)
    assets.disc("Part", (-0.7, 0, 0.3), 0.3, 0.1, root, 16).rotation_euler.z = 0.4
    assets.box("wheel", (0.7, 0, 0.3), (0.6, 0.1, 0.6), root)
    traffic = population(own, "traffic")
    assert read(traffic)["kinds"][0]["leans"]
    wheels = {part.role: part for part in models(traffic)[0].parts if part.role}
    assert (wheels[STEERED_WHEEL].source.name, wheels[WHEEL].source.name) == ("Part", "wheel")
    assert np.ptp(points([wheels[STEERED_WHEEL]])[:, 1]) == pytest.approx(0.1, abs=0.005)


def test_wheels_roll_and_steer_in_playback_and_as_keyframes(scene, traffic):
    own = traffic.throng_traffic.collection = assets.collection()
    assets.car(mirrored_wheels=True).matrix_basis = Matrix.LocRotScale((5, 5, 5), Euler((0, 0, 2)), (100, -100, 100))
    traffic.throng_traffic.count, scene.frame_end = 1, 300
    before = state(own)
    bpy.ops.throng.bake()
    rows = np.concatenate([stored(number)[:1] for number in range(1, 300)])
    straight = int(np.argmax(rows["speed"] * (np.abs(rows["steering"]) < 1e-4))) + 1
    lowest = []
    for old, new in zip(shown(straight), shown(straight + 0.02), strict=True):
        if old[:, 2].min() < rows["z"][straight - 1] + 0.02:
            lowest.append(np.linalg.norm((new - old)[old[:, 2].argmin()]) * 24 / 0.02)
    assert len(lowest) == 4
    assert max(lowest) < 0.2 * rows["speed"][straight - 1]
    turning = int(np.abs(rows["steering"]).argmax()) + 1
    assert abs(rows["steering"][turning - 1]) > 0.1
    played, names = shown(turning), census()
    bpy.ops.throng.convert()
    assert_same_shapes(played, shown(turning))
    bpy.ops.throng.unconvert()
    assert (census(), state(own)) == (names, before)


def test_weights_set_the_mix_and_survive_a_new_name(own):
    for name in "ABC":
        assets.box(name, (0, 0, 0), (4, 2, 1))
    traffic = population(own, "traffic")
    for row, weight in zip(traffic.throng_traffic.models, (3, 0, 0.5), strict=True):
        row.weight = weight
    bpy.data.objects["A"].name = "Z"
    assets.box("D", (0, 0, 0), (4, 2, 1))
    assert [(kind["name"], kind["share"]) for kind in read(traffic)["kinds"]] == [("C", 0.5), ("D", 1), ("Z", 3)]
    assert [model.name for model in models(traffic)] == ["C", "D", "Z"]
    list_models(traffic.throng_traffic)
    assert [(row.name, row.weight) for row in traffic.throng_traffic.models] == [
        ("B", 0),
        ("C", 0.5),
        ("D", 1),
        ("Z", 3),
    ]


def _with_ground(settings):
    assets.box("Backdrop", (0, 0, -1), (40, 40, 0.1), assets.car())


def _weightless(settings):
    assets.car()
    list_models(settings)
    settings.models[0].weight = 0


def _facing_up(settings):
    assets.car()
    list_models(settings)
    settings.models[0].facing = "+Z"


def _waving(settings):
    bag = assets.person().animation_data.action.layers[0].strips[0].channelbags[0]
    for curve in [curve for curve in bag.fcurves if "foot" in curve.data_path]:
        bag.fcurves.remove(curve)


def _wrong_action(settings):
    assets.person()
    list_models(settings)
    settings.models[0].walk = bpy.data.actions.new("Door")


@pytest.mark.parametrize(
    ("system", "make", "cause"),
    [
        ("traffic", lambda _: assets.empty("Nothing"), "no object that can be rendered"),
        ("traffic", lambda _: bpy.ops.curve.primitive_bezier_circle_add(), "no faces"),
        ("traffic", _with_ground, '40 m wide.*"Backdrop"'),
        ("traffic", _weightless, "weight above zero"),
        ("traffic", _facing_up, "axis that it stands on"),
        ("crowds", _waving, '"Take", the model "Walker" does not walk'),
        ("crowds", _wrong_action, '"Door" moves no bone of "Walker"'),
    ],
)
def test_a_bad_asset_is_named_with_its_cause(own, system, make, cause):
    obj = population(own, system)
    make(getattr(obj, f"throng_{system}"))
    before = census()
    with pytest.raises(ThrongError, match=cause):
        read(obj)
    assert census() == before


@pytest.mark.parametrize(
    ("suffix", "root_motion", "cycles"), [("", False, 2), ("", True, 1), (".glb", False, 1), (".fbx", True, 2)]
)
def test_a_walk_cycle_is_measured_however_it_comes(own, suffix, root_motion, cycles, tmp_path):
    rig = assets.person(root_motion=root_motion, cycles=cycles)
    rig.matrix_basis = Matrix.LocRotScale((7, 2, 1), Euler((0, 0, 2.4)), (100, 100, 100))
    if suffix:
        assets.round_trip(own, tmp_path / f"person{suffix}")
    before = state(own)
    (model,) = models(population(own, "crowds"))
    assert state(own) == before
    standing, *walking = poses = [points(parts) for parts in by_pose(model.parts)]
    assert 1 / model.parts[0].rate == pytest.approx(STRIDE, rel=0.03)
    for pose in poses:
        assert (pose[:, 2].min(), pose[:, 2].max()) == pytest.approx((0, HEIGHT - 0.07), abs=0.04)
        assert np.abs(pose[pose[:, 2] > 1.65, :2].mean(axis=0)).max() < 0.06
    feet = standing[standing[:, 2] < 0.07]
    assert np.ptp(feet[:, 0]) < 0.3 < max(np.ptp(pose[:, 0]) for pose in walking) / 2
    assert feet[:, 0].mean() > standing[standing[:, 2] > 1.65, 0].mean()
    assert np.ptp(standing[:, 1]) < 0.8


def test_a_walk_is_found_among_the_clips_of_one_action(own):
    """As games keep them: it stands, lies down, and only then walks."""
    rig = assets.person(cycles=2)
    for curve in rig.animation_data.action.layers[0].strips[0].channelbags[0].fcurves:
        for point in curve.keyframe_points:
            point.co_ui.x += 150
        curve.keyframe_points.insert(1, curve.keyframe_points[0].co.y)
    key(rig, "rotation_euler", *((frame, (angle, 0, 0)) for frame, angle in ((60, 0), (70, 1.5), (90, 1.5), (100, 0))))
    (model,) = models(population(own, "crowds"))
    assert 1 / model.parts[0].rate == pytest.approx(STRIDE, rel=0.03)
    assert all(np.ptp(points(parts)[:, 2]) > 1.6 for parts in by_pose(model.parts))


@pytest.mark.parametrize(("units", "metres"), [(10.8, 1.75), (17, 1.7), (110, 1.1), (4, 1.75)])
def test_only_common_units_make_a_child(own, units, metres):
    assets.person(rigged=False).scale = (units / HEIGHT,) * 3
    assert np.ptp(points(models(population(own, "crowds"))[0].parts)[:, 2]) == pytest.approx(metres, abs=0.01)


QUARTER = math.pi / 2
ON_ITS_SIDE, ALONG_X = (-QUARTER, QUARTER, 0), (-QUARTER, 0, QUARTER)


@pytest.mark.parametrize("turn", [(0, 0, 0), (0, 0, 2.2), (-QUARTER, 0, 0), ON_ITS_SIDE, ALONG_X])
def test_an_unrigged_person_stands_and_faces_forward(own, turn):
    assets.person(rigged=False).matrix_basis = Matrix.LocRotScale((4, 4, 4), Euler(turn), (39.37,) * 3)
    every = points(models(population(own, "crowds"))[0].parts)
    assert np.ptp(every, axis=0) == pytest.approx((0.29, 1.64, HEIGHT), abs=0.01)
    assert every[every[:, 2] < 0.01, 0].mean() > 0.02


@pytest.fixture
def people(scene):
    bpy.ops.mesh.primitive_plane_add(size=30)
    bpy.context.object.throng_role = "walkable"
    for role, x in (("source", -10), ("goal", 12)):
        bpy.ops.object.empty_add(radius=4, location=(x, 0, 0))
        bpy.context.object.throng_role = role
    own = assets.collection()
    assets.person()
    obj = population(own, "crowds")
    obj.throng_crowds.count, obj.throng_crowds.once, scene.frame_end = 4, True, 72
    return obj


def test_feet_do_not_slide_and_keyframes_match(scene, people, tmp_path):
    bpy.ops.throng.bake()
    steps = np.array([np.vstack(shown(frame)) for frame in range(40, 72)])
    planted = (steps[4:, :, 2] < 0.002) & (steps[:-4, :, 2] < 0.002) & (steps[2:-2, :, 2] < 0.002)
    slip = np.linalg.norm(steps[4:] - steps[:-4], axis=2)[planted]
    assert len(slip) > 200
    assert slip.max() < 1.3 * STRIDE / 32 < 0.3 * stored(50, "People")["speed"].min() * 4 / 24
    assert np.ptp(shown(1)[0], axis=0)[:2].max() < 0.8
    before = census()
    bpy.ops.throng.bake()
    assert census()[0][:2] == before[0][:2]

    bpy.ops.wm.save_mainfile()
    code = """
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
bpy.context.scene.frame_set(50)
every = (i for i in bpy.context.evaluated_depsgraph_get().object_instances if i.is_instance)
print("RESULT", [list(i.matrix_world @ v.co) for i in every for v in i.object.data.vertices])
"""
    assert_same_shapes([json.loads(in_blender(code, bpy.data.filepath, profile=tmp_path / "profile"))], [steps[10]])

    played, before = [shown(frame) for frame in (1, 50, 61)], census()
    bpy.ops.throng.convert()
    for frame, shapes in zip((1, 50, 61), played, strict=True):
        assert_same_shapes(shapes, shown(frame))
    bpy.ops.throng.bake()
    assert_same_shapes(played[1], shown(50))
    bpy.ops.throng.unconvert()
    assert census()[0][:2] == before[0][:2]
    assert not [tree for tree in bpy.data.node_groups if "Poses" in tree.name]


def test_people_are_mixed_by_weight_and_walk_as_the_built_in_ones_do(scene, people):
    settings = people.throng_crowds
    own, settings.collection, settings.count, scene.frame_end = settings.collection, None, 100, 12
    bpy.ops.throng.bake()
    built_in = stored(12, "People")
    assets.person("Statue", rigged=False)
    settings.collection = own
    settings.models["Walker"].weight = 4
    bpy.ops.throng.bake()
    rows = stored(12, "People")
    assert (places(rows) == places(built_in)).all()
    assert 0.68 < rows["kind"].mean() < 0.92
    assert [own[:, 2].min() for own in shown(12)] == pytest.approx([0] * 100, abs=0.02)


def test_a_part_that_is_deleted_after_a_bake_is_not_in_the_next(scene, traffic):
    traffic.throng_traffic.collection, scene.frame_end = assets.collection(), 2
    assets.box("Spoiler", (-2.4, 0, 1), (0.6, 1, 0.1), assets.car())
    bpy.ops.throng.bake()
    for obj in scene.objects:
        obj.select_set(obj.name == "Spoiler")
    bpy.ops.object.delete()
    bpy.ops.throng.bake()
    assert stored(1)["length"] == pytest.approx(LENGTH)
    assert "Spoiler" not in {part.source.name for part in traffic.throng_population.parts}


@pytest.mark.parametrize("hidden_by", ["collection", "inner collection", "rays"])
def test_a_helper_that_does_not_render_is_no_part_of_its_model(own, hidden_by):
    root, own.hide_render = assets.car(), True
    assets.collection("Extras")
    assets.box("Aerial", (0, 0, 1.7), (0.02, 0.02, 0.6), root)
    cutters = assets.collection("Cutters")
    cutter = assets.box("Cutter", (0, 0, 1.2), (0.5, 3, 0.3), root)
    if hidden_by == "rays":
        for ray in ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow"):
            setattr(cutter, f"visible_{ray}", False)
    else:
        cutters.hide_render = True
    if hidden_by == "inner collection":
        bpy.context.scene.collection.children.unlink(cutters)
        own.children.link(cutters)
    (model,) = models(population(own, "traffic"))
    assert np.ptp(model.bounds, axis=0) == pytest.approx((LENGTH, WIDTH, 2), abs=1e-3)


@pytest.mark.parametrize("edited", ["Walker", "Walker Skin"])
def test_a_person_walks_while_in_edit_mode(own, edited):
    rig = assets.person()
    rig.children[0].name = "Walker Skin"
    people = population(own, "crowds")
    bpy.context.view_layer.objects.active = bpy.data.objects[edited]
    bpy.ops.object.mode_set(mode="EDIT")
    during = points(models(people)[0].parts)
    assert bpy.data.objects[edited].mode == "EDIT"
    bpy.ops.object.mode_set(mode="OBJECT")
    assert during == pytest.approx(points(models(people)[0].parts), abs=1e-4)


def test_a_walker_keeps_a_material_that_is_linked_to_its_object(own):
    (skin,) = assets.person().children
    skin.data.materials.append(bpy.data.materials.new("Shared"))
    skin.material_slots[0].link = "OBJECT"
    skin.material_slots[0].material = bpy.data.materials.new("Coat")
    (model,) = models(population(own, "crowds"))
    assert {slot.material.name for part in model.parts for slot in part.source.material_slots} == {"Coat"}


def test_a_road_drawn_while_the_models_collection_is_active_is_no_model(own):
    assets.car()
    bpy.ops.throng.add_road()
    assert "Road" in own.objects
    assert [model.name for model in models(population(own, "traffic"))] == ["Car"]
