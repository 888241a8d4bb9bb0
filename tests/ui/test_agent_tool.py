import bpy
import numpy as np
from mathutils import Vector
from scenes import cleared, crossroads, marked, undone_and_redone

from throng.blender import ui
from throng.blender.agents.fixes import changes_of, fixes_in, picked
from throng.blender.agents.highlight import highlight
from throng.blender.baking import Bake
from throng.blender.playback.keyed import AGENT, keyed_agents
from throng.blender.playback.modifier import frames_folder
from throng.blender.takes.keeping import is_playing, takes_of
from throng.engine.cache.frames import read_frame


def baked(window):
    """Returns each vehicle's id and a point in its body."""
    yield from crossroads(window)
    window.scene.frame_end, window.scene.throng.warm_up = 24, 0
    with window.context():
        bpy.ops.throng.add_population(system="traffic")
        bpy.ops.throng.bake()
    yield from marked(window)
    rows = read_frame(frames_folder(window.scene.objects["Traffic"]), 1)
    rows = rows[np.argsort(np.hypot(rows["x"], rows["y"]))]
    return [(int(row["agent"]), (row["x"], row["y"], 0.7)) for row in rows]


def chosen(window):
    return (fix := picked(window.scene)) and fix.agent


def instances():
    return sum(own.is_instance for own in bpy.context.evaluated_depsgraph_get().object_instances)


def test_an_agent_is_picked_by_a_click_and_fixed_in_the_panel(window):
    (first, here), (second, there), *_ = yield from baked(window)
    yield from window.look(distance=90, tilt=0.7)
    yield from window.tool("agent")
    yield from window.click(here)
    assert chosen(window) == first
    yield from undone_and_redone(window, lambda: chosen(window), None)
    with window.context():
        assert np.abs(highlight(bpy.context).arrays("LINES")[0].mean(axis=0) - here)[:2].max() < 0.3

    yield from window.press(there)
    yield from window.key("ESC")
    yield from window.release()
    assert chosen(window) == first
    yield from window.drag(here, there)
    assert chosen(window) == second

    yield from window.click((-25, 25, 0))
    assert chosen(window) is None and not fixes_in(window.scene)

    yield from window.click(here)
    before = instances()
    yield from window.sidebar()
    yield from window.click_button(".hide")
    assert changes_of(picked(window.scene)) == ["hidden"] and instances() < before
    yield from undone_and_redone(window, instances, before)


def test_auto_bake_leaves_a_chosen_take_playing_until_an_edit(window):
    yield from baked(window)
    with window.context():
        bpy.ops.throng.keep_take(name="First")
    window.scene.throng.seed, window.scene.throng_auto_bake = 5, True
    yield from window.until(lambda: not is_playing(*takes_of(window.scene).values()) and not Bake.running)
    with window.context():
        bpy.ops.throng.switch_take(take="First")
    yield 2
    assert [is_playing(take) for take in takes_of(window.scene).values()] == [True, False]
    window.scene.throng.seed = 6
    yield from window.until(lambda: not any(map(is_playing, takes_of(window.scene).values())) and not Bake.running)
    assert all(frames_folder(part.id_data, part.bake).is_dir() for (part,) in takes_of(window.scene).values())


def test_an_ant_and_a_particle_are_picked_and_a_colour_is_undone(window):
    yield from cleared(window)
    window.scene.frame_end, window.scene.throng.warm_up = 24, 3
    with window.context():
        for system in ("colonies", "particles"):
            bpy.ops.throng.add_population(system=system)
            ui.select_only(bpy.context, None)
            window.scene.cursor.location.z += 20
        bpy.ops.throng.bake()
    window.scene.frame_set(24)
    yield from marked(window)
    yield from window.tool("agent")
    for name, distance in (("Particles", 1.0), ("Ants", 0.1)):
        rows = read_frame(frames_folder(window.scene.objects[name]), 24)
        row = rows[np.argmax(rows["z"] if name == "Particles" else rows["x"])]
        place = window.scene.objects[name].matrix_world @ Vector((row["x"], row["y"], row["z"]))
        yield from window.look(place, distance=distance)
        yield from window.click(place)
        assert (picked(window.scene).id_data.name, chosen(window)) == (name, row["agent"])
    picked(window.scene).use_colour = True
    yield from marked(window)

    def recoloured():
        return any("Recoloured" in own.object.name for own in bpy.context.evaluated_depsgraph_get().object_instances)

    yield from undone_and_redone(window, recoloured, False)


def test_the_convert_dialog_starts_with_the_picked_agents_population(window):
    yield from crossroads(window)
    window.scene.frame_end, window.scene.throng.warm_up = 3, 0
    with window.context():
        bpy.ops.throng.add_population(system="traffic")
        bpy.ops.throng.add_population(system="crowds")
        bpy.ops.throng.bake()
        bpy.ops.throng.pick_agent(population="Traffic", agent=1)
    yield from window.move((0, 0, 0))
    with window.context():
        bpy.ops.throng.convert("INVOKE_DEFAULT", which="IDS", ids="3")
    yield from window.settle()
    yield from window.key("RET")
    yield from window.settle()
    assert [obj[AGENT] for obj in keyed_agents(window.scene.objects["Traffic"])] == [3]
    assert not keyed_agents(window.scene.objects["People"])
