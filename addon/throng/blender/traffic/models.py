"""The built-in vehicles as Blender objects. They are in no collection: only the playback refers to them."""

import bpy
from mathutils import Matrix

from ...engine.traffic.bodies import body
from ...engine.traffic.settings import BUILT_IN
from ..meshes import fill_mesh
from ..systems import Model


def built_in_models() -> list[Model]:
    models = []
    for kind in BUILT_IN:
        name = f"Throng {kind.name}"
        obj = bpy.data.objects.get((name, None))
        obj = obj or bpy.data.objects.new(name, fill_mesh(bpy.data.meshes.new(name), body(kind)))
        models.append(Model(kind.name, [(obj, Matrix.Identity(4))]))
    return models
