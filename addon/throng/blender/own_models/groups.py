"""Which objects of a collection make each model."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.assets.pieces import words_of
from ...engine.assets.wheels import WHEEL_WORDS
from ...engine.errors import ThrongError
from ..first_names import Named, first_name_of

_VISIBLE = {"MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD"}
_RAYS = ("camera", "diffuse", "glossy", "transmission", "shadow")
_PLACES = {"front", "rear", "back", "left", "right"}


class Member(NamedTuple):
    obj: bpy.types.Object
    instancer: int  # The member that instances its collection, or -1.
    shows: bool


@dataclass(frozen=True)
class Group:
    owner: bpy.types.Object | bpy.types.Collection
    objects: list[bpy.types.Object]
    unseen: frozenset[bpy.types.Object] = frozenset()  # Their collections are disabled in renders.

    @property
    def name(self) -> str:
        return self.owner.name

    @property
    def key(self) -> str:
        return f"{self.owner.id_type} {self.owner.name_full}"

    @cached_property
    def members(self) -> list[Member]:
        """With those of the collections that they instance."""
        found: list[Member] = []

        def add(objects: list[bpy.types.Object], instancer: int, shown: bool) -> None:
            widgets = {bone.custom_shape for obj in objects if obj.pose for bone in obj.pose.bones}
            for obj in sorted(objects, key=lambda obj: obj.name_full):
                shows = shown and not obj.hide_render and obj not in widgets
                shows = shows and (instancer >= 0 or obj not in self.unseen)
                found.append(Member(obj, instancer, shows and _is_visible(obj)))
                if inner := instanced(obj):
                    add(_rendered(inner), len(found) - 1, shows)

        add(self.objects, -1, True)
        return found


def possible_owners(collection: bpy.types.Collection | None) -> list[Named]:
    """List whatever a model in this collection may be named after."""
    return [collection, *collection.children, *collection.objects] if collection else []


def groups_of(collection: bpy.types.Collection, as_one: bool = False, wheeled: bool = False) -> list[Group]:
    """Each child collection is a model, and so is each other object together with its children. They are
    sorted by the names that they had when they were first baked.

    With `wheeled`, a collection that has wheels lying loose in it is one model.
    """
    families: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    loose, rendered = set(collection.objects), set(_rendered(collection))
    for obj in (obj for obj in bpy.data.objects if obj.parent or obj in loose):
        # One that was deleted stays in the file, with its parent, for as long as a bake shows it.
        if (top := _top(obj, loose)) and (obj in rendered or obj.users_collection):
            families.setdefault(top, []).append(obj)
    taken = {obj for family in families.values() for obj in family}
    unseen = frozenset(obj for obj in taken - rendered if not _renders_outside(obj, collection))
    groups = [Group(top, family, unseen) for top, family in families.items()]
    for child in (child for child in collection.children if not child.hide_render):
        groups.append(Group(child, [obj for obj in _rendered(child) if obj not in taken]))
    groups = [group for group in groups if any(member.shows for member in group.members)]
    if len(groups) > 1 and (as_one or (wheeled and _has_loose_wheels(groups))):
        return [Group(collection, list({obj for group in groups for obj in group.objects}), unseen)]
    return sorted(groups, key=lambda group: (first_name_of(group.owner), group.key))


def require_any(collection: bpy.types.Collection, groups: list[Group]) -> list[Group]:
    if not groups:
        raise ThrongError(f'The collection "{collection.name}" has no object that can be rendered.')
    return groups


def instanced(obj: bpy.types.Object) -> bpy.types.Collection | None:
    return obj.instance_collection if obj.instance_type == "COLLECTION" else None


def is_being_edited(obj: bpy.types.Object) -> bool:
    return bool(getattr(obj.data, "is_editmode", False))


def world_matrix(obj: bpy.types.Object) -> Matrix:
    """Blender does not keep an object's own up to date outside the view layer."""
    return world_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis if obj.parent else obj.matrix_basis


def _is_visible(obj: bpy.types.Object) -> bool:
    seen = any(getattr(obj, f"visible_{ray}") for ray in _RAYS)
    ours = obj.throng_road.is_road or (obj.type == "MESH" and obj.throng_population.system)
    return seen and obj.type in _VISIBLE and not ours


def _renders_outside(obj: bpy.types.Object, collection: bpy.types.Collection) -> bool:
    return any(not own.hide_render for own in set(obj.users_collection) - set(collection.children_recursive))


def _rendered(collection: bpy.types.Collection) -> list[bpy.types.Object]:
    inner = (obj for child in collection.children if not child.hide_render for obj in _rendered(child))
    return list({*collection.objects, *inner})


def _holders(obj: bpy.types.Object) -> Iterator[bpy.types.Object]:
    """It, its parent or else the rig that deforms it, and so on up."""
    seen = set()
    while obj and obj not in seen:
        yield obj
        seen.add(obj)
        obj = obj.parent or next((own.object for own in obj.modifiers if own.type == "ARMATURE"), None)


def _top(obj: bpy.types.Object, among: Container[bpy.types.Object]) -> bpy.types.Object | None:
    return next((own for own in reversed(list(_holders(obj))) if own in among), None)


def family_of(owner: bpy.types.Object) -> Group:
    """One object and its children as a model, whether or not its own collection renders."""
    children = [obj for obj in owner.children_recursive if obj.users_collection]
    shown = {own for obj in children for own in obj.users_collection if not own.hide_render} | {*owner.users_collection}
    return Group(
        owner, [owner, *children], frozenset(obj for obj in children if shown.isdisjoint(obj.users_collection))
    )


def _has_loose_wheels(groups: list[Group]) -> bool:
    """By shape, or by a name that says no more than where it is. A "Three Wheel Van" is not one."""
    names = [words_of(group.name) - _PLACES for group in groups]
    named = any(words & WHEEL_WORDS and all(len(word) < 3 for word in words - WHEEL_WORDS) for words in names)
    return named or sum(map(_is_disc, groups)) > 1


def _is_disc(group: Group) -> bool:
    shown = [member.obj for member in group.members if member.shows]
    sizes = [np.sort(np.abs(np.ptp(obj.bound_box, axis=0) * world_matrix(obj).to_scale())) for obj in shown]
    thin, across, along = max(sizes, key=lambda size: size[2])
    return bool(0.05 * along < thin < 0.8 * along and across > 0.9 * along)
