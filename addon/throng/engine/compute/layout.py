"""Buffer layouts, declared once and given to both numpy and OpenCL C."""

from collections.abc import Mapping

import numpy as np

MAX_GROUP = 256  # Work-items.

_SCALARS = {"float": "<f4", "int": "<i4", "uint": "<u4"}
LANES = 16  # Of a CPU's vectors: see common/lanes.cl.
_KINDS = _SCALARS | {"ulong": "<u8"}
_KINDS |= {f"{name}{LANES}": f"({LANES},){kind}" for name, kind in _SCALARS.items()}


class Struct:
    """A record of 32-bit words, so that no compiler pads it.

    A field is "float", "int", "uint", a Struct or a (Struct, count) array. A sum for common/wide.cl is a "ulong".
    Those come first, and the other words must then be even in number.
    """

    def __init__(self, name: str, /, **fields: "str | Struct | tuple[Struct, int]") -> None:
        self.name = name
        self.fields = fields
        self.dtype: np.dtype = np.dtype([(field, _dtype(kind)) for field, kind in fields.items()])

    def zeros(self, count: int) -> np.ndarray:
        return np.zeros(count, self.dtype)

    def one(self, **values: float) -> np.ndarray:
        """An array of one, whose other fields are zero."""
        rows = self.zeros(1)
        for name, value in values.items():
            rows[name] = value
        return rows

    def in_lanes(self, lanes: int) -> "Struct":
        """For a program that works on so many at once. Its fields must be numbers."""
        return (
            Struct(self.name, **{field: f"{kind}{lanes}" for field, kind in self.fields.items()}) if lanes > 1 else self
        )

    def typedef(self) -> str:
        members = (_member(field, kind) for field, kind in self.fields.items())
        return f"typedef struct {{ {' '.join(members)} }} {self.name};"


def floats(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "float")


def _dtype(kind: str | Struct | tuple[Struct, int]) -> np.dtype:
    if isinstance(kind, tuple):
        return np.dtype((kind[0].dtype, (kind[1],)))
    return kind.dtype if isinstance(kind, Struct) else np.dtype(_KINDS[kind])


def _member(field: str, kind: str | Struct | tuple[Struct, int]) -> str:
    if isinstance(kind, tuple):
        return f"{kind[0].name} {field}[{kind[1]}];"
    return f"{kind.name if isinstance(kind, Struct) else kind} {field};"


def defines(constants: Mapping[str, float | str]) -> list[str]:
    """Constants for a program. Floats are written in hexadecimal, which every compiler reads to the same bits."""
    exact = {
        name: f"({float(np.float32(value)).hex()}f)" for name, value in constants.items() if isinstance(value, float)
    }
    return [f"#define {name} {exact.get(name, value)}" for name, value in constants.items()]


def bundle(
    name: str, fixed: Mapping[str, Struct], changing: Mapping[str, Struct], qualifier: str = ""
) -> dict[str, str]:
    """Macros for buffers that all of a system's kernels take: NAME_PARAMETERS, NAME_ARGUMENTS and NAME_MEMBERS."""
    every = {**fixed, **changing}
    declared = [f"global {'const ' * (own in fixed)}{kind.name} *{qualifier} {own}" for own, kind in every.items()]
    forms = {"PARAMETERS": ", ".join(declared), "ARGUMENTS": ", ".join(every), "MEMBERS": "; ".join(declared)}
    return {f"{name}_{form}": text for form, text in forms.items()}


def quantise(values: np.ndarray | float) -> np.ndarray:
    """Round to 1/1024, so that last-digit differences between host CPUs do not reach the device."""
    return (np.round(np.asarray(values, np.float64) * 1024) / 1024 + 0.0).astype(np.float32)


WORD = Struct("Word", value="int")
VEC = Struct("Vec", **floats("x", "y", "z"))
POSE = (VEC, 4)


def as_vecs(values: np.ndarray) -> np.ndarray:
    """The last axis, of three numbers, as a Vec."""
    return np.ascontiguousarray(values, np.float32).view(VEC.dtype)[..., 0]
