"""The built-in vehicles and lamps as Blender objects. They are in no collection: only the playback refers to them."""

from collections.abc import Callable
from functools import partial

import bpy
from mathutils import Matrix

from ...engine.mesh import Mesh
from ...engine.traffic.bodies import body, hubs, wheel
from ...engine.traffic.settings import BUILT_IN
from ..meshes import new_object
from ..systems import STEERED_WHEEL, WHEEL, Model, Part


def built_in_models() -> list[Model]:
    models = []
    for kind in BUILT_IN:
        tyre = _object(f"{kind.name} Wheel", partial(wheel, kind))
        wheels = [Part(tyre, Matrix.Translation(hub), STEERED_WHEEL if hub[0] > 0 else WHEEL) for hub in hubs(kind)]
        models.append(Model(kind.name, [Part(_object(kind.name, partial(body, kind)), Matrix.Identity(4)), *wheels]))
    return models


def signal_lamps() -> list[bpy.types.Object]:
    from ...engine.roads.signal_heads import COLOURS
    from ...engine.surface.furniture import lit_lamp

    return [_object(name, partial(lit_lamp, name)) for name in (f"{colour.title()} Light" for colour in COLOURS)]


def _object(name: str, make: Callable[[], Mesh]) -> bpy.types.Object:
    return bpy.data.objects.get((f"Throng {name}", None)) or new_object(f"Throng {name}", make())
