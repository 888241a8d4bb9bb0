"""A frame: binary little-endian PLY, one vertex an agent."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..compute.layout import Struct, as_vecs, floats
from ..errors import ThrongError
from ..whole_files import replacing_own
from .checksums import damaged, read_checked
from .rows import PLY_TYPES

_TYPE_NAMES = {code: name for name, code in PLY_TYPES.items()}

MAX_AGENT = 1 << 24  # Blender reads every property as a float, which is exact only this far.
MAX_FRAMES = 999_999
HEADER_BYTES = 550  # About.
_END_OF_HEADER = b"end_header\n"
_LONG_AGO = 1_000_000_000  # A time that every file system and archive can hold.

# Props are fixed instances that come and go on a cycle, such as signal lamps. `kind` is the prop model's number.
PROPS = "props.ply"
PROP_AXES = [axis + part for axis in "xyz" for part in "xyz"]
PROP = Struct(
    "Prop", x="float", y="float", z="float", yaw="float", kind="int", period="float", start="float", lasts="float"
)
# In place of `yaw`, one may have all three of its axes.
SCALED_PROP = Struct(
    "Prop", **{name: kind for name, kind in PROP.fields.items() if name != "yaw"}, **floats(*PROP_AXES)
)
# A folder of images, and the JSON file that says where they lie and how many frames each lasts.
FIELDS, FIELDS_KEY = "fields", "fields.json"


def frame_path(folder: Path, number: int) -> Path:
    return folder / f"{number:06d}.ply"


def extra_path(folder: Path, name: str) -> Path:
    """A file that goes with a folder of frames. It lies beside the folder, which holds frames alone."""
    return folder.with_name(f"{folder.name}.{name}")


def write_frame(folder: Path, number: int, rows: np.ndarray) -> int:
    """Returns its size in bytes."""
    if len(rows) == 0:  # Blender refuses a PLY with no vertices.
        rows = np.zeros(1, rows.dtype)
        rows["agent"] = -1
    if rows["agent"].max() > MAX_AGENT:
        raise ThrongError(f"Frame {number} needs more than {MAX_AGENT:,} agent ids, so bake a shorter time.")
    return write_ply(frame_path(folder, number), rows)


def write_props(folder: Path, props: Sequence[tuple[float, ...]] = ()) -> None:
    """Rows of PROP. A PLY needs a vertex, so with none it has one that is never shown."""
    write_ply(extra_path(folder, PROPS), np.array(props or [(0, 0, 0, 0, 0, 1, 0, 0)], PROP.dtype))


def reserve_props(folder: Path) -> None:
    """None yet, for a running bake to play. It is dated long ago, so that Blender reads whatever replaces it."""
    write_props(folder)
    os.utime(extra_path(folder, PROPS), (_LONG_AGO, _LONG_AGO))


def write_triangles(path: Path, corners: np.ndarray) -> None:
    """From (count, 3, 3) corners."""
    faces = np.zeros(len(corners), [("sides", "u1"), ("vertices", "<i4", 3)])
    faces["sides"], faces["vertices"] = 3, np.arange(3 * len(corners)).reshape(-1, 3)
    write_ply(path, as_vecs(corners.reshape(-1, 3)), faces)


def write_ply(path: Path, rows: np.ndarray, faces: np.ndarray | None = None) -> int:
    """Write the file whole or not at all, and return its size in bytes."""
    properties = "".join(f"property {_TYPE_NAMES[str(kind)]} {name}\n" for name, kind, *_ in rows.dtype.descr)
    if faces is not None:
        properties += f"element face {len(faces)}\nproperty list uchar int vertex_indices\n"
    header = (_start_of_header(len(rows)) + properties).encode() + _END_OF_HEADER
    with replacing_own(path) as partial, partial.open("wb") as file:
        file.write(header)
        file.write(rows.data)
        file.write(b"" if faces is None else faces.data)
    return len(header) + rows.nbytes


def read_frame(folder: Path, number: int) -> np.ndarray:
    """Return the frame's agents as a record array, without the placeholder. A damaged frame raises ThrongError."""
    path = frame_path(folder, number)
    rows = _read_ply(folder.parent, f"{folder.name}/{path.name}")
    if "agent" not in (rows.dtype.names or ()):
        raise damaged(path)
    return rows[rows["agent"] >= 0]


def read_props(folder: Path) -> np.ndarray:
    return _read_ply(folder.parent, extra_path(folder, PROPS).name)


def _read_ply(bake: Path, name: str) -> np.ndarray:
    """Return the vertices. The header is checked too, since that is all that can be done with no checksum."""
    contents = read_checked(bake, name)
    try:
        header_size = contents.index(_END_OF_HEADER) + len(_END_OF_HEADER)
        lines = [line.split() for line in contents[:header_size].decode().splitlines()]
        columns = [(line[2], PLY_TYPES[line[1]]) for line in lines if line[0] == "property"]
        rows = np.frombuffer(contents, columns, offset=header_size)
    except (ValueError, LookupError) as error:
        raise damaged(bake / name) from error
    if not contents.startswith(_start_of_header(len(rows)).encode()):
        raise damaged(bake / name)
    return rows


def _start_of_header(vertices: int) -> str:
    return f"ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\n"
