"""What a population stores of its fixes."""

import contextlib

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...engine.errors import ThrongError
from ..own_models import FACINGS
from ..playback.fixed import applied
from ..playback.modifier import baked_models
from ..records import Copying
from ..systems import is_population
from .fixes import Fix, show_fixes
from .models import own_models, use_fixed_models
from .painting import materials_of

_SWAPS = [
    ("NONE", "As Baked", "The model that the bake gave it", 0),
    ("MODEL", "Another Model", "One of the population's models", 1),
    ("OBJECT", "Object", "One of your objects, with its children", 2),
    ("COLLECTION", "Collection", "Everything in one of your collections", 3),
]


def _shown(fix: Fix, context: bpy.types.Context) -> None:
    if not Copying.now:
        show_fixes(fix.id_data)


def _remodelled(fix: Fix, context: bpy.types.Context) -> None:
    if not Copying.now and fix.applies:
        try:
            use_fixed_models(fix.id_data)
        except ThrongError as error:
            fix.problem = str(error)
        show_fixes(fix.id_data)


def _recoloured(fix: Fix, context: bpy.types.Context) -> None:
    """A copy of a population shares its paint until one of them changes it."""
    others = (own for obj in bpy.data.objects if obj != fix.id_data and is_population(obj) for own in applied(obj))
    if not Copying.now and fix.paint and any(own.paint == fix.paint for own in others):
        fix.paint = None
        _remodelled(fix, context)
    else:
        _shown(fix, context)


def _model_names(fix: Fix, context: bpy.types.Context, text: str) -> list[str]:
    with contextlib.suppress(ThrongError):
        return list(dict.fromkeys(model.name for model in own_models(fix.id_data)))
    return []


def _material_names(fix: Fix, context: bpy.types.Context, text: str) -> list[str]:
    with contextlib.suppress(ThrongError, KeyError):
        found = materials_of(baked_models(fix.id_data)[fix.kind if fix.kind >= 0 else fix.own_kind])
        return [own.name for own in (fix.painted_over if own == fix.paint else own for own in found) if own]
    return []


class ThrongCopy(bpy.types.PropertyGroup):
    source: PointerProperty(type=bpy.types.Object)
    copy: PointerProperty(type=bpy.types.Object)


class ThrongFix(bpy.types.PropertyGroup):
    """All that is changed of one agent. Its `name` is the hero's, or its model's with its id."""

    hide: BoolProperty(
        name="Hide", description="Leave it out. Others still make room for it", options=set(), update=_shown
    )
    use_colour: BoolProperty(
        name="Recolour", description="Give it a colour of its own", options=set(), update=_remodelled
    )
    colour: FloatVectorProperty(
        name="Colour",
        description="Its own colour",
        default=(1.0, 0.04, 0.4),
        min=0,
        max=1,
        subtype="COLOR",
        options=set(),
        update=_recoloured,
    )
    material: StringProperty(
        name="In Place Of",
        description="The material that gets the colour. Empty means the main one",
        search=_material_names,
        update=_remodelled,
    )
    swap: EnumProperty(name="Model", description="What it is shown as", items=_SWAPS, options=set(), update=_remodelled)
    model: StringProperty(
        name="Which", description="One of the population's models", search=_model_names, update=_remodelled
    )
    object: PointerProperty(
        type=bpy.types.Object,
        name="Object",
        description="It is shown with its children, and is not changed",
        poll=lambda _, obj: not is_population(obj) and obj.type not in ("CAMERA", "LIGHT"),
        update=_remodelled,
    )
    collection: PointerProperty(
        type=bpy.types.Collection, name="Collection", description="All of it is one model", update=_remodelled
    )
    facing: EnumProperty(
        name="Facing", description="Which way your model points", items=FACINGS, options=set(), update=_remodelled
    )

    agent: IntProperty()
    other_ids: StringProperty()  # Of the same trip in a loop, with spaces between.
    hero: StringProperty()
    witness: StringProperty()  # See identity.py.
    applies: BoolProperty()  # Its agent is in the bake that plays. If not, it is set aside.
    picked: BoolProperty()
    own_kind: IntProperty()
    kind: IntProperty(default=-1)  # That it is shown as, if not its own.
    problem: StringProperty()
    paint: PointerProperty(type=bpy.types.Material)
    painted_over: PointerProperty(type=bpy.types.Material)
    copies: CollectionProperty(type=ThrongCopy)  # Of the objects that have that material.
    keyed: PointerProperty(type=bpy.types.Object)
    camera: PointerProperty(type=bpy.types.Object)
    mount: PointerProperty(type=bpy.types.Object)  # The empty that carries the camera,
    path: PointerProperty(type=bpy.types.Action)  # and its keys for this bake.
    rides: BoolProperty()
    camera_before: PointerProperty(type=bpy.types.Object)  # The scene's.
    was_shooting: BoolProperty()  # Its camera was the scene's when its take last played.


class ThrongHeld(bpy.types.PropertyGroup):
    collection: PointerProperty(type=bpy.types.Collection)


class ThrongAgents(bpy.types.PropertyGroup):
    fixes: CollectionProperty(type=ThrongFix)
    collections: CollectionProperty(type=ThrongHeld)  # Of its keyframed agents, so that Append brings them whole.
    first_added: IntProperty()  # The kind of the first model that fixes have added, or zero.
    previewing: BoolProperty()


CLASSES = (ThrongCopy, ThrongFix, ThrongHeld, ThrongAgents)


def register() -> None:
    bpy.types.Object.throng_agents = PointerProperty(type=ThrongAgents)


def unregister() -> None:
    del bpy.types.Object.throng_agents
