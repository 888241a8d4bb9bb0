"""What Throng stores about passages: on their curves, and on the rocks that they go through."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, PointerProperty, StringProperty

from ...engine.passages.settings import ARCHED, BOX, ROUND, Carving, Passage
from .. import units
from ..edits import edited
from ..fields import FIXED, length, number, pointer, switch

PROFILES = [
    ("ROUND", "Round", "A circle", ROUND),
    ("ARCHED", "Arched", "Upright walls under a round roof", ARCHED),
    ("BOX", "Box", "Upright walls under a flat roof", BOX),
]


def is_carved_copy(obj: bpy.types.Object) -> bool:
    """The user's duplicate of one is a mesh like any other."""
    rock = obj.throng_passage.rock
    return bool(obj.throng_rock.is_result and rock and rock.throng_rock.result == obj)


def can_be_rock(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.type == "MESH" and not obj.throng_population.system and not is_carved_copy(obj)


@units.in_metres
class ThrongPassage(bpy.types.PropertyGroup):
    is_passage: switch("Passage", "This curve carves its rock", **FIXED)
    rock: pointer(
        "Rock",
        "A closed mesh, or a sheet of terrain that is solid below",
        bpy.types.Object,
        poll=lambda _, obj: can_be_rock(obj),
    )
    radius: length("Radius", "Times each point's own radius, which Alt+S changes in Edit Mode", 2.0)
    profile: EnumProperty(name="Profile", description="Its cross-section", items=PROFILES, update=edited)
    height: number("Height", "Over its width", Passage.height, 0.3, 3)
    floor: number("Floor", "How far it is from the curve down to the bottom", Passage.floor, 0, 0.95, subtype="FACTOR")
    relief: number("Relief", "How far bumps in the walls go in and out", Passage.relief, 0, 2, unit="LENGTH")
    wavelengths: FloatVectorProperty(
        name="Wavelengths",
        description="Of the relief's three octaves",
        default=Passage.wavelengths,
        min=0.5,
        max=1000,
        unit="LENGTH",
        update=edited,
    )
    weights: FloatVectorProperty(
        name="Weights",
        description="Of the relief's three octaves",
        default=Passage.weights,
        min=0,
        max=1,
        update=edited,
    )
    capsule_radius: length(
        "Clear Radius", "An upright capsule this wide fits all along the floor", Passage.capsule_radius, 0.05
    )
    capsule_half: length("Clear Half-Length", "Of that capsule's axis", Passage.capsule_half)
    max_grade: number(
        "Steepest", "A floor with a greater rise over its run is shown in red", Passage.max_grade, 0.01, 1
    )
    carries: switch("Deck", "Out of the rock it has a deck on columns, and its ends meet the ground or a floor", True)


@units.in_metres
class ThrongRock(bpy.types.PropertyGroup):
    voxel: length("Voxel Size", "The size of the carved faces", Carving.voxel, 0.005)
    result: PointerProperty(type=bpy.types.Object)
    steep: PointerProperty(type=bpy.types.Object)
    census: StringProperty()  # As JSON.
    is_result: BoolProperty()
    was_rendered: BoolProperty()  # How the rock was shown before its result took its place.
    was_displayed: StringProperty()


CLASSES = (ThrongPassage, ThrongRock)


def register() -> None:
    bpy.types.Object.throng_passage = PointerProperty(type=ThrongPassage)
    bpy.types.Object.throng_rock = PointerProperty(type=ThrongRock)


def unregister() -> None:
    del bpy.types.Object.throng_passage, bpy.types.Object.throng_rock
