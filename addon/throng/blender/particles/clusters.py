"""A scene's particle populations in order, and what each looks like."""

from collections.abc import Callable
from functools import partial

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.errors import ThrongError
from ...engine.particles import figures
from ...engine.particles.settings import SYSTEM
from ..meshes import built_in_object
from ..model_parts import Model, Part
from ..own_models.groups import Group, groups_of, require_any
from ..own_models.rigid import Rigid, plain_survey, rigid_model
from ..space import scene_of
from ..systems import populations_of

_BUILT_IN = {"BALLS": ("Ball", figures.ball), "BIRDS": ("Bird", figures.bird)}


def clusters_of(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return sorted(populations_of(scene, SYSTEM), key=lambda obj: obj.throng_particles.order)


def own_models(population: bpy.types.Object) -> list[Callable[[], Model]]:
    """What makes each, so that reading a scene adds nothing to the file."""
    own = population.throng_particles
    if own.look != "OWN":
        return [partial(_built_in, own.look)] if own.look in _BUILT_IN else []
    if own.models is None:
        raise ThrongError(f'"{population.name}" is shown as own models, so choose their collection.')
    groups = require_any(own.models, groups_of(own.models))
    return [partial(_fitted, group, plain_survey(group, own.facing)) for group in groups]


def all_models(population: bpy.types.Object) -> list[Model]:
    """Those of every cluster, since a particle may change sides. The first stands in for a keyframed point."""
    return [_built_in("BALLS"), *(make() for obj in clusters_of(scene_of(population)) for make in own_models(obj))]


def _fitted(group: Group, rigid: Rigid) -> Model:
    """About the origin, with a radius of one."""
    size = rigid.placing.size
    radius = max(*size, 1e-3) / 2
    fitted = Matrix.Scale(1 / radius, 4) @ Matrix.Translation((0, 0, -size[2] / 2))
    parts = [Part(part.source, fitted @ part.matrix) for part in rigid_model(group, rigid).parts]
    return Model(group.name, parts, np.outer((-0.5, 0.5), size / radius))


def _built_in(look: str) -> Model:
    name, make = _BUILT_IN[look]
    return Model(name, [Part(built_in_object(name, make), Matrix.Identity(4))])
