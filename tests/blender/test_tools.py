"""What the viewport's tools and overlays do, as far as that needs no window. tests/ui has the rest."""

from dataclasses import replace
from itertools import pairwise

import bpy
import numpy as np
import pytest

from blender_support import census
from throng.blender import watch
from throng.blender.junctions.arrows import CLASS_COLOURS, arrows_of
from throng.blender.junctions.properties import active_rule
from throng.blender.overlays import particles, passages, streets
from throng.blender.playback.modifier import frames_folder
from throng.blender.roads.curves import read_roads
from throng.blender.roads.section_picture import section_pixels
from throng.blender.roads.street_types import STREET_TYPES
from throng.blender.viewport.paint import GREEN, RED
from throng.engine.cache.frames import read_frame
from throng.engine.zones.zone import READY_MADE


def draw_road(*points, **more):
    bpy.ops.throng.draw_road(points=[{"name": "", "place": point} for point in points], **more)
    return bpy.context.object


def texts(scene):
    watch.refresh(scene)
    return {problem.text: problem.place for problem in watch.status(scene).problems}


def ours(kind):
    return [cls for cls in kind.__subclasses__() if cls.__module__.startswith("throng.") and cls.is_registered]


@pytest.mark.parametrize("street", STREET_TYPES)
def test_each_street_type_joins_a_street_and_has_a_picture(scene, street):
    draw_road((-150, 0, 0), (150, 0, 0), street=street)
    draw_road((0, -150, 0), (0, 150, 0))
    assert (texts(scene), len(watch.status(scene).network.junctions)) == ({}, 1)
    right, left = (section_pixels(STREET_TYPES[street].strips, 0, side) for side in ("right", "left"))
    assert (right != left[:, ::-1]).any(axis=2).mean() < 0.01
    assert (right[10, -3, 3], right[10, 3, 3]) == (1, 0)  # The first strip is underlined, at the right-hand kerb.


def test_a_road_too_short_to_be_one_changes_nothing(scene):
    before = census()
    with pytest.raises(RuntimeError, match="at least 2 m long"):
        draw_road((0, 0, 0), (1, 0, 0))
    assert census() == before


@pytest.mark.parametrize("kind", READY_MADE)
def test_a_zone_stretched_to_any_length_has_its_cells_inside_it(kind):
    for length in np.random.default_rng(0).uniform(0, 90, 50):
        zone = READY_MADE[kind].stretched(5.0, 5.0 + length)
        assert zone.end >= 5 + length
        assert all(0 <= back <= zone.end - zone.start for back, _ in zone.cells())
    assert READY_MADE[kind].stretched(0.0, READY_MADE[kind].end).rows == READY_MADE[kind].rows or kind == "custom"


def test_problems_are_listed_with_their_places(scene, traffic):
    assert texts(scene) == {}
    bpy.ops.throng.pick_junction()
    for turn in active_rule(scene).turns:
        turn.turn_class = "banned" if turn.name.startswith("From W") else "auto"
    road = draw_road((0, 200, 0), (100, 200, 40), smooth=False)
    for start in (20, 60):
        bpy.ops.throng.draw_zone(road=road.throng_road.id, kind="custom", middle=start, forward=True)
    for zone, start in zip(road.throng_road.zones, (95, 300), strict=True):
        zone.start, zone.end = start, start + 16
    found = texts(scene)
    assert list(found) == [
        'The zone "Zone" lies in a junction or past the end of its road.',
        'The zone "Zone 2" lies in a junction or past the end of its road.',
        '"Road" has no exit here.',
        '"Road.002" is too steep, at 40%.',
    ]
    assert np.array(list(found.values()))[:3, :2] == pytest.approx(
        np.array([(100, 200), (100, 200), (-10.3, -1.6)]), abs=1
    )


def test_arrows_have_their_turns_colours(scene, traffic):
    bpy.ops.throng.pick_junction()
    rule = active_rule(scene)
    rule.turns[0].turn_class, rule.turns[4].turn_class = "banned", "stop"
    watch.refresh(scene)
    arrows = arrows_of(watch.status(scene).network, rule)
    assert [arrow.colour for arrow in arrows] == [CLASS_COLOURS[turn.outcome.lower()] for turn in rule.turns]
    assert {arrow.colour for arrow in arrows} == set(CLASS_COLOURS.values())


def test_the_overlay_s_signals_are_those_that_traffic_obeys(scene, traffic):
    bpy.ops.throng.pick_junction()
    active_rule(scene).control, scene.frame_end, scene.throng.warm_up = "signals", 24 * 70, 17
    scene.throng.use_fps, scene.throng.fps = True, 2
    bpy.ops.throng.bake()
    signals, crossed = streets.Signals(watch.status(scene).network, {}, 0), []
    frames = [read_frame(frames_folder(traffic), number) for number in range(1, 141)]
    for number, (before, after) in enumerate(pairwise(frames)):
        _, old, new = np.intersect1d(before["agent"], after["agent"], return_indices=True)
        reach = [np.hypot(rows["x"], rows["y"]) - rows["length"] / 2 for rows in (before[old], after[new])]
        places, colours = signals.at(number / 2).arrays("TRIS")
        for row in after[new][(reach[0] > 10.9) & (reach[1] <= 10.9) & (after[new]["speed"] > 3)]:
            crossed.append(tuple(colours[np.linalg.norm(places[:, :2] - (row["x"], row["y"]), axis=1).argmin()]))
    assert crossed.count(tuple(np.float32(GREEN))) > 5
    assert tuple(np.float32(RED)) not in crossed


def test_lanes_turns_and_grades_are_drawn_as_they_are(scene):
    draw_road((-100, 0, 0), (100, 0, 0))
    draw_road((0, -100, -30), (0, 100, 30))
    network = watch.status(scene).network
    tips, *backs = streets.lanes(network).arrays("TRIS")[0].reshape(-1, 3, 3).transpose(1, 0, 2)
    assert (np.cross(tips, tips - sum(backs) / 2)[:, 2] > 0).all()  # They keep right.
    places, colours = streets.grades(network).arrays("TRIS")
    assert colours[np.abs(places[:, 0]) > 20] == pytest.approx(
        np.broadcast_to(GREEN, (sum(np.abs(places[:, 0]) > 20), 4))
    )
    assert (colours[np.abs(places[:, 1]) > 20] == np.float32(RED)).all()
    dots = streets.turns(network).arrays("TRIS")[1][:, 2] > 0.8
    assert dots.sum() / 18 == network.junctions[0].layout.clashes.sum() / 2 >= 28


def test_clearance_and_capture_radii_have_their_sizes(scene):
    bpy.ops.throng.add_passage()
    (passage,) = watch.status(scene).passages
    heights = passages.clearance([replace(passage, capsule_half=1.0)]).arrays("LINES")[0][:, 2]
    assert np.ptp(heights) == pytest.approx(2.68, abs=0.02)
    bpy.ops.throng.place(kind="particles", place=(5, 0, 0))
    scene.objects["Particles"].throng_particles.absorb_radius = 0.3
    bpy.context.view_layer.update()
    rim = particles.radii(scene, np.eye(3)[:2]).arrays("LINES")[0]
    assert np.linalg.norm(rim - (5, 0, 0), axis=1) == pytest.approx(0.3, abs=1e-5)


def test_people_with_nowhere_to_walk_get_a_floor(scene):
    bpy.ops.throng.place(kind="goal", place=(40, 0, 2))
    bpy.ops.throng.bake()
    rows = read_frame(frames_folder(scene.objects["People"]), 1)
    assert (len(rows), rows["x"].mean(), rows["z"].mean()) == pytest.approx((50, 40, 2), abs=3)


def test_every_setting_has_a_tooltip_and_limits():
    owners = [cls.bl_rna for cls in ours(bpy.types.PropertyGroup)]
    owners += [getattr(bpy.ops.throng, name).get_rna_type() for name in dir(bpy.ops.throng)]
    shown = [(owner, own) for owner in owners for own in owner.properties if own.is_runtime and not own.is_hidden]
    # One with no name of its own is a record, which no panel shows.
    shown += [
        (kind.bl_rna, own)
        for kind in (bpy.types.Scene, bpy.types.Object)
        for own in kind.bl_rna.properties
        if own.identifier.startswith("throng")
    ]
    shown = [(f"{owner.identifier}.{own.identifier}", own) for owner, own in shown if own.name != own.identifier]
    assert len(shown) > 200
    assert [name for name, own in shown if not own.description] == []
    numbers = [(name, own) for name, own in shown if own.type in ("INT", "FLOAT") and not name.count("active")]
    assert [name for name, own in numbers if max(own.hard_max, -own.hard_min) > 2**31] == []


def test_every_operator_has_a_tooltip_and_says_why_it_is_disabled(scene):
    disabled = 0
    for cls in ours(bpy.types.Operator):
        operator = getattr(bpy.ops.throng, cls.bl_idname.split(".")[1])
        assert cls.__doc__ or hasattr(cls, "description"), cls
        if not operator.poll():
            with pytest.raises(RuntimeError) as refusal:
                operator()
            assert "context is incorrect" not in str(refusal.value), cls
            disabled += 1
    assert disabled > 15


def test_a_zone_that_does_not_fit_holds_up_neither_the_surface_nor_other_zones(scene):
    road = draw_road((-150, 0, 0), (150, 0, 0))
    bpy.ops.throng.draw_zone(road=road.throng_road.id, kind="bus_bay", middle=150, forward=True)
    draw_road((0, -150, 0), (0, 150, 0))
    (fault,) = texts(scene)
    assert '"Bus Bay"' in fault
    assert max(vertex.co.y for vertex in scene.throng.surface.data.vertices) > 140
    bpy.ops.throng.draw_zone(road=road.throng_road.id, kind="custom", middle=50, forward=True)
    with pytest.raises(RuntimeError, match='"Zone 2" lies in a junction'):
        bpy.ops.throng.draw_zone(road=road.throng_road.id, kind="custom", middle=150, forward=True)
    assert ([zone.name for zone in road.throng_road.zones], list(texts(scene))) == (["Bus Bay", "Zone"], [fault])


def test_the_zone_tool_says_why_a_lane_will_not_do(scene, traffic):
    road = scene.objects["Road"].throng_road
    with pytest.raises(RuntimeError, match="use one that leads to a junction"):
        bpy.ops.throng.draw_zone(road=road.id, kind="scooter_box", middle=90, forward=True)
    bpy.ops.throng.pick_junction()
    active_rule(scene).control = "roundabout"
    watch.refresh(scene)
    ring = next(way for way in watch.status(scene).network.carriageways if way.is_ring)
    with pytest.raises(RuntimeError, match="ring takes no zones"):
        bpy.ops.throng.draw_zone(road=ring.link.runs[0].road.id, kind="custom")
    assert not road.zones


def test_a_zone_can_be_drawn_while_the_roads_curves_are_excluded(scene):
    road, curves = draw_road((-150, 0, 0), (150, 0, 0)), bpy.data.collections.new("Curves")
    scene.collection.children.link(curves)
    curves.objects.link(road)
    scene.collection.objects.unlink(road)
    bpy.context.view_layer.layer_collection.children["Curves"].exclude = True
    bpy.ops.throng.draw_zone(road=road.throng_road.id, kind="custom", middle=50, forward=True)
    assert len(road.throng_road.zones) == 1


def test_a_road_across_a_hillside_is_not_buried_in_it(scene):
    bpy.ops.mesh.primitive_plane_add(size=400, rotation=(np.arctan(0.15), 0, 0))
    across = draw_road((-100, 0, 0), (100, 0, 0), ground="Plane")
    draw_road((0, -100, 0), (0, 100, 0), ground="Plane")
    assert (texts(scene), len(watch.status(scene).network.junctions)) == ({}, 1)
    heights = np.array(read_roads(across)[0].points)[:, 2]
    assert heights == pytest.approx(0.15 * 3.25 + 0.08, abs=0.01)
    across.throng_road.guide = True
    assert np.array(read_roads(across)[0].points)[:, 2] == pytest.approx(0.08, abs=0.01)


def test_a_linked_road_refuses_changes_that_would_not_be_saved(scene, tmp_path):
    bpy.data.libraries.write(path := str(tmp_path / "town.blend"), {road := draw_road((-150, 0, 0), (150, 0, 0))})
    bpy.data.objects.remove(road)
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = ["Road"]
    scene.collection.objects.link(road := linked.objects[0])
    bpy.context.view_layer.objects.active = road
    for change in (bpy.ops.throng.add_zone, bpy.ops.throng.set_street_type, bpy.ops.throng.edit_strips):
        with pytest.raises(RuntimeError, match="is linked from another file"):
            change()
    assert (len(road.throng_road.zones), len(road.throng_road.strips)) == (0, 4)
