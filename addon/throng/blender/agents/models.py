"""The models that fixes add to a population's own. Each is one more kind, so all that shows a kind shows it."""

import bpy

from ...engine.errors import ThrongError
from ..model_parts import Model
from ..playback.fixed import applied, wire_fixes
from ..playback.modifier import baked_models, baked_props, ensure_modifier, use_models
from .painting import painted
from .stand_ins import stand_in

MAX_ADDED = 32


def own_models(population: bpy.types.Object) -> list[Model]:
    """Of its bake, by kind."""
    return [model for _, model in sorted(baked_models(population, with_fixes=False).items())]


def use_fixed_models(population: bpy.types.Object, new: tuple[list[Model], list[Model]] | None = None) -> None:
    """A new bake gives its models and its props. A fix that can't be shown says why, and its agent looks as baked."""
    own, props = new or (own_models(population), baked_props(population))
    models, agents = list(own), population.throng_agents
    for fix in applied(population):
        fix.kind, fix.problem = -1, ""
        try:
            if fix.use_colour or fix.swap != "NONE":
                fix.kind = _kind_for(population, fix, own, models)
        except ThrongError as error:
            fix.problem = str(error)
    if new or agents.first_added or len(models) > len(own):
        use_models(population, models, props)
    agents.first_added = len(own) * (len(models) > len(own))


def unpainted(population: bpy.types.Object, fix: bpy.types.PropertyGroup, own: list[Model]) -> Model:
    usual = own[min(fix.own_kind, len(own) - 1)]
    if fix.swap == "MODEL" and fix.model:
        if model := {model.name: model for model in own}.get(fix.model):
            return model
        raise ThrongError(f'This bake has no model called "{fix.model}".')
    owner = {"OBJECT": fix.object, "COLLECTION": fix.collection}.get(fix.swap)
    return stand_in(population, owner, fix.facing, usual) if owner else usual


def _kind_for(population: bpy.types.Object, fix: bpy.types.PropertyGroup, own: list[Model], models: list[Model]) -> int:
    """It is added to `models` if it is new."""
    if not wire_fixes(ensure_modifier(population).node_group):
        raise ThrongError("The playback's nodes have been rewired, so one agent's look can't be changed.")
    model = unpainted(population, fix, own)
    model = painted(fix, model) if fix.use_colour else model
    for kind, known in enumerate(models):
        if known is model or (kind >= len(own) and known.parts == model.parts):
            return -1 if kind == fix.own_kind and fix.swap == "NONE" else kind
    if len(models) - len(own) >= MAX_ADDED:
        raise ThrongError(f"At most {MAX_ADDED} agents of a population can have a colour or a model of their own.")
    models.append(model)
    return len(models) - 1
