"""The Compare panel, in a real window."""

import bpy
from scenes import crossroads

from throng.blender.comparing.running import Last


def two_designs(window):
    yield from crossroads(window)
    with window.context():
        bpy.ops.throng.add_population(system="traffic")
        first, traffic = window.scene, window.scene.objects["Traffic"].throng_traffic
        traffic.demand, traffic.flow = "FLOW", 150
        bpy.ops.scene.new(type="FULL_COPY")
    yield from window.settle()
    (copy,) = (obj for obj in window.scene.objects if obj.throng_population.system)
    copy.throng_traffic.flow, first.throng_compare.other = 500, window.scene
    window.window.scene = first
    yield from window.settle()


def test_a_comparison_leaves_the_window_free_and_can_be_cancelled(window):
    yield from two_designs(window)
    own = window.scene.throng_compare
    own.seeds, own.seconds = 2, 80_000
    with window.context():
        assert bpy.ops.throng.compare("INVOKE_DEFAULT") == {"FINISHED"}
    yield from window.until(lambda: Last.job.progress)
    with window.context():
        assert not bpy.ops.throng.compare.poll()
        bpy.ops.throng.cancel_compare()
        assert (Last.job, Last.result, Last.failure, bpy.ops.throng.open_comparison.poll()) == (None, None, "", False)
        own.seeds, own.seconds = 4, 300
        bpy.ops.throng.compare("INVOKE_DEFAULT")
    yield from window.until(lambda: not Last.job)
    assert Last.result["difference"]["delay_s"]["verdict"] == "worse"
    with window.context():
        assert bpy.ops.throng.open_comparison.poll()
