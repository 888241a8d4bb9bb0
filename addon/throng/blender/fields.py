"""Short ways to declare the properties that a bake depends on."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty

from ..engine.limits import Limit
from .edits import edited


def number(name: str, description: str, default: Any, low: float = 0.0, high: float = 1e6, **more: Any) -> Any:
    return FloatProperty(name=name, description=description, default=default, min=low, max=high, update=edited, **more)


def whole(name: str, description: str, default: Any, low: float, high: float, **more: Any) -> Any:
    return IntProperty(name=name, description=description, default=default, min=low, max=high, update=edited, **more)


def choice(name: str, description: str, items: Any, **more: Any) -> Any:
    return EnumProperty(name=name, description=description, items=items, update=edited, **more)


def within(limit: Limit) -> dict[str, float]:
    """As a property's keywords."""
    return {"min": limit[0], "max": limit[1]}


def length(name: str, description: str, default: Any, low: float = 0.0) -> Any:
    return number(name, description, default, low, unit="LENGTH", step=1, precision=3)


def speed(name: str, description: str, default: Any = 0.0, low: float = -1e5) -> Any:
    return number(name, description, default, low, 1e5, unit="VELOCITY", step=10)


def share(name: str, description: str, default: Any) -> Any:
    return number(name, description, default, 0, 1, subtype="FACTOR")


def switch(name: str, description: str, default: Any = False, **more: Any) -> Any:
    return BoolProperty(name=name, description=description, default=default, update=edited, **more)


def colour(name: str, description: str, default: Any) -> Any:
    return FloatVectorProperty(
        name=name, description=description, default=default, min=0, max=1e4, soft_max=1, subtype="COLOR", update=edited
    )


def pointer(name: str, description: str, kind: type[bpy.types.ID], **more: Any) -> Any:
    return PointerProperty(name=name, description=description, type=kind, update=edited, **more)


# For a setting that holds for a whole bake.
FIXED: dict[str, Any] = {"options": set()}
