"""The objects that agents have been converted to, and keeping those agents out of the instanced playback."""

from collections.abc import Iterable

import bpy

from .fixed import list_agents

AGENT, BAKE = "throng_agent", "throng_bake"  # An object's agent, and the inputs of the bake it was keyed from.
ALONE = "throng_alone"  # On the collection of an agent that is keyframed as a fix.
_ASIDE = "throng_agent_aside"  # In place of AGENT, while another bake plays.


def keyed_agents(population: bpy.types.Object) -> list[bpy.types.Object]:
    return [child for child in population.children if AGENT in child and child.users_collection]


def hide_keyed_agents(population: bpy.types.Object) -> None:
    """List them in the population's own mesh, which the playback reads. Deleting an object brings its agent back."""
    list_agents(population, [obj[AGENT] for obj in keyed_agents(population)])


def set_aside(roots: Iterable[bpy.types.Object], aside: bool = True) -> None:
    """They are hidden, by their collections since their own visibility is keyframed, and stand for no agent."""
    old, new = (AGENT, _ASIDE) if aside else (_ASIDE, AGENT)
    moved = {root for root in roots if old in root}
    for root in moved:
        root[new] = root.pop(old)
    for collection in (own for own in bpy.data.collections if AGENT in own and not moved.isdisjoint(own.objects)):
        collection.hide_viewport = collection.hide_render = not any(AGENT in obj for obj in collection.objects)


def remove_keyed_agents(population: bpy.types.Object, roots: Iterable[bpy.types.Object] | None = None) -> None:
    """All, unless some are given."""
    objects = set(keyed_agents(population) if roots is None else roots)
    for _ in ("parts", "what hangs from a joint"):
        objects |= {obj for obj in bpy.data.objects if obj.parent in objects and "tint" in obj}
    trees = {own.node_group for obj in objects for own in obj.modifiers if own.type == "NODES"} - {None}
    actions = {obj.animation_data.action for obj in objects if obj.animation_data} - {None}
    collections = {collection for obj in objects for collection in obj.users_collection}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([own for own in actions | trees if not own.users])
    bpy.data.batch_remove([c for c in collections if AGENT in c and not c.objects and not c.children])
    hide_keyed_agents(population)
