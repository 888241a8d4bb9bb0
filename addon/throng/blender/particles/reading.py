"""A scene's particles as the engine's settings."""

from typing import Any

import bpy

from ...engine.errors import ThrongError
from ...engine.particles import layout
from ...engine.particles.settings import EVERY_CLUSTER, Collider, Force, Kind, Placed, Settings, Space, numbered
from ..shapes import read_shape
from ..timeline import Timeline
from .clusters import clusters_of, own_models
from .properties import NO_FORCE

_SIDES = {"SURFACE": 3, "VOLUME": 3, "EDGES": 2, "VERTICES": 1}


def forces_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.throng_force.kind != NO_FORCE]


def read_cluster(population: bpy.types.Object, timeline: Timeline) -> dict[str, Any]:
    own, clusters = population.throng_particles, clusters_of(timeline.scene)
    if own.emitter is None:
        raise ThrongError(f'"{population.name}" has no emitter, so choose one.')
    if not own.emitter.library and not own.emitter.users_collection:  # The setting alone keeps it in the file.
        raise ThrongError(f'The emitter "{own.emitter.name}" of "{population.name}" was deleted, so choose another.')
    timeline.ticks_a_second = timeline.scene.throng_particles.ticks_a_second
    tracks: dict[str, Any] = {name: timeline.track(own, name) for name in ("rate", *layout.CLUSTER_VALUES)}
    tracks |= {name: timeline.vector(own, name) for name in layout.CLUSTER_VECTORS}
    cluster = Settings(
        _placed(timeline, own.emitter, own),
        count=own.count,
        burst_time=round(own.burst_time, 4),
        reserve=own.reserve if own.use_reserve else -1,
        models=len(own_models(population)),
        **tracks,
    )
    return numbered(cluster, clusters.index(population), lambda: _space(timeline, clusters))


def _space(timeline: Timeline, clusters: list[bpy.types.Object]) -> Space:
    """Forces and colliders are in the order in which the scene links them, which renaming does not change."""
    scene, own = timeline.scene, timeline.scene.throng_particles
    values: dict[str, Any] = {name: timeline.track(own, name) for name in layout.RULE_CHOICES + layout.RULE_VALUES}
    values |= {name: getattr(own, name) for name in ("show_bonds", "show_density", "ticks_a_second", "use_warm_up")}
    felt = [obj for obj in forces_of(scene) if not obj.throng_force.only or _cluster_of(obj, clusters) is not None]
    colliders = (
        Collider(
            Placed(read_shape(timeline, obj), timeline.poses(obj)),
            *(timeline.track(obj.throng_collider, name) for name in layout.COLLIDER_VALUES),
        )
        for obj in scene.objects
        if obj.throng_collider.enabled
    )
    return Space(forces=tuple(_force(timeline, obj, clusters) for obj in felt), colliders=tuple(colliders), **values)


def _force(timeline: Timeline, obj: bpy.types.Object, clusters: list[bpy.types.Object]) -> Force:
    own = obj.throng_force
    values: dict[str, Any] = {name: timeline.track(own, name) for name in layout.FORCE_VALUES}
    values |= {"goal": (_placed(timeline, obj, own),)} if own.kind == "GOAL" else {"poses": timeline.poses(obj)}
    cluster = _cluster_of(obj, clusters)
    return Force(obj.name, Kind[own.kind], cluster=EVERY_CLUSTER if cluster is None else cluster, **values)


def _cluster_of(force: bpy.types.Object, clusters: list[bpy.types.Object]) -> int | None:
    """Return the number of the one cluster that feels a force. A linked scene may have its own copy of that."""
    if (only := force.throng_force.only) is None:
        return None
    if only in clusters:
        return clusters.index(only)
    first_names = [cluster.throng_first_name for cluster in clusters]
    return first_names.index(only.throng_first_name) if only.throng_first_name in filter(None, first_names) else None


def _placed(timeline: Timeline, obj: bpy.types.Object, own: bpy.types.PropertyGroup) -> Placed:
    if own.weights and obj.mode == "EDIT":  # Weights are read from the mesh as it was last stored.
        obj.update_from_editmode()
        timeline.depsgraph.update()
    shape = read_shape(timeline, obj, _SIDES[own.source], own.weights)
    return Placed(shape, timeline.poses(obj), own.source == "VOLUME")
