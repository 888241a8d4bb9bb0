"""Models that keep their shape: vehicles, whose wheels turn, and any others that only move as a whole."""

import contextlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...engine.assets.pieces import Piece, words_of
from ...engine.assets.placing import Choices, Placing, place_plainly
from ...engine.assets.vehicles import Vehicle, survey_vehicle
from ...engine.assets.wheels import BODY
from ...engine.traffic.settings import SYSTEM, Kind
from ..model_parts import STEERED, STEERED_WHEEL, WHEEL, Model, Part
from .groups import Group
from .made import Made, keep_only, needs_others
from .stage import Stage, staged
from .surveys import stamp_of, surveyed


@dataclass(frozen=True)
class Rigid:
    placing: Placing
    matrices: dict[int, Matrix]  # In the world, for each member that shows.
    summary: str = ""
    vehicle: Vehicle | None = None
    whole: set[int] = field(default_factory=set)  # The members that a mesh alone can't stand for.


def rigid_of(stage: Stage, pieces: dict[int, Piece], placing: Placing, summary: str = "") -> Rigid:
    whole = {number for number, piece in pieces.items() if piece.edges is None}
    return Rigid(placing, {number: stage.matrix(number) for number in pieces}, summary, None, whole)


def plain_survey(group: Group, facing: str) -> Rigid:
    def survey() -> Rigid:
        with staged(group) as stage:
            pieces = stage.pieces()
            return rigid_of(stage, pieces, place_plainly(group.name, list(pieces.values()), Choices(facing)))

    return surveyed("plain", group, facing, survey)


def vehicle_survey(group: Group, choices: Choices) -> Rigid:
    def survey() -> Rigid:
        with staged(group) as stage:
            pieces = stage.pieces()
            vehicle = survey_vehicle(group.name, list(pieces.values()), stage.root()[0], choices)
            length, width, _ = vehicle.placing.size
            summary = f"{length:.2f} m by {width:.2f} m, facing {vehicle.placing.facing}, "
            summary += f"with {len(vehicle.wheels)} wheels." if vehicle.wheels else "with no wheels found."
            return replace(rigid_of(stage, pieces, vehicle.placing, summary), vehicle=vehicle)

    return surveyed(SYSTEM, group, choices, survey)


def kind_of(group: Group, rigid: Rigid, weight: float) -> Kind:
    length, width, _ = (round(float(value), 3) for value in rigid.placing.size)
    is_bus = bool(words_of(group.name) & {"bus", "coach"})
    share = 1 if weight == 1 else weight  # A digest tells 1 from 1.0, and stored bakes were made with 1.
    return Kind(group.name, length, width, share, _radius(rigid), is_bus, bool(rigid.vehicle and rigid.vehicle.leans))


def rigid_model(group: Group, rigid: Rigid) -> Model:
    """It refers to the user's own objects wherever it can, so that edits to them show at once."""
    parts, into_place = [], Matrix(rigid.placing.matrix)
    with contextlib.ExitStack() as stack:
        cut = _cutter(group, stack)
        for index, (number, matrix) in enumerate(rigid.matrices.items()):
            obj = group.members[number].obj
            slots = rigid.vehicle.slots[index] if rigid.vehicle else np.array([BODY])
            found = np.unique(slots).tolist()
            as_it_is = len(found) == 1 and (number in rigid.whole or not needs_others(obj))
            for slot in found:
                source = obj if as_it_is else cut(number, slot, slots == slot)
                parts.append(_part(rigid, source, into_place @ matrix, slot))
    return Model(group.name, parts, rigid.placing.bounds)


def _cutter(group: Group, stack: contextlib.ExitStack) -> Callable[[int, int, np.ndarray], bpy.types.Object]:
    """Gives some of a member's vertices as an object. The model is staged only if one is out of date."""
    stage = cache(lambda: stack.enter_context(staged(group)))
    made, stamp = cache(Made), cache(lambda: stamp_of(group, None))

    def cut(number: int, slot: int, wanted: np.ndarray) -> bpy.types.Object:
        name = group.members[number].obj.name + ("" if slot == BODY else f" Wheel {slot // 2 + 1}")
        key = f"{group.key} {number} {zlib.crc32(np.packbits(wanted).data)}"
        if found := made().current(key, stamp()):
            return found
        return made().keep(key, f"Throng {name}", keep_only(stage().snapshot(number), wanted), stamp())

    return cut


def _radius(rigid: Rigid) -> float:
    """The one that the frames' `wheel` goes by."""
    return round(rigid.vehicle.wheels[0].radius, 3) if rigid.vehicle and rigid.vehicle.wheels else Kind.wheel_radius


def _part(rigid: Rigid, source: bpy.types.Object, matrix: Matrix, slot: int) -> Part:
    if slot == BODY or rigid.vehicle is None:
        return Part(source, matrix)
    wheel = rigid.vehicle.wheels[slot // 2]
    hub = Matrix.Translation(wheel.hub)
    matrix = hub @ Matrix.Rotation(-wheel.toe, 4, "Z") @ hub.inverted() @ matrix
    role = STEERED if slot % 2 else STEERED_WHEEL if rigid.vehicle.steers(wheel) else WHEEL
    return Part(source, matrix, role, tuple(Vector(wheel.hub) - matrix.translation), _radius(rigid) / wheel.radius)
