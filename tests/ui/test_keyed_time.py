"""Keyframing the playback's time."""

import bpy
from scenes import crossroads

from throng.blender.playback.inputs import input_property, set_input
from throng.blender.playback.modifier import find_modifier


def test_persistent_data_goes_off_and_the_panel_says_why(window):
    yield from crossroads(window)
    yield from window.sidebar()
    with window.context():
        bpy.ops.throng.add_population(system="traffic")
    render = window.scene.render
    render.engine, render.use_motion_blur, render.use_persistent_data = "CYCLES", True, True
    yield from window.settle(12)
    assert render.use_persistent_data
    set_input(modifier := find_modifier(window.scene.objects["Traffic"]), "Use Keyed Time", True)
    owner, path = input_property(modifier, "Time")
    owner.keyframe_insert(path)
    for _ in ("by the key", "when it is ticked again"):
        yield from window.until(lambda: not render.use_persistent_data, 10)
        yield from window.settle(50)  # So that no earlier edit is still to be looked at.
        render.use_persistent_data = True
    with window.context():
        assert bpy.types.THRONG_PT_persistent_data.poll(bpy.context)
