"""One of the user's objects or collections as the model of one agent."""

import contextlib

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.assets.placing import Choices
from ...engine.crowds.settings import SYSTEM as CROWDS
from ...engine.errors import ThrongError
from ...engine.traffic.settings import SYSTEM as TRAFFIC
from ..model_parts import Model, Part
from ..own_models.groups import Group, family_of, groups_of, require_any
from ..own_models.rigid import plain_survey, rigid_model, vehicle_survey
from ..own_models.walkers import Actions, person_model
from ..playback.distant import bounds_of
from ..space import scene_of, unit_of


def stand_in(
    population: bpy.types.Object, owner: bpy.types.Object | bpy.types.Collection, facing: str, usual: Model
) -> Model:
    """Vehicles and people are read as their own models are. Anything else is made as large as the `usual` model."""
    if isinstance(owner, bpy.types.Collection):
        group = require_any(owner, groups_of(owner, as_one=True))[0]
    else:
        group = family_of(owner)
    choices, system = Choices(facing, unit=unit_of(scene_of(population))), population.throng_population.system
    with contextlib.suppress(ThrongError):  # It is nothing like one.
        if system == TRAFFIC:
            return rigid_model(group, vehicle_survey(group, choices))
        if system == CROWDS:
            return person_model(group, choices, Actions(None, None))
    return _fitted(group, facing, usual)


def _fitted(group: Group, facing: str, usual: Model) -> Model:
    rigid, (low, high) = plain_survey(group, facing), bounds_of(usual)
    scale = float((high - low).max() / max(*rigid.placing.size, 1e-6))
    floats = -low[2] > high[2] / 2  # Its middle is at the agent's place, and not its feet.
    drop = np.array([0, 0, floats * scale * rigid.placing.size[2] / 2])
    fitted = Matrix.Translation(-drop) @ Matrix.Scale(scale, 4)
    parts = [Part(part.source, fitted @ part.matrix) for part in rigid_model(group, rigid).parts]
    return Model(group.name, parts, rigid.placing.bounds * scale - drop)
