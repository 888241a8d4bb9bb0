"""What an agent looks like: a model, its parts, and how each part moves."""

from dataclasses import dataclass
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

WHEEL, STEERED_WHEEL, PROP = "wheel", "steered wheel", "prop"
LEFT_LEG, RIGHT_LEG, LEFT_ARM, RIGHT_ARM = "left leg", "right leg", "left arm", "right arm"
CARGO, STEERED, POSE = "cargo", "steered", "pose"
SIX_LEGS = {
    (number, side): f"{name} leg {number + 1}" for number in range(3) for side, name in ((1, "left"), (-1, "right"))
}


class Joint(NamedTuple):
    """How a part moves on its body."""

    turn: str  # The attribute that turns it about one of its own axes,
    share: float = 1.0  # and by how much of that.
    steered: bool = False  # It turns about Z by `steering`.
    lift: int = 0  # It rises by `lift` while that has this sign.
    axis: int = 1  # The one that `turn` is about.
    shown: str = ""  # It is there only while this attribute is not zero.


JOINTS = {
    WHEEL: Joint("wheel"),
    STEERED_WHEEL: Joint("wheel", steered=True),
    STEERED: Joint("", steered=True),
    LEFT_LEG: Joint("swing", -1, lift=1),
    RIGHT_LEG: Joint("swing", lift=-1),
    LEFT_ARM: Joint("swing", 0.8),
    RIGHT_ARM: Joint("swing", -0.8),
    CARGO: Joint("", shown="carrying"),
}
# An insect stands on the outer legs of one side and the middle one of the other, while the other three swing.
JOINTS |= {
    role: Joint("swing", -((-1) ** number), lift=side * (-1) ** number, axis=2)
    for (number, side), role in SIX_LEGS.items()
}


@dataclass(frozen=True)
class Part:
    """Its role is empty if it is fixed to the body, and otherwise PROP, POSE or one of JOINTS."""

    source: bpy.types.Object
    matrix: Matrix
    role: str = ""
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)  # From its origin to what it turns about, along the model's axes.
    rate: float = 1.0  # How fast it turns against its joint's attribute. For a pose, walk cycles a metre.
    pose: int = 0  # The one that it belongs to. 0 stands, and the rest are the walk cycle.

    @property
    def pivot(self) -> Vector:
        return self.matrix.translation + Vector(self.offset)


@dataclass(frozen=True)
class Model:
    """What one kind of agent looks like: objects, placed so that it stands on the origin and faces +X."""

    name: str
    parts: list[Part]
    bounds: np.ndarray | None = None  # Its least and greatest corner, if its objects' own boxes may be wrong.


def as_prop(name: str, source: bpy.types.Object) -> Model:
    return Model(name, [Part(source, Matrix.Identity(4), PROP)])
