"""Overlays, problems, baking and importing."""

import time
from pathlib import Path

import bpy
from scenes import close, crossroads, roads, status

from throng.blender.baking import Bake
from throng.blender.overlays.progress import baked_span
from throng.blender.playback.modifier import frames_folder
from throng.blender.watch import changed_since_bake


def with_traffic(window):
    yield from crossroads(window)
    with window.context():
        bpy.ops.throng.add_population(system="traffic")


def shown(window):
    instances = window.window.view_layer.depsgraph.object_instances
    return sum(own.is_instance and own.parent.name == "Traffic" for own in instances)


def test_every_overlay_and_panel_draws_for_every_system(window):
    yield from window.sidebar()
    for preset in ("scooter-box", "cave", "predation"):
        with window.context():
            bpy.ops.throng.open_preset(preset=preset)
        for name in window.scene.throng_overlays.__annotations__:
            setattr(window.scene.throng_overlays, name, True)
        yield from window.until(lambda: status(window).typical, 30)
        window.area.tag_redraw()
        yield from window.until(lambda: "clearance" in status(window).paints, 30)


def test_a_click_on_a_problem_frames_it(window):
    yield from crossroads(window)
    roads(window)[0].data.splines[0].bezier_points[1].co.z = 90
    yield from window.until(lambda: status(window).problems, 10)
    yield from window.look((500, 0, 0), 300)
    yield from window.sidebar()
    yield from window.click_button("throng.show_problem")
    assert close(window.view.view_location, status(window).problems[0].place, 0.01)
    assert ("too steep" in status(window).problems[0].text, window.view.view_distance < 100) == (True, True)


def test_a_linked_copy_catches_up_when_it_is_shown(window):
    yield from crossroads(window)
    first = window.scene
    with window.context():
        bpy.ops.scene.new(type="LINK_COPY")
    copy = window.scene
    yield from window.until(lambda: status(window).network, 10)
    window.window.scene = first
    yield from window.settle(12)
    roads(window)[0].location = (0, 0, 50)
    yield from window.until(lambda: not status(window).network.junctions, 10)
    window.window.scene = copy
    yield from window.until(lambda: not status(window).network.junctions, 10)


def test_frames_play_during_a_bake_and_esc_stops_it(window):
    yield from with_traffic(window)
    window.scene.frame_end = 100_000
    yield from window.sidebar()
    yield from window.click_button("throng.bake(")
    yield from window.until(lambda: shown(window))
    first = baked_span(window.scene)[1]
    yield from window.until(lambda: baked_span(window.scene)[1] > first, 10)
    assert Bake.running
    yield from window.key("ESC")
    assert (Bake.running, baked_span(window.scene), shown(window)) == (None, None, 0)


def test_auto_bake_follows_edits_and_keeps_one_bake(window):
    yield from with_traffic(window)
    window.scene.throng_auto_bake, traffic = True, window.scene.objects["Traffic"]
    yield from window.until(lambda: traffic.throng_population.folder)
    for shift in (5, 10):
        old, began = frames_folder(traffic), time.monotonic()
        roads(window)[0].location.y = shift
        yield from window.until(
            lambda old=old: frames_folder(traffic) != old or (Bake.running and Bake.running.frames_done), 30
        )
        print(f"Moving again after {time.monotonic() - began:.2f} s")
        yield from window.until(lambda old=old: frames_folder(traffic) != old, 30)
        assert (changed_since_bake(window.scene), old.exists()) == (False, False)


def test_old_bakes_are_cleared_from_the_panel(window):
    yield from with_traffic(window)
    yield from window.sidebar()
    with window.context():
        bpy.ops.throng.bake()
        old = frames_folder(traffic := window.scene.objects["Traffic"])
        bpy.ops.throng.bake()
    yield from window.settle()
    yield from window.click_button("throng.clear_bakes")
    assert old.exists()
    yield from window.key("RET")
    yield from window.until(lambda: not old.exists(), 30)
    assert frames_folder(traffic).exists()


def test_a_dropped_map_is_imported(window):
    nodes = "".join(f'<node id="{i + 1}" lat="50" lon="{10 + i / 1000}"/>' for i in range(2))
    way = '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way>'
    (path := Path(bpy.app.tempdir) / "town.osm").write_text(f'<osm version="0.6">{nodes}{way}</osm>')
    yield from window.move((800, 500))
    with window.context():
        bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=str(path.parent), files=[{"name": path.name}])
    yield from window.settle()
    yield from window.key("RET")
    yield from window.until(lambda: roads(window), 30)
    yield from window.undo()
    assert roads(window) == []
