"""Judging a bake by playing its scene through again, exactly as the bake did, and comparing what that gives."""

import math

import bpy

from ...engine.world import World
from ..agents.cameras import camera_of
from ..agents.fixes import fixes_in
from ..agents.identity import report_in
from ..animation import frame_rate, time_stretch
from ..dependencies import check_drivers, check_libraries
from ..edits import by_throng
from ..frame_changes import frame_kept
from ..passages.carving import update_rocks
from ..playback.modifier import frames_folder
from ..scene import content, played_through, read_world
from ..systems import own_populations
from ..timeline import Timeline
from .migration import has_same_still_scene, keyed_view_digest
from .provenance import Fingerprint, Span, provenance_of


def read_over(scene: bpy.types.Scene, span: Span, with_view: bool) -> tuple[World, Timeline]:
    """Read the scene for a bake of this span, without playing it."""
    timeline = Timeline(scene, first_frame=span.first_frame, with_view=with_view)
    timeline.cache_margin = span.cache_margin
    return span.applied_to(read_world(scene, timeline)), timeline


def fingerprint_of(scene: bpy.types.Scene, span: Span, with_view: bool) -> Fingerprint:
    """Play the scene through. A scene that could not be baked raises ThrongError."""
    check_libraries(scene)
    with by_throng(scene):
        world, timeline = read_over(scene, span, with_view)
        world = played_through(world, timeline)
    check_drivers(scene, timeline.unsteady)
    return Fingerprint.of(scene, world)


def heeds_view(scene: bpy.types.Scene, record: bpy.types.PropertyGroup) -> bool:
    """Tell whether the camera has a say in any population of this record's bake. One that follows an agent has none."""
    if scene.camera and any(camera_of(fix) == scene.camera for fix in fixes_in(scene)):
        return False
    populations = own_populations(scene)
    records = [obj.throng_population for obj in populations] + [t.bake for obj in populations for t in obj.throng_takes]
    folders = {
        frames_folder(other.id_data, other) for other in records if other.folder and other.inputs == record.inputs
    }
    return any(report_in(folder).heeds_view for folder in folders)


def matches(scene: bpy.types.Scene, record: bpy.types.PropertyGroup, found: Fingerprint, with_view: bool) -> bool:
    """Tell whether a fingerprint of the scene is that of this record's bake."""
    provenance = provenance_of(record)
    if found.inputs != record.inputs:
        return False
    if not with_view or found.view == provenance.view:
        return True
    return provenance.is_migrated and provenance.view == keyed_view_digest(scene)


def has_same_rate(scene: bpy.types.Scene, record: bpy.types.PropertyGroup) -> bool:
    """Tell whether the scene's time runs as it did: at its frame rate, and with the stretching of its animation."""
    is_same_stretch = provenance_of(record).stretch in (None, time_stretch(scene))
    return is_same_stretch and math.isclose(record.rate, record.fps / frame_rate(scene), rel_tol=1e-5)


def is_current(scene: bpy.types.Scene, record: bpy.types.PropertyGroup) -> bool:
    """Tell whether the scene, over the span that was baked, would give this bake again.

    The scene's frame range has no say, since part of a bake may be rendered, or all of it in slow motion.
    """
    if not has_same_rate(scene, record):
        return False
    update_rocks(scene)
    if _is_current_on_this_frame(scene, record):
        return True
    baked_on = provenance_of(record).frame
    if baked_on == scene.frame_current:
        return False
    with by_throng(scene), frame_kept(scene):
        scene.frame_set(baked_on)
        return _is_current_on_this_frame(scene, record)


def _is_current_on_this_frame(scene: bpy.types.Scene, record: bpy.types.PropertyGroup) -> bool:
    with_view = heeds_view(scene, record)
    provenance = provenance_of(record)
    spans = provenance.spans(record)
    if provenance.is_migrated:
        check_libraries(scene)
        with by_throng(scene):
            still_scene = content(*read_over(scene, spans[0], with_view))
        if has_same_still_scene(scene, provenance, still_scene, with_view):
            return True
    return any(matches(scene, record, fingerprint_of(scene, span, with_view), with_view) for span in spans)
