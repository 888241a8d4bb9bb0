"""Each format is written by the operator, read back, and compared with the bake and with what Blender played."""

import csv
import shutil
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest
from mathutils.kdtree import KDTree

import asset_support as assets
from blender_support import go_to, key, played, stored
from machine import ON_WINDOWS, folder_on_second_drive, room_for_only
from support import places
from throng.blender.export import sizes
from throng.blender.playback import distant
from throng.blender.playback.inputs import input_property, set_input
from throng.blender.playback.keyed import AGENT, keyed_agents
from throng.blender.playback.modifier import find_modifier, frames_folder
from throng.blender.populations import add_population
from town_support import FRAMES, NAMES, SPEED, build_town, stored_number

EVERY = range(1, FRAMES + 1)
SUFFIXES = (".glb", ".fbx", ".usdc", ".abc", ".csv")
NO_ROOM = "File too large|No space left on device|its disk is full"


@pytest.fixture(scope="module")
def town_file(tmp_path_factory, device):
    return build_town(tmp_path_factory.mktemp("export") / "town {1} é" / "town.blend", device)


@pytest.fixture
def town(town_file):
    bpy.ops.wm.open_mainfile(filepath=str(town_file))
    return bpy.context.scene


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out {2} 街").mkdir()
    return tmp_path / "out {2} 街" / "agents #1"


def export(path, *names, **options):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj.name in names)
    assert bpy.ops.throng.export(filepath=str(path), selected=bool(names), **options) == {"FINISHED"}
    return path


def baked_rows():
    """By population and scene frame. Agents of two systems are born, and die, within these frames."""
    rows = {name: {frame: stored(stored_number(frame), name) for frame in EVERY} for name in NAMES}
    for name in ("Traffic", "Particles"):
        first, last = (set(rows[name][frame]["agent"]) for frame in (1, FRAMES))
        assert first - last
        assert last - first
    return rows


def standing(rows):
    """Where the models' origins are. A walker sinks as it strides."""
    return places(rows) - np.outer(rows["dip"] if "dip" in rows.dtype.names else np.zeros(len(rows)), (0, 0, 1))


def for_usd_reader(path):
    """On Windows, the USD library in bpy 4.5 writes to any path, but reads only one that is ASCII."""
    return shutil.copy(path, folder_on_second_drive()) if ON_WINDOWS else str(path)


def read_back(path, fps=24):
    """Into an empty file, with the export's first frame at frame 1."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = round(fps), round(fps) / fps
    if path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path))
        return -1
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    elif path.suffix == ".abc":
        bpy.ops.wm.alembic_import(filepath=str(path), as_background_job=False)
    else:
        bpy.ops.wm.usd_import(filepath=for_usd_reader(path))
    return 0


def floats(items, name):
    values = np.empty(3 * len(items), np.float32)
    items.foreach_get(name, values)
    return values.reshape(-1, 3).astype(float)


def vertices(frame, wanted=lambda owner, obj: True):
    """Of every mesh in the world, but for specks and lone vertices."""
    go_to(frame)
    found = [np.zeros((0, 3))]
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        owner, matrix = (each.parent if each.is_instance else each.object).original, np.array(each.matrix_world)
        has_faces = each.object.type == "MESH" and each.object.data.polygons
        if has_faces and np.abs(matrix[:3, :3]).max() > 1e-3 and wanted(owner, each):
            found.append(floats(each.object.data.vertices, "co") @ matrix[:3, :3].T + matrix[:3, 3])
    return np.vstack(found)


def instanced(*names):
    return lambda owner, each: owner.name in names and each.is_instance


def assert_same_points(found, expected, within=2e-3):
    """An importer may split or merge vertices that coincide."""
    assert bool(len(found)) == bool(len(expected))
    for these, those in ((found, expected), (expected, found)):
        tree = KDTree(len(those))
        for number, point in enumerate(those.tolist()):
            tree.insert(point, number)
        tree.balance()
        assert max((tree.find(point)[2] for point in these.tolist()), default=0) < within


def alive(name, frame):
    """The agents of an imported population that have a mesh larger than a speck, in order."""
    go_to(frame)
    agents = bpy.data.objects[f"{name} Agents"].children
    scales = [max(max(own.matrix_world.to_scale()) for own in (obj, *obj.children) if own.data) for obj in agents]
    return sorted((obj for obj, size in zip(agents, scales, strict=True) if size > 1e-3), key=lambda obj: obj[AGENT])


def positions(objects):
    return np.reshape([obj.matrix_world.translation for obj in objects], (-1, 3))


def state():
    """All that an export might leave changed."""
    scene, kinds = bpy.context.scene, [own.identifier for own in bpy.data.bl_rna.properties if own.type == "COLLECTION"]
    data = {kind: [(own.name, own.users) for own in getattr(bpy.data, kind)] for kind in kinds}
    objects = [(obj.select_get(), obj.hide_render, np.array(obj.matrix_world).tolist()) for obj in scene.objects]
    counts = [len(mesh.vertices) for mesh in bpy.data.meshes]
    times = scene.frame_current, scene.frame_subframe, scene.frame_start, scene.frame_end, scene.render.fps_base
    window = bpy.context.window_manager.windows[0]
    return data, objects, counts, times, scene.name, window.scene.name, window.view_layer.name, bpy.context.object


@pytest.mark.long
@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_keyframed_agents_are_where_the_bake_has_them_and_only_while_they_live(town, out, suffix):
    rows = baked_rows()
    shapes = {frame: vertices(frame, instanced("Traffic", "People")) for frame in (1, 7, FRAMES)}
    shift = read_back(export(out.with_suffix(suffix)))
    for name in NAMES:
        for frame, expected in rows[name].items():
            objects = alive(name, frame + shift)
            assert [obj[AGENT] for obj in objects] == expected["agent"].tolist()
            assert positions(objects) == pytest.approx(standing(expected), abs=1e-3)
    parts = {obj for name in ("Traffic", "People") for obj in bpy.data.objects[f"{name} Agents"].children_recursive}
    for frame, expected in shapes.items():
        assert_same_points(vertices(frame + shift, lambda owner, _: owner in parts), expected)
    cars = [obj for obj in bpy.data.objects["Traffic Agents"].children_recursive if obj.data]
    paints = {own for obj in cars for own in obj.data.materials if own.name.startswith("Body")}
    assert len({tuple(own.node_tree.nodes["Principled BSDF"].inputs[0].default_value) for own in paints}) > 2


@pytest.mark.long
@pytest.mark.parametrize("suffix", [".usdc", ".abc"])
def test_realised_geometry_is_what_a_render_shows(town, out, suffix):
    rows = baked_rows()
    shapes = {(name, frame): vertices(frame, instanced(name)) for name in NAMES[:3] for frame in (1, 5, FRAMES)}
    for name in NAMES:
        for setting, value in ((distant.SIMPLIFY, True), (distant.DISTANCE, 15.0), (distant.MOST, 0)):
            set_input(find_modifier(town.objects[name]), setting, value)
    assert len(vertices(1, instanced("Traffic"))) < len(shapes["Traffic", 1])
    read_back(export(out.with_suffix(suffix)))
    for (name, frame), expected in shapes.items():
        found = vertices(frame, lambda owner, _, name=name: owner.name.startswith(name))
        assert_same_points(found, expected)
    for frame, expected in rows["Particles"].items():
        found = vertices(frame, lambda owner, _: owner.name.startswith("Particles")).reshape(-1, 12, 3).mean(axis=1)
        if suffix == ".usdc":
            (cloud,) = (obj for obj in bpy.context.evaluated_depsgraph_get().objects if obj.type == "POINTCLOUD")
            found = floats(cloud.data.points, "co") + cloud.matrix_world.translation
        assert np.sort(found, axis=0) == pytest.approx(np.sort(places(expected), axis=0), abs=1e-3)


def test_usd_names_each_vertex_s_agent_and_gives_its_velocity(town, out):
    bpy.utils.expose_bundled_modules()
    from pxr import Usd, UsdGeom, UsdShade

    rows = baked_rows()
    stage = Usd.Stage.Open(for_usd_reader(export(out.with_suffix(".usd"), "Traffic", "Particles")))
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode(), stage.GetTimeCodesPerSecond()) == (1, FRAMES, 24)
    assert not any(own.IsA(UsdGeom.Subset) for own in stage.Traverse())
    for name, part, kind in (("Traffic", "Tyre", UsdGeom.Mesh), ("Particles", "Points", UsdGeom.Points)):
        (prim,) = map(kind, stage.GetPrimAtPath(f"/root/{name}_{part}").GetChildren())
        material = UsdShade.MaterialBindingAPI(prim).GetDirectBinding().GetMaterialPath()
        assert name == "Particles" or material.name == "Throng_Tyre"
        for frame, expected in rows[name].items():
            agents = np.array(UsdGeom.PrimvarsAPI(prim).GetPrimvar("agent").Get(frame))
            ids, first = np.unique(agents, return_index=True)
            assert ids[ids >= 0].tolist() == expected["agent"].tolist()
            velocities = np.array(prim.GetVelocitiesAttr().Get(frame))[first[ids >= 0]]
            assert velocities[:, 0] == pytest.approx(expected["vx"] * SPEED, abs=0.01)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def numbers(lines, *names):
    return np.reshape([[float(line[name]) for name in names] for line in lines], (-1, len(names)))


def test_trajectories_have_a_row_for_each_agent_that_lives(town, out):
    rows, awkward = baked_rows(), '=5% "a", 街'
    town.objects["Ants"].name = awkward
    lines = table(export(out.with_suffix(".csv"), attributes=True))
    assert len(lines) == sum(len(own) for frames in rows.values() for own in frames.values())
    for name in NAMES:
        for frame, expected in rows[name].items():
            label = f"'{awkward}" if name == "Ants" else name
            own = [line for line in lines if (line["population"], line["frame"]) == (label, str(frame))]
            assert [int(line["agent"]) for line in own] == expected["agent"].tolist()
            assert numbers(own, "x", "y", "z") == pytest.approx(places(expected), abs=1e-4)
            assert numbers(own, "vy")[:, 0] == pytest.approx(expected["vy"] * SPEED, abs=0.01)
            assert numbers(own, "time") == pytest.approx((frame - 1) / 24, abs=1e-6)
            masses = [line["mass"] and float(line["mass"]) for line in own]
            assert masses == pytest.approx(expected["mass"] if name == "Particles" else [""] * len(own))
    assert list(table(export(out.with_suffix(".csv"), "People"))[0])[3:] == ["agent", "x", "y", "z", "vx", "vy", "vz"]


@pytest.mark.parametrize("loop", [False, True])
def test_agents_keep_their_velocities_on_the_last_frame_of_a_bake(scene, traffic, tmp_path, loop):
    scene.throng.loop, scene.throng.warm_up, traffic.throng_traffic.count = loop, 10, 4
    bpy.ops.throng.bake()
    last = [line for line in table(export(tmp_path / "agents.csv")) if line["frame"] == "48"]
    velocities = np.column_stack([stored(48)["vx"], stored(48)["vy"]])
    assert velocities.any() and numbers(last, "vx", "vy") == pytest.approx(velocities, abs=0.01)


@pytest.mark.long
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_centimetres_far_away_at_23_976_from_frame_1001_come_out_in_metres(scene, out, suffix):
    """At half speed, and with frames on which there is nobody."""
    scene.unit_settings.scale_length, scene.cursor.location = 0.01, (300_000, 0, 200)
    scene.frame_end, scene.frame_start, scene.render.fps_base = 1048, 1001, 1.001
    bpy.ops.throng.add_population(system="particles")
    own = scene.objects["Particles"].throng_particles
    own.count, own.burst_time, own.lifetime, own.variety, own.look = 3, 0.2, 0.5, 0, "BALLS"
    own.velocity, own.base_size = (2000, 0, 0), 50
    bpy.ops.throng.bake()
    set_input(find_modifier(scene.objects["Particles"]), "Speed", 0.5)
    frames = (1, 6, 20, 21, 30, 48)
    shapes = [vertices(1000 + frame) * 0.01 for frame in frames]
    assert [bool(len(own)) for own in shapes] == [False, False, True, True, True, False]
    assert shapes[2][:, 0].min() > 2990
    path = export(out.with_suffix(suffix))
    if suffix == ".csv":
        lines = table(path)
        for frame, shape in zip(frames, shapes, strict=True):
            found = numbers([line for line in lines if int(line["frame"]) == 1000 + frame], "x", "y", "z")
            assert len(found) == 3 * bool(len(shape))
            assert not len(found) or found.mean(axis=0) == pytest.approx(shape.mean(axis=0), abs=5e-3)
        return
    # Blender's glTF and FBX importers misread such a rate, so those are played at 24 and looked at by the second.
    keyed = suffix in (".glb", ".fbx")
    read_back(path, 24 if keyed else 24 / 1.001)
    for frame, shape in zip(frames, shapes, strict=True):
        number = frame - 1 if suffix == ".glb" else 1000 + frame
        assert_same_points(vertices(number * 1.001 + 1e-3 if keyed else number), shape, 5e-3)


@pytest.mark.long
@pytest.mark.parametrize("suffix", SUFFIXES[:4])
def test_an_agent_that_the_user_keyframed_goes_out_once_with_its_changes(town, out, suffix):
    rows = baked_rows()["Traffic"]
    agent = min(set(rows[3]["agent"]) - set(rows[FRAMES]["agent"]))
    bpy.ops.throng.convert(which="IDS", ids=str(agent), population="Traffic")
    (hero,) = keyed_agents(town.objects["Traffic"])
    key(hero, "delta_location", (1, (0, 0, 0)), (FRAMES, (0, 0, 9)))
    family, rest = {hero, *hero.children_recursive}, instanced("Traffic")
    shapes = {frame: vertices(frame, lambda obj, each: obj in family or rest(obj, each)) for frame in (3, FRAMES)}
    town.objects["Traffic"].select_set(True)
    before = state()[0]
    export(out.with_suffix(suffix), "Traffic")
    assert state()[0] == before
    shift = read_back(out.with_suffix(suffix))
    for frame, shape in shapes.items():
        assert_same_points(vertices(frame + shift), shape)


@pytest.mark.parametrize("suffix", [".glb", ".abc", ".csv"])
def test_keyed_time_and_a_moving_parent_count(town, out, suffix):
    people, ship = town.objects["People"], bpy.data.objects.new("Ship", None)
    town.collection.objects.link(ship)
    people.parent, modifier = ship, find_modifier(people)
    key(ship, "rotation_euler", (1, (0, 0, 0)), (FRAMES, (0, 0, 1)))
    set_input(modifier, "Use Keyed Time", True)
    owner, path = input_property(modifier, "Time")
    for frame, seconds in ((1, 9.0), (FRAMES, 2.0)):
        set_input(modifier, "Time", seconds)
        owner.keyframe_insert(path, frame=frame)
    shape, centres = vertices(5, instanced("People")), played(5, "People")["place"]
    centres = centres @ np.array(people.matrix_world)[:3, :3].T + people.matrix_world.translation
    go_to(1)
    path = export(out.with_suffix(suffix), "People")
    if suffix == ".csv":
        found = numbers([line for line in table(path) if line["frame"] == "5"], "x", "y")
        assert found == pytest.approx(centres[:, :2], abs=1e-3)
    else:
        assert_same_points(vertices(5 + read_back(path)), shape)


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_a_rigged_walker_keeps_its_poses(scene, out, suffix):
    bpy.ops.mesh.primitive_plane_add(size=30)
    bpy.context.object.throng_role = "walkable"
    own = assets.collection()
    assets.person()
    people = add_population(scene, "crowds")
    people.throng_crowds.collection, people.throng_crowds.count, scene.frame_end = own, 2, 30
    bpy.ops.throng.bake()
    shapes = {frame: vertices(frame, instanced("People")) for frame in (1, 20, 24, 30)}
    shift = read_back(export(out.with_suffix(suffix)))
    for frame, shape in shapes.items():
        assert_same_points(vertices(frame + shift), shape)


def test_in_gltf_nothing_grows_or_slides_between_frames_at_a_birth_or_a_jump(scene, out):
    for x in (-3, 3):
        scene.cursor.location = (x, 0, 0)
        bpy.ops.object.select_all(action="DESELECT")
        bpy.ops.throng.add_population(system="particles")
        own = bpy.data.objects["Particles" if x < 0 else "Particles.001"].throng_particles
        own.count, own.random_speed, own.absorb_radius, own.emitter.empty_display_size = 1, 0, 0, 0.001
        own.burst_time, own.base_size = 0.1, 0.5
    key(scene.objects["Particles"].throng_particles, "absorb_radius", (7.8, 0), (7.95, 6.1))
    scene.throng_particles.mode, scene.throng_particles.cross_cluster, scene.frame_end = "COSMETIC", True, 12
    bpy.ops.throng.bake()
    assert [len(stored(frame, "Particles.001")) for frame in (1, 5)] == [0, 1]
    assert [stored(frame, "Particles.001")["x"][0] for frame in (7, 9)] == pytest.approx([3, -3], abs=0.01)
    read_back(export(out.with_suffix(".glb"), "Particles.001"))
    (ball,) = bpy.data.objects["Particles.001 Agents"].children
    seen = set()
    for frame in np.arange(0.1, 11, 0.25):
        go_to(frame)
        seen.add((round(ball.matrix_world.translation.x, 1), ball.scale.x > 0.49 or round(ball.scale.x, 3)))
    assert seen == {(3, 0), (3, True), (-3, True)}


@pytest.mark.long
@pytest.mark.fills_disk
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_scene_is_left_as_it_was_and_a_full_disk_leaves_the_older_file(town, out, suffix, monkeypatch):
    monkeypatch.setattr(sizes, "_check_room", lambda *_: None)  # As when the disk fills after the export has begun.
    town.frame_end, path = 3 if suffix in (".glb", ".fbx", ".csv") else FRAMES, out.with_suffix(suffix)
    town.view_layers.new("Other")
    bpy.context.window_manager.windows[0].view_layer = town.view_layers["Other"]
    town.frame_set(2, subframe=0.5)
    before = state()
    bpy.ops.throng.export(filepath=str(path))
    assert state() == before
    older = path.read_bytes()
    for share in (0.5, 0.999) if suffix == ".abc" else (0.99,):
        with room_for_only(int(len(older) * share)), pytest.raises(RuntimeError, match=NO_ROOM):
            bpy.ops.throng.export(filepath=str(path))
        assert state() == before
        assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], older)


def test_usd_has_no_points_on_frames_that_have_no_particles(scene, out):
    bpy.ops.throng.add_population(system="particles")
    own = scene.objects["Particles"].throng_particles
    own.count, own.burst_time, own.lifetime, own.variety = 3, 0.2, 0.5, 0
    bpy.ops.throng.bake()
    counts = [len(stored(frame, "Particles")) for frame in (1, 10, 48)]
    read_back(export(out.with_suffix(".usda")))
    for frame, count in zip((1, 10, 48), counts, strict=True):
        go_to(frame)
        (cloud,) = (obj for obj in bpy.context.evaluated_depsgraph_get().objects if obj.type == "POINTCLOUD")
        assert sum(point.radius > 0 for point in cloud.data.points) == count == 3 * (frame == 10)


def test_a_format_that_this_blender_lacks_is_named(town, out):
    addon_utils.disable("io_scene_fbx")
    try:
        with pytest.raises(RuntimeError, match='enable the add-on "FBX format"'):
            export(out.with_suffix(".fbx"))
    finally:
        addon_utils.enable("io_scene_fbx")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("agents.obj", {}, "must end in one of"),
        ("agents.glb", {"format": "USD"}, r"must end in \.usdc"),
        ("agents.glb", {"selected": True}, "No baked population is selected"),
        ("taken/agents.glb", {}, "can't be written"),
    ],
)
def test_bad_choices_are_named(town, out, name, options, cause):
    (out.parent / "taken").touch()
    bpy.ops.object.select_all(action="DESELECT")
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.throng.export(filepath=str(out.parent / name), **options)
    assert [path.name for path in out.parent.iterdir()] == ["taken"]


def test_a_damaged_bake_is_not_exported(town_file, tmp_path, out):
    shutil.copytree(town_file.parent, tmp_path / "copy")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "copy" / town_file.name))
    Path(frames_folder(bpy.data.objects["People"]), "000010.ply").unlink()
    with pytest.raises(RuntimeError, match="is missing"):
        export(out.with_suffix(".usdc"))


def test_a_hopeless_size_is_refused(scene, out):
    scene.frame_end = 2
    bpy.ops.throng.add_population(system="particles")
    own = scene.objects["Particles"].throng_particles
    own.count, own.look = 30_000, "BALLS"
    bpy.ops.throng.bake()
    scene.frame_end = 50_000
    for suffix, cause in zip(SUFFIXES, ("objects", "objects", "vertices", "vertices", "rows"), strict=True):
        with pytest.raises(RuntimeError, match=f"{cause}.*, and the limit is"):
            export(out.with_suffix(suffix), allow_stale=True)
    assert not any(out.parent.iterdir())


@pytest.mark.parametrize("linked", [False, True])
def test_usd_takes_a_model_with_no_materials_or_with_those_of_its_objects(scene, traffic, out, linked):
    traffic.throng_traffic.collection, scene.frame_end = assets.collection(), 2
    body = assets.box("Van", (0, 0, 1), (4, 2, 2))
    if linked:
        body.data.materials.append(bpy.data.materials.new("Shared"))
        body.material_slots[0].link = "OBJECT"
        body.material_slots[0].material = bpy.data.materials.new("Livery")
    bpy.ops.throng.bake()
    bpy.ops.object.select_all(action="DESELECT")
    expected, before = vertices(1, instanced("Traffic")), state()
    path = export(out.with_suffix(".usdc"))
    assert state() == before
    read_back(path)
    assert_same_points(vertices(1, lambda owner, each: ("Livery" in owner.material_slots) == linked), expected)
