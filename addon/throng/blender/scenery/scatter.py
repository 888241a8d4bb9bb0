"""Parked cars and trees: a seeded share of the spots, each with one of several models."""

import contextlib
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

import bpy
from mathutils import Matrix

from ...engine.errors import ThrongError
from ...engine.scenery.figures import CROWNS, tree
from ...engine.traffic.settings import BUILT_IN, Kind, Settings
from ..meshes import built_in_object
from ..model_parts import Model, Part
from ..nodes import Nodes, Socket
from ..playback.models import one_each
from ..shading.parts import PARKED
from ..systems import system_of
from ..timeline import Timeline
from ..traffic.models import built_in_models
from .holders import rotation

SHARE, SEED = "Share", "Seed"
Mix = list[tuple[Model, float]]  # Each with its weight.


def tree_mix() -> Mix:
    sources = (built_in_object(f"Tree {number + 1}", partial(tree, number)) for number in range(len(CROWNS)))
    return [(Model(source.name, [Part(source, Matrix.Identity(4))]), 1.0) for source in sources]


def parked_mix(scene: bpy.types.Scene, traffic: bpy.types.Object | None) -> Mix:
    """The traffic's own vehicles that fit a bay, or else the built-in ones that do."""
    if traffic:
        with contextlib.suppress(ThrongError):  # A fault in its models is for the bake to report.
            system = system_of(traffic)
            kinds = Settings.from_dict(system.read(traffic, Timeline(scene))).kinds
            if mix := _fitting(system.models(traffic), kinds):
                return mix
    return _fitting(built_in_models(), BUILT_IN)


def _fitting(models: Sequence[Model], kinds: Sequence[Kind]) -> Mix:
    from ...engine.scenery.parking import LONGEST, SHORTEST, WIDEST

    return [
        (model, kind.share)
        for model, kind in zip(models, kinds, strict=True)
        if kind.share and SHORTEST <= kind.length <= LONGEST and kind.width <= WIDEST
    ]


def signature(mix: Mix) -> str:
    """It differs whenever the node tree should."""
    parts = ((weight, part) for model, weight in mix for part in model.parts)
    return repr([(own, part.source.name, [round(v, 4) for row in part.matrix for v in row]) for own, part in parts])


def scatter(mix: Mix, are_plants: bool, nodes: Nodes, spots: Socket) -> Socket:
    """Raising the share only adds to what is there."""
    share = nodes.new_input(SHARE, "Float", 1.0, "Of the spots that are filled")
    seed = nodes.new_input(SEED, "Int", 0, "Picks which are filled, and with what")
    lot = nodes.out("GeometryNodeInputNamedAttribute", {"Name": "lot"}, data_type="INT")

    def chance(purpose: int) -> Socket:
        return nodes.out("FunctionNodeRandomValue", {"ID": lot, "Seed": nodes.math("MULTIPLY_ADD", seed, 8, purpose)})

    for name, value in (("tint", chance(0)), (PARKED, 1.0)):
        spots = nodes.store(spots, name, value)
    *bounds, total = accumulate(weight for _, weight in mix)
    pick, kind = chance(1), nodes.math("ADD", 0, 0)
    for bound in bounds:
        kind = nodes.math("ADD", kind, nodes.math("GREATER_THAN", pick, bound / total))
    inputs = {
        "Selection": nodes.math("LESS_THAN", chance(2), share),
        "Instance": one_each(nodes, [model.parts for model, _ in mix]),
        "Pick Instance": True,
        "Instance Index": kind,
    }
    if are_plants:
        inputs["Rotation"] = nodes.vector(0, 0, nodes.math("MULTIPLY", chance(3), 6.28))
        inputs["Scale"] = nodes.math("MULTIPLY_ADD", chance(4), 0.35, 0.8)
    else:
        inputs["Rotation"] = rotation(nodes)
    return nodes.out("GeometryNodeInstanceOnPoints", {0: spots, **inputs})
