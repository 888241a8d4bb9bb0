"""Populations that a linked copy of a scene shares with the first. One object can play only one bake."""

import bpy

from ..engine.errors import ThrongError
from .freshness.judging import fingerprint_of
from .freshness.provenance import Baked
from .scene import timing
from .systems import own_populations


def to_be_parted(scene: bpy.types.Scene, baked: Baked) -> list[bpy.types.Object]:
    """List the populations whose bake another scene plays, where the new one would be wrong for that scene."""
    shared = [obj for obj in own_populations(scene) if len(obj.users_scene) > 1]
    if not any(obj.throng_population.folder for obj in shared):
        return []
    others = {other for obj in shared for other in obj.users_scene} - {scene}
    unlike = {other for other in others if not _would_bake(other, baked)}
    parted = [obj for obj in shared if unlike.intersection(obj.users_scene)]
    for population in parted:
        _check_collections(population, scene)
    return parted


def _would_bake(scene: bpy.types.Scene, baked: Baked) -> bool:
    try:
        return timing(scene) == baked.provenance.timing and fingerprint_of(scene, baked.span, True) == baked.fingerprint
    except ThrongError:
        return False


def _holders(population: bpy.types.Object, scene: bpy.types.Scene) -> list[bpy.types.Collection]:
    """List the scene's collections that have the population."""
    collections = (scene.collection, *scene.collection.children_recursive)
    return [collection for collection in collections if collection in population.users_collection]


def _check_collections(population: bpy.types.Object, scene: bpy.types.Scene) -> None:
    for other in (other for other in population.users_scene if other != scene):
        for collection in set(_holders(population, scene)).intersection(_holders(population, other)):
            raise ThrongError(
                f'This would replace the bake of the scene "{other.name}", which shares "{population.name}" through '
                f'the collection "{collection.name}", so move that population to each scene\'s Scene Collection.'
            )


def part_from_other_scenes(population: bpy.types.Object, scene: bpy.types.Scene) -> bpy.types.Object:
    """Put a copy in its place in this scene alone, and return that. Its keyframed agents stay with the original."""
    copy = population.copy()
    copy.data = population.data.copy()
    copy.throng_agents.collections.clear()
    for collection in _holders(population, scene):
        collection.objects.link(copy)
        collection.objects.unlink(population)
    for held in population.throng_agents.collections:
        if held.collection in scene.collection.children.values():
            scene.collection.children.unlink(held.collection)
    return copy
