import contextlib
import csv
import json
import struct

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

import asset_support as assets
from blender_support import census, drawn, go_to, in_blender, key, played, stored
from support import places, wrapped
from throng.blender import baking, ui, watch
from throng.blender.agents import fixes, models
from throng.blender.agents.identity import heroes_in
from throng.blender.agents.smoothing import shots_of, steadied
from throng.blender.directing.heroes import new_hero
from throng.blender.own_models.groups import family_of
from throng.blender.playback import distant
from throng.blender.playback.inputs import set_input
from throng.blender.playback.keyed import AGENT, keyed_agents
from throng.blender.playback.modifier import find_modifier, frames_folder, show_bake
from throng.engine.cache.frames import MAX_AGENT, read_frame, write_frame
from throng.engine.cache.inventory import Inventory
from throng.engine.cache.manifest import read_manifest
from throng.engine.colonies.settings import FOOD, OBSTACLE

PINK = (1.0, 0.0, 0.5)
ops = bpy.ops.throng


def pick(agent, name="Traffic"):
    assert ops.pick_agent(population=name, agent=int(agent)) == {"FINISHED"}
    return fixes.picked(bpy.context.scene)


def cars():
    """Those that are there all through."""
    first, last = stored(1), stored(bpy.data.objects["Traffic"].throng_population.frames)
    return np.intersect1d(first["agent"][first["kind"] == 0], last["agent"]).tolist()


def place_of(agent, frame, name="Traffic"):
    rows = stored(frame, name)
    return places(rows)[rows["agent"] == agent][0]


def shown_at(agent, frame=5):
    """The objects and the colours of what is instanced at its very place."""
    go_to(frame)
    place, names, colours = place_of(agent, frame), set(), set()
    for own in bpy.context.evaluated_depsgraph_get().object_instances:
        if own.is_instance and np.linalg.norm(np.array(own.matrix_world.translation)[:2] - place[:2]) < 0.5:
            names.add(own.object.original.name)
            mesh = own.object.data
            used = {mesh.materials[face.material_index] for face in mesh.polygons if mesh.materials} - {None}
            colours |= {tuple(material.diffuse_color[:3]) for material in used}
    return names, colours


def crate(size=(4, 1.8, 1.4)):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(300, 40, 7))
    bpy.context.object.name, bpy.context.object.scale = "Crate", size
    return bpy.context.object


def three_fixes():
    hidden, pink, crated = cars()[:3]
    pick(hidden).hide = True
    fix = pick(pink)
    fix.colour, fix.use_colour = PINK, True
    fix = pick(crated)
    fix.swap, fix.object = "OBJECT", crate()
    return hidden, pink, crated


def test_each_fix_changes_one_agent_and_is_taken_back(scene, baked):
    before = [(name, matrix.tolist()) for name, matrix in drawn(5)]
    hidden, pink, crated = three_fixes()
    assert shown_at(hidden) == (set(), set())
    assert shown_at(crated)[0] == {"Crate"}
    assert [agent for agent in stored(5)["agent"] if PINK in shown_at(agent)[1]] == [pink]
    pick(pink).colour = (0, 1, 0)
    assert (0, 1, 0) in shown_at(pink)[1]
    fix = pick(crated)
    fix.swap, fix.model = "MODEL", "Bus"
    assert shown_at(crated)[0] == {"Throng Bus"}
    assert [fixes.changes_of(own) for own in fixes.fixes_in(scene)] == [["hidden"], ["recoloured"], ["swapped"]]
    for _ in range(3):
        ops.take_back_fix(population="Traffic", index=0)
    assert [(name, matrix.tolist()) for name, matrix in drawn(5)] == before


def test_they_hold_in_the_viewports_quicker_forms(baked):
    hidden, pink, crated = three_fixes()
    fix = pick(crated)
    fix.swap, fix.model = "MODEL", "Bus"
    set_input(find_modifier(baked), distant.MOST, 0)
    assert [PINK in shown_at(agent)[1] for agent in (pink, crated)] == [True, False]
    assert not shown_at(hidden)[0]
    set_input(find_modifier(baked), distant.SIMPLIFY, True)
    set_input(find_modifier(baked), distant.DISTANCE, 0.0)
    assert set(played(5)["agent"]) == set(stored(5)["agent"]) - {hidden}
    bodies = [matrix for _, matrix in drawn(5) if np.linalg.norm(matrix[:2, 3] - place_of(crated, 5)[:2]) < 0.5]
    assert np.linalg.norm(bodies[0][:3, 0]) > 10


def test_they_play_with_no_add_on(baked, tmp_path):
    three_fixes()
    bpy.ops.wm.save_mainfile()
    code = """bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
names = [own.object.name for own in bpy.context.evaluated_depsgraph_get().object_instances if own.is_instance]
print("RESULT", *(names.count(name) for name in ("Throng Car", "Throng Car Recoloured", "Crate")))"""
    plain = (stored(bpy.context.scene.frame_current)["kind"] == 0).sum() - 3
    assert in_blender(code, bpy.data.filepath, profile=tmp_path / "profile") == f"{plain} 1 1"


def test_they_hold_in_keyframes_and_in_exports(scene, baked, tmp_path):
    scene.frame_end = 4
    hidden, pink, crated = three_fixes()
    ops.export(filepath=str(tmp_path / "out.csv"), format="CSV")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert {int(row["agent"]) for row in csv.DictReader(file)} == set(stored(1)["agent"]) - {hidden}
    ops.export(filepath=str(tmp_path / "out.glb"), format="GLTF")
    data = (tmp_path / "out.glb").read_bytes()
    gltf = json.loads(data[20 : 20 + struct.unpack("<I", data[12:16])[0]])
    names = {node["extras"][AGENT]: node["name"] for node in gltf["nodes"] if AGENT in node.get("extras", ())}
    assert hidden not in names and names[crated].startswith("Crate")
    assert [*PINK, 1] in [own["pbrMetallicRoughness"].get("baseColorFactor") for own in gltf["materials"]]
    ops.export(filepath=str(tmp_path / "out.usda"), format="USD")
    assert "Recoloured" in (tmp_path / "out.usda").read_text()

    ops.convert()
    roots = {root[AGENT]: root for root in keyed_agents(baked)}
    assert hidden not in roots and not len(played(2)["agent"])
    assert PINK in [tuple(own.diffuse_color[:3]) for own in roots[pink].data.materials]
    assert [own.data for own in roots[crated].children] == [bpy.data.objects["Crate"].data]


def rewrite(population, change):
    folder, manifest = frames_folder(population), read_manifest(frames_folder(population).parent)
    for number in range(1, manifest.frames + 1):
        change(rows := read_frame(folder, number), number)
        write_frame(folder, number, rows)
    with contextlib.closing(Inventory(folder.parent, manifest)) as inventory:
        sizes = [stored.size for stored in manifest.populations]
        inventory.add_frames(manifest.frames)
        inventory.write_draft(sizes)
        inventory.finish(sizes)
    folder.parent.rename(folder.parent.with_name("rewritten"))  # Blender has the old frames in its cache.
    population.throng_population.folder = f"//throng_bakes/rewritten/{folder.name}"
    show_bake(population)


def test_neighbouring_ids_are_told_apart_up_to_the_last_that_a_bake_can_have(baked):
    first, second, third = cars()[:3]

    def renumber(rows, _):
        for offset, agent in enumerate((first, second, third)):
            rows["agent"][rows["agent"] == agent] = MAX_AGENT - offset

    rewrite(baked, renumber)
    pick(MAX_AGENT).hide = True
    fix = pick(MAX_AGENT - 1)
    fix.swap, fix.model = "MODEL", "Van"
    assert [shown_at(MAX_AGENT - offset)[0] for offset in range(3)] == [set(), {"Throng Van"}, {"Throng Car"}]


@pytest.mark.long
def test_they_wait_out_another_bake_and_go_on_in_a_longer_one(scene, baked):
    hidden, pink, crated = three_fixes()
    pick(cars()[3])
    ops.key_agent()
    (root,) = keyed_agents(baked)
    scene.throng.seed += 1
    bake = baking.Bake(scene, scene.throng.device, seconds=30_000, fps=1)
    while not bake.frames_done:
        assert not bake.poll()
    bake.preview()
    assert hidden in played(1)["agent"], "A preview is of another bake too."
    bake.cancel()
    assert hidden not in played(1)["agent"]

    ops.bake()
    assert played(5)["agent"].tolist() == stored(5)["agent"].tolist()
    assert played(5)["kind"].tolist() == stored(5)["kind"].tolist()
    assert not root.visible_get() and root.users_collection[0].hide_render
    assert [own.applies for own in fixes.fixes_in(scene)] == [False] * 4

    scene.throng.seed -= 1
    for scene.frame_end in (96, 30):
        ops.bake()
        assert (shown_at(hidden)[0], shown_at(crated)[0], PINK in shown_at(pink)[1]) == (set(), {"Crate"}, True)
        assert root.visible_get() and root[AGENT] not in played(5)["agent"]
    before = census()
    ops.bake()
    assert list(map(len, census()[0])) == list(map(len, before[0]))


def test_a_fix_on_a_hero_goes_by_its_name(scene, traffic):
    def bake_with(name, y):
        new_hero(scene.collection, name, np.array([(15 * y, y, 0), (-15 * y, y, 0)], float))
        ops.bake()
        return heroes_in(frames_folder(traffic))["Héro / 1"]

    fix = pick(first := bake_with("Héro / 1", 2))
    fix.colour, fix.use_colour = PINK, True
    ops.follow_agent(ride=True)
    assert fix.name == "Héro / 1"
    scene.throng.seed += 1
    assert (second := bake_with("Another", -2)) != first
    assert [agent for agent in stored(40)["agent"] if PINK in shown_at(agent, 40)[1]] == [second]
    assert scene.camera.parent.matrix_world.translation[:] == pytest.approx(place_of(second, 40), abs=1e-3)


def camera_path(scene):
    found = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        go_to(frame)
        found.append((*scene.camera.matrix_world.translation, scene.camera.matrix_world.to_euler().z))
    return np.array(found)


@pytest.mark.long
@pytest.mark.parametrize("ride", [False, True])
def test_a_camera_is_smooth_through_a_birth_and_a_death_and_leaves_the_users_alone(scene, traffic, ride):
    scene.frame_end = 720
    bpy.ops.object.camera_add()
    own = scene.camera = bpy.context.object
    key(own, "location", (1, (0, 0, 50)), (48, (9, 0, 50)))
    ops.bake()
    lives = {}
    for frame in range(1, 721):
        for agent in stored(frame)["agent"]:
            lives.setdefault(agent, []).append(frame)
    agent, life = next((agent, life) for agent, life in lives.items() if life[0] > 30 and life[-1] < 690)
    before = census()
    pick(agent)
    ops.follow_agent(ride=ride)
    find_modifier(traffic).show_viewport = False
    path = camera_path(scene)
    assert np.abs(np.diff(path[:, :3], 2, axis=0)).max() * 24**2 < 60, "Metres a second a second."
    assert np.abs(wrapped(np.diff(path[:, 3]))).max() * 24 < 1.5
    assert np.linalg.norm(path[-1] - path[-2]) < 0.05 > np.linalg.norm(path[0] - path[1])
    for frame in life[::10]:
        go_to(frame)
        place = Vector(place_of(agent, frame))
        if ride:
            assert (scene.camera.matrix_world.translation - place).length < 7
        else:
            assert all(0.1 < share < 0.9 for share in world_to_camera_view(scene, scene.camera, place)[:2])
    ops.follow_agent(ride=not ride)
    ops.take_back_fix(population="Traffic", index=0)
    go_to(48)
    assert (scene.camera, own.location.x, census()) == (own, 9, before)


def test_deleting_the_camera_gives_the_view_back(scene, baked):
    bpy.ops.object.camera_add()
    own = scene.camera = bpy.context.object
    before = census()
    pick(cars()[0])
    ops.follow_agent()
    ui.select_only(bpy.context, scene.camera)
    bpy.ops.object.delete()
    watch.refresh(scene)
    assert (scene.camera, census()) == (own, before)


def test_a_path_is_cut_at_a_jump_and_keeps_a_steady_speed():
    frames = np.arange(40)
    line = np.outer(frames % 20, (0.5, 0, 0))
    shots = shots_of(frames, line, 40, 2)
    assert [(shot[0], shot[-1]) for _, shot in shots] == [(0, 19), (20, 39)]
    assert steadied(frames[:20], line[:20], frames[:20], 0.7, 24) == pytest.approx(line[:20])


@pytest.mark.parametrize("system", ["crowds", "colonies", "particles"])
def test_every_system_takes_every_fix(scene, system):
    scene.frame_end = 12
    bpy.ops.mesh.primitive_plane_add(size=1 if system == "colonies" else 20)
    ops.add_population(system=system)
    (population,) = (obj for obj in scene.objects if obj.throng_population.system)
    scene.throng.warm_up, name = 3, population.name
    ops.bake()
    hidden, pink, crated = stored(12, name)["agent"][:3]
    scene.frame_set(12)
    pick(hidden, name).hide = True
    fix = pick(pink, name)
    fix.colour, fix.use_colour = PINK, True
    fix = pick(crated, name)
    fix.swap, fix.collection = "COLLECTION", bpy.data.collections.new("Mine")
    assert "no object" in fix.problem
    fix.collection.objects.link(crate((0.5, 0.3, 1.7)))
    fix.collection = fix.collection
    assert not fix.problem
    (matrix,) = (matrix for source, matrix in drawn(12) if source == "Crate")
    reach = {"crowds": 1, "colonies": 0.02, "particles": 1e-4}[system]
    assert np.linalg.norm(matrix[:3, 3] - place_of(crated, 12, name)) < reach
    if system == "particles":
        geometry = population.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
        values = [[item.value for item in geometry.pointcloud.attributes[own].data] for own in ("agent", *"rgb")]
        colours = {agent: tuple(colour) for agent, *colour in zip(*values, strict=True)}
        assert [agent for agent, colour in colours.items() if colour == PINK] == [pink]
        assert set(colours) == set(stored(12, name)["agent"]) - {hidden, crated}
    else:
        assert set(played(12, name)["agent"]) == set(stored(12, name)["agent"]) - {hidden}
        assert any("Recoloured" in source for source, _ in drawn(12))
    pick(pink, name)
    ops.follow_agent()
    ops.key_agent()
    go_to(12)
    (root,) = keyed_agents(population)
    assert root["b"] == PINK[2] if system == "particles" else "Recoloured" in str(root.data.materials[:])
    assert all(0.1 < own < 0.9 for own in world_to_camera_view(scene, scene.camera, root.matrix_world.translation)[:2])


def test_a_rigged_person_walks_in_anothers_place_and_only_the_chosen_material_is_repainted(scene):
    bpy.ops.mesh.primitive_plane_add(size=20)
    ops.add_population(system="crowds")
    scene.frame_end, scene.throng.warm_up = 24, 3
    ops.bake()
    (skin,) = (rig := assets.person()).children
    coat, shoes = (bpy.data.materials.new(name) for name in ("Coat", "Shoes"))
    for material in (shoes, coat):
        skin.data.materials.append(material)
    for face in skin.data.polygons:
        face.material_index = (skin.matrix_world @ face.center).z > 0.1
    rows = stored(1, "People")
    fix = pick(rows["agent"][rows["speed"].argmax()], "People")
    fix.swap, fix.object, fix.use_colour = "OBJECT", rig, True
    poses = [name for frame in range(1, 25, 3) for name, _ in drawn(frame) if "Walker" in name]
    assert len(poses) == 8 and len(set(poses)) > 4
    for fix.material, expected in (("", ["Shoes", "Paint"]), ("Shoes", ["Paint", "Coat"])):
        (pose,) = (bpy.data.objects[name] for name, _ in drawn(5) if "Walker" in name)
        assert ["Paint" if own == fix.paint else own.name for own in pose.data.materials] == expected
    assert skin.data.materials[:] == [shoes, coat]


def test_an_object_stands_in_without_its_deleted_parts_and_hidden_helpers(scene):
    assets, cutters = (bpy.data.collections.new(name) for name in ("Assets", "Cutters"))
    assets.hide_render = cutters.hide_render = True
    homes = {"Body": assets, "Roof": assets, "Cutter": cutters, "Deleted": None}
    body, *parts = (bpy.data.objects.new(name, bpy.data.meshes.new(name)) for name in homes)
    for obj in (body, *parts):
        obj.parent = None if obj == body else body
        if home := homes[obj.name]:
            home.objects.link(obj)
    assert [own.obj.name for own in family_of(body).members if own.shows] == ["Body", "Roof"]


def test_what_cannot_be_done_is_said(baked, monkeypatch):
    with pytest.raises(RuntimeError, match="has no agent 9999"):
        ops.pick_agent(population="Traffic", agent=9999)
    fix = pick(cars()[0])
    fix.swap, fix.model = "MODEL", "Tram"
    assert 'no model called "Tram"' in fix.problem
    fix.swap, fix.object = "OBJECT", bpy.data.objects.new("Nothing", None)
    assert "no faces" in fix.problem and shown_at(cars()[0])[0] == {"Throng Car"}
    fix.object = crate()
    bpy.data.objects.remove(fix.object)
    ops.take_back_fix(population="Traffic", index=0)
    monkeypatch.setattr(models, "MAX_ADDED", 0)
    (fix := pick(cars()[0])).use_colour = True
    assert "At most 0" in fix.problem


def test_a_fix_leaves_the_food_as_it_was_baked(scene):
    def add_food(name):
        bpy.ops.mesh.primitive_cube_add(size=0.02, location=(0.1, 0.1, 0))
        bpy.context.object.name, bpy.context.object.throng_ants.role = name, FOOD

    scene.frame_end = 6
    bpy.ops.mesh.primitive_plane_add(size=1)
    ops.add_population(system="colonies")
    scene.throng.warm_up = 3
    add_food("Cake")
    ops.bake()
    add_food("Apple")
    scene.objects["Cake"].throng_ants.role = OBSTACLE
    pick(stored(5, "Ants")["agent"][0], "Ants").use_colour = True
    assert {name for name, _ in drawn(5)} & {"Apple", "Cake"} == {"Cake"}


@pytest.mark.parametrize("what", ["Object/Traffic", "Scene/Scene"])
def test_append_brings_keyframed_agents_whole_and_leaves_no_model_standing_in_the_scene(baked, what):
    pick(cars()[0]).use_colour = True
    pick(cars()[1])
    ops.key_agent()
    ops.convert(which="IDS", ids=str(cars()[2]))
    wanted = {obj.name for obj in (baked, *baked.children_recursive)}
    bpy.ops.wm.save_mainfile()
    source, (kind, name) = bpy.data.filepath, what.split("/")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=f"{source}/{kind}/", filename=name)
    assert set(bpy.context.scene.objects.keys()) == (wanted if kind == "Object" else set())


def test_a_copy_of_a_scene_has_fixes_of_its_own(scene, baked):
    fix = pick(pink := cars()[0])
    fix.colour, fix.use_colour = PINK, True
    bpy.ops.scene.new(type="FULL_COPY")
    fixes.picked(bpy.context.scene).colour = (0, 1, 0)
    assert (0, 1, 0) in shown_at(pink)[1]
    ops.take_back_fix(population="Traffic.001", index=0)
    bpy.context.window.scene = scene
    assert PINK in shown_at(pink)[1]
