"""Telling, between edits, whether a bake is still right, and saying so where a render is seen."""

from pathlib import Path

import bpy

from throng.blender import watch
from throng.blender.baking import Bake
from throng.blender.freshness.review import Verdict, review_of
from throng.blender.playback.modifier import frames_folder
from throng.blender.render_warning import warnings


def following_emitter(window, frames=48):
    """The start-up cube follows a keyed empty, and emits. Returns its constraint."""
    scene, cube = window.scene, window.scene.objects["Cube"]
    scene.frame_end = frames
    scene.collection.objects.link(leader := bpy.data.objects.new("Leader", None))
    for frame, east in ((1, 0), (frames, 5)):
        leader.location.x = east
        leader.keyframe_insert("location", frame=frame)
    constraint = cube.constraints.new("COPY_LOCATION")
    constraint.target = leader
    with window.context():
        bpy.ops.throng.add_population(system="particles")
        scene.objects["Particles"].throng_particles.count = 20
    return constraint


def bake(window):
    with window.context():
        bpy.ops.throng.bake()
    yield from settles_on(window, Verdict.CURRENT)


def settles_on(window, verdict):
    yield from window.settle()
    yield from window.until(lambda: watch.verdict(window.scene) and watch.is_up_to_date(window.scene), 60)
    assert watch.verdict(window.scene) is verdict


def test_an_edit_to_a_constraint_is_found_with_no_change_of_frame_and_no_lost_pose(window):
    constraint = following_emitter(window, 600)
    yield from bake(window)
    scene, leader, played = window.scene, window.scene.objects["Leader"], []
    scene.frame_set(7)
    leader.location.z = 3  # Not keyed.
    bpy.app.handlers.frame_change_post.append(lambda stage, *_: played.append(stage == scene))
    for influence, verdict in ((0.5, Verdict.CHANGED), (1, Verdict.CURRENT)):
        constraint.influence = influence
        yield from settles_on(window, verdict)
    bpy.app.handlers.frame_change_post.pop()
    assert (set(played), scene.frame_current, leader.location.z, len(bpy.data.scenes)) == ({False}, 7, 3, 1)


def test_undo_brings_back_a_current_bake(window):
    following_emitter(window)
    yield from bake(window)
    for influence in (1, 0.5):
        with window.context():
            window.scene.objects["Cube"].constraints[0].influence = influence
            bpy.ops.ed.undo_push()
    yield from settles_on(window, Verdict.CHANGED)
    yield from window.move((800, 500))
    yield from window.undo()
    yield from settles_on(window, Verdict.CURRENT)


def test_auto_bake_follows_an_edit_to_a_constraint_and_then_rests(window):
    constraint = following_emitter(window)
    window.scene.throng_auto_bake, particles = True, window.scene.objects["Particles"]
    yield from window.until(lambda: particles.throng_population.folder, 60)
    first = frames_folder(particles)
    constraint.influence = 0.5
    yield from window.until(lambda: frames_folder(particles) != first, 30)
    second = frames_folder(particles)
    yield from settles_on(window, Verdict.CURRENT)
    yield from window.settle(25)
    assert (Bake.running, frames_folder(particles)) == (None, second)


def test_a_slow_simulation_is_checked_only_when_the_user_asks(window):
    following_emitter(window).mute = True
    with window.context():
        bpy.ops.rigidbody.object_add()
    yield from bake(window)
    review_of(window.scene)._seconds_to_play = 60
    window.scene.objects["Camera"].select_set(True)
    yield from settles_on(window, Verdict.CURRENT)
    window.scene.gravity.z = -2
    yield from settles_on(window, Verdict.DOUBTFUL)
    yield from window.sidebar()
    yield from window.click_button("throng.check_bake")
    yield from settles_on(window, Verdict.CHANGED)


def test_a_render_of_a_stale_bake_has_a_warning_over_it(window):
    constraint = following_emitter(window)
    yield from bake(window)
    scene = window.scene
    scene.render.engine, scene.render.resolution_percentage = "CYCLES", 20
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    bpy.context.preferences.view.render_display_type = "AREA"
    constraint.influence = 0.5
    scene.frame_set(60)
    with window.context():
        bpy.ops.render.render("INVOKE_DEFAULT")
    yield from window.until(lambda: len(warnings()) == 2 and not bpy.app.is_job_running("RENDER"), 60)
    yield from window.settle(10)
    assert ("out of date" in warnings()[0], "Frame 60 is past the end" in warnings()[1]) == (True, True)


def test_a_failed_copy_is_shown_at_once(window):
    following_emitter(window)
    yield from bake(window)
    yield from window.sidebar()
    (folder := Path(bpy.app.tempdir) / "full").mkdir()
    (folder / "throng_bakes").write_text("a file in the way")
    yield from window.move((700, 500))
    with window.context():
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    yield from window.until(lambda: watch.status(window.scene).problems, 10)
    yield from window.settle(30)
    assert "deletes the only copy when it quits" in watch.status(window.scene).problems[0].text
