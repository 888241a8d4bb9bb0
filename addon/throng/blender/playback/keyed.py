"""The objects that agents have been converted to, and keeping those agents out of the instanced playback."""

from collections.abc import Iterable

import bpy

from ..animation import curves_of
from .fixed import list_agents

AGENT, BAKE = "throng_agent", "throng_bake"  # An object's agent, and the inputs of the bake it was keyed from.
ALONE = "throng_alone"  # On the collection of an agent that is keyframed as a fix.
_ASIDE = "throng_agent_aside"  # In place of AGENT, while another bake plays.
_WAS_HIDDEN = "throng_was_hidden"  # In the viewport and in renders, before it was set aside.


def keyed_agents(population: bpy.types.Object) -> list[bpy.types.Object]:
    return _roots(population, AGENT)


def agents_aside(population: bpy.types.Object) -> dict[bpy.types.Object, int]:
    """Each with the id that it had."""
    return {root: root[_ASIDE] for root in _roots(population, _ASIDE)}


def _roots(population: bpy.types.Object, mark: str) -> list[bpy.types.Object]:
    """One that the user has deleted stays in the file, in no collection, while a fix or a take points at it."""
    if not (roots := [child for child in population.children if mark in child]):
        return []
    placed = {obj for collection in _collections() for obj in collection.objects}
    return [root for root in roots if root in placed]


def _collections() -> list[bpy.types.Collection]:
    """Without those of keyframed agents that the user has unlinked, which their population keeps in the file."""
    every = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
    linked = {child for own in every for child in own.children}
    return [own for own in every if AGENT not in own or own in linked]


def families(roots: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, bpy.types.Object]:
    """The root of each, and of all that hangs from it. Blender would search the whole file for each one's children."""
    children: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    for obj in bpy.data.objects:
        children.setdefault(obj.parent, []).append(obj)

    def family(obj: bpy.types.Object) -> list[bpy.types.Object]:
        return [obj, *(own for child in children.get(obj, ()) for own in family(child))]

    return {obj: root for root in roots for obj in family(root)}


def hide_keyed_agents(population: bpy.types.Object) -> None:
    """List them in the population's own mesh, which the playback reads. Deleting an object brings its agent back."""
    list_agents(population, [obj[AGENT] for obj in keyed_agents(population)])


def set_aside(roots: Iterable[bpy.types.Object], aside: bool = True) -> None:
    """They stand for no agent, and are hidden: by their collection where that will do, since it is far quicker."""
    old, new = (AGENT, _ASIDE) if aside else (_ASIDE, AGENT)
    if not (moved := {root for root in roots if old in root}):
        return
    for root in moved:
        root[new] = root.pop(old)
    for collection in [own for own in bpy.data.collections if AGENT in own and not moved.isdisjoint(own.objects)]:
        collection.hide_viewport = collection.hide_render = not any(AGENT in obj for obj in collection.objects)
        moved |= {obj for obj in collection.objects if _ASIDE in obj}
    shown = {obj for own in _collections() if not (AGENT in own and own.hide_render) for obj in own.objects}
    for obj, root in families(moved).items():
        _hide(obj, _ASIDE in root and obj in shown)


def _hide(obj: bpy.types.Object, hidden: bool) -> None:
    """Whatever its keys say."""
    if hidden == (_WAS_HIDDEN in obj):
        return
    for curve in (curve for curve in curves_of(obj) if curve.data_path in ("hide_viewport", "hide_render")):
        curve.mute = hidden
    if hidden:
        obj[_WAS_HIDDEN] = [int(obj.hide_viewport), int(obj.hide_render)]
    obj.hide_viewport, obj.hide_render = (True, True) if hidden else map(bool, obj.pop(_WAS_HIDDEN))
    obj.update_tag(refresh={"TIME"})


def remove_keyed_agents(population: bpy.types.Object, roots: Iterable[bpy.types.Object]) -> None:
    """What the user has hung from them stays."""
    owners = families(roots)
    objects = {obj for obj, root in owners.items() if obj == root or "tint" in obj}
    for obj in owners.keys() - objects:
        _hide(obj, False)
    trees = {own.node_group for obj in objects for own in obj.modifiers if own.type == "NODES"} - {None}
    actions = {obj.animation_data.action for obj in objects if obj.animation_data} - {None}
    collections = {collection for obj in objects for collection in obj.users_collection}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([own for own in actions | trees if not own.users])
    bpy.data.batch_remove([c for c in collections if AGENT in c and not c.objects and not c.children])
    hide_keyed_agents(population)
