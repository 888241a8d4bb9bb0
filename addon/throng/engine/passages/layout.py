"""The passages' buffers."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..compute.layout import VEC, Struct, floats
from ..compute.tree import TREE_CONSTANTS, TREE_STRUCTS
from .settings import ARCHED, BOX, BURIED, OPEN, ROUND

if TYPE_CHECKING:
    from ..compute.device import Device, Kernel

SIDE = 8  # Of a brick, in voxels.
BRICKS_A_GROUP = 16  # Where a work-item has a whole brick. In larger groups, a short passage would leave cores idle.
LISTS = ("carve", "tread", "clearance", "support")
CROWDED = 32  # Candidates in a brick, past which its queries count as slow.
ROW_STEP, ANGLES = 0.25, 64  # Of the relief table.
RING = np.round([wave(np.arange(ANGLES) * (2 * np.pi / ANGLES)) for wave in (np.cos, np.sin)], 6)
HOPS = 2  # How many segments along from its owner a wall's rows are looked for.
FLOOR_MARGIN = 0.35  # The floor is put back this far beyond what was carved.
MOST_BLEND = 0.03  # The furthest that blending moves a floor from its own segment's height.
DECK_DEPTH, DECK_RISE, COLUMN_RADIUS = 0.45, 0.3, 0.45
FLAGS = ("floored", "open_start", "open_end", "decked", "deck_start", "deck_end", "square_start", "square_end")
FLAG = {name: 1 << bit for bit, name in enumerate(FLAGS)}
IS_COLUMN = 1 << 31  # In a list.

_WORD = Struct("Word", value="uint")
RAMP = Struct(
    "Ramp",  # A segment's floor, by horizontal projection.
    **floats("x", "y", "east", "north"),  # Its start, and its chord in plan over that chord's length squared.
    **floats("z0", "z1", "z2", "z3"),  # The coefficients of its height.
)
SEGMENT = Struct(
    "Segment",
    curve=(VEC, 4),  # The coefficients of its cubic, from the constant up.
    end=VEC,
    axis=VEC,  # Along its chord.
    **dict.fromkeys(("ways", "sides", "ups"), (VEC, 2)),  # The relief's frames, at its start and its end.
    **floats("length", "per_length", "bulge"),  # The last is the furthest that the curve is from its chord.
    **floats("east0", "north0", "east1", "north1"),  # The way that it runs in plan, at its start and its end.
    ramps=(RAMP, 3),  # Of the segment before, its own, and of the one after.
    **floats("share0", "share1"),  # Those neighbours' weights in the floor's height, where it meets them.
    **floats(*(name + end for name in ("radius", "drop", "width", "depth", "rough") for end in "01")),
    **floats("per_height", "overrun", "relief", "capsule_radius", "capsule_half", "capsule_play"),
    frequencies=VEC,
    weights=VEC,
    **dict.fromkeys(("profile", "flags", "seed"), "uint"),
    # It has a row of relief for each step, and one more unless the next segment's first serves.
    **dict.fromkeys(("steps", "rows", "first_row"), "int"),
    **dict.fromkeys(("before", "after"), "int"),  # How far on the segments are that its rings join, or 0.
)
COLUMN = Struct("Column", **floats("x", "y", "bottom", "top"))
BRICK = Struct(
    "Brick",
    **dict.fromkeys("xyz", "int"),
    first="uint",  # Its lists start here, one after another.
    counts=(_WORD, len(LISTS)),
)

STRUCTS = (VEC, *TREE_STRUCTS, _WORD, RAMP, SEGMENT, COLUMN, BRICK)
CONSTANTS: dict[str, float | str] = {
    **TREE_CONSTANTS,
    **{name.upper(): number for number, name in enumerate(LISTS)},
    **{name.upper(): bit for name, bit in FLAG.items()},
    "IS_COLUMN": f"{IS_COLUMN}u",
    "ROUND": ROUND,
    "ARCHED": ARCHED,
    "BOX": BOX,
    "BURIED": BURIED,
    "OPEN": OPEN,
    "SIDE": SIDE,
    "CROWDED": CROWDED,
    "ANGLES": ANGLES,
    "HOPS": HOPS,
    "FLOOR_MARGIN": FLOOR_MARGIN,
    "MOST_BLEND": MOST_BLEND,
    "DECK_DEPTH": DECK_DEPTH,
    "DECK_RISE": DECK_RISE,
    "COLUMN_RADIUS": COLUMN_RADIUS,
}
SOURCES = ("common/maths.cl", "common/random.cl", "common/vectors.cl", "common/tree.cl")
WIDE_FILES = ("passages/describe.cl", "passages/fill.cl")  # Those that use all of a device's lanes.
_FORMULAS = (
    *SOURCES,
    "common/lanes.cl",
    *(f"passages/{name}.cl" for name in ("features", "relief", "sample", "bounds")),
)


def program(device: "Device", *files: str | Path, lanes: int = 1) -> dict[str, "Kernel"]:
    """These files' kernels, with the field's formulas on `lanes` points at once."""
    return device.program(*_FORMULAS, *files, structs=STRUCTS, constants=CONSTANTS | {"LANES": lanes})


def zone_reach(voxel: float) -> float:
    """With no surface this near a block's middle along each axis, none is in any cube with a corner in the block."""
    return (SIDE / 4 + 0.6) * voxel


def band_for(voxel: float) -> float:
    """The field is exact this far from a surface, and constant beyond."""
    return 2.0 * voxel
