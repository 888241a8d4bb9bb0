"""The built-in vehicles and lamps as Blender objects."""

from functools import partial

import bpy
from mathutils import Matrix

from ...engine.traffic.bodies import body, hubs, wheel
from ...engine.traffic.settings import BUILT_IN
from ..meshes import built_in_object
from ..model_parts import STEERED_WHEEL, WHEEL, Model, Part


def built_in_models() -> list[Model]:
    models = []
    for kind in BUILT_IN:
        tyre = built_in_object(f"{kind.name} Wheel", partial(wheel, kind))
        wheels = [Part(tyre, Matrix.Translation(hub), STEERED_WHEEL if hub[0] > 0 else WHEEL) for hub in hubs(kind)]
        models.append(
            Model(
                kind.name,
                [Part(built_in_object(kind.name, partial(body, kind), smooth=kind.leans), Matrix.Identity(4)), *wheels],
            )
        )
    return models


def signal_lamps() -> list[bpy.types.Object]:
    from ...engine.roads.signal_heads import COLOURS
    from ...engine.surface.furniture import lit_lamp

    return [
        built_in_object(name, partial(lit_lamp, name)) for name in (f"{colour.title()} Light" for colour in COLOURS)
    ]
