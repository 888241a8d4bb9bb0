"""The models that a running bake's `kind` numbers stand for, as they were when it began."""

from dataclasses import replace

import bpy

from ..engine.errors import ThrongError
from .model_parts import Model, as_prop
from .systems import system_of


class HeldModels:
    """Blender may undo meanwhile, so their objects are found again by uid."""

    def __init__(self, population: bpy.types.Object) -> None:
        before = set(bpy.data.objects)
        self._lists = [
            [(model, [part.source.session_uid for part in model.parts]) for model in models]
            for models in _as_now(population)
        ]
        self._made = {obj.session_uid for obj in bpy.data.objects if obj not in before}

    def drop(self) -> None:
        """Take the objects that were made for the bake out of the file, unless they have come into use."""
        unused = [obj for obj in bpy.data.objects if obj.session_uid in self._made and not obj.users]
        bpy.data.batch_remove([*unused, *(obj.data for obj in unused if obj.data.users == 1)])

    def models_and_props(self, population: bpy.types.Object) -> list[list[Model]]:
        objects = {obj.session_uid: obj for obj in bpy.data.objects}
        if all(uid in objects for models in self._lists for _, uids in models for uid in uids):
            return [[_with(model, [objects[uid] for uid in uids]) for model, uids in models] for models in self._lists]
        # Undo takes away the objects that were made for the bake, so those are made again.
        return [
            [_namesake(model.name, now, population) for model, _ in models]
            for models, now in zip(self._lists, _as_now(population), strict=True)
        ]


def _as_now(population: bpy.types.Object) -> tuple[list[Model], list[Model]]:
    system = system_of(population)
    return system.models(population), [as_prop(obj.name, obj) for obj in system.props(population)]


def _with(model: Model, sources: list[bpy.types.Object]) -> Model:
    return replace(model, parts=[replace(part, source=own) for part, own in zip(model.parts, sources, strict=True)])


def _namesake(name: str, models: list[Model], population: bpy.types.Object) -> Model:
    for model in (model for model in models if model.name == name):
        return model
    raise ThrongError(f'"{population.name}" lost its model "{name}" during the bake, so bake again.')
