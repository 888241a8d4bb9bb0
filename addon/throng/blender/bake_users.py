"""Finding out what plays a bake: the open file, the files and backups beside it, and those that borrow it."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import bpy

from ..engine.errors import ThrongError
from . import versions
from .blend_files import peek
from .blend_paths import BlendPath
from .packing import KEY
from .playback.inputs import input_property_of
from .takes.keeping import records_of

_BLEND_FILE = re.compile(r"(?!\._).*\.blend\d*", re.IGNORECASE | re.DOTALL)  # Names with ._ are macOS's notes.


def recorded_bakes(data: bpy.types.BlendData) -> set[str]:
    """Return the names of the bakes that populations play, or keep as takes. It is quick enough for a panel."""
    paths = (BlendPath(record.folder) for obj in data.objects if obj.type == "MESH" for record in records_of(obj))
    return {name for path in paths for name in path.parts[-2:-1]}


def paths_in(data: bpy.types.BlendData) -> set[BlendPath]:
    """Return every text that may lead into a bake: in a population's records, or in the user's own nodes and images."""
    return {BlendPath(text) for text in _texts_in(data) if text}


def folder_names(paths: Iterable[BlendPath]) -> set[str]:
    """Return every name along these paths. A bake's name is unique, so a path that has it counts as playing it."""
    return {name for path in paths for name in path.parts}


def _texts_in(data: bpy.types.BlendData) -> Iterator[str]:
    for obj in data.objects:
        yield from (record.folder for record in records_of(obj))
        for modifier in obj.modifiers:
            if modifier.type == "NODES" and modifier.node_group:
                yield from _text_inputs(modifier)
    for tree in data.node_groups:
        for node in tree.nodes:
            yield from (socket.default_value for socket in node.inputs if socket.type == "STRING")
            yield getattr(node, "string", "")
    made_by_throng = {image for obj in data.objects for image in (obj.throng_population.image, obj.get(KEY))}
    yield from (image.filepath_raw for image in data.images if image.users and image not in made_by_throng)


def _text_inputs(modifier: bpy.types.NodesModifier) -> Iterator[str]:
    for item in modifier.node_group.interface.items_tree:
        if item.item_type == "SOCKET" and item.in_out == "INPUT" and item.socket_type == "NodeSocketString":
            with contextlib.suppress(AttributeError, ValueError):  # The modifier has no value for it yet.
                owner, path = input_property_of(modifier, item.identifier)
                yield owner.path_resolve(path)


def blend_files_in(folder: Path) -> list[Path]:
    """List the .blend files and their backups."""
    return sorted(path for path in folder.iterdir() if _BLEND_FILE.fullmatch(path.name) and not path.is_dir())


def paths_in_saved(file: Path) -> set[BlendPath]:
    """Return the `paths_in` a saved file, or raise ThrongError if they can't be known for sure."""
    with contextlib.suppress(OSError), peek(file) as data:
        from_newer_blender = any(library.version[:2] > bpy.app.version[:2] for library in data.libraries)
        from_newer_throng = any(map(versions.is_newer, (*data.scenes, *data.objects)))
        if not from_newer_blender and not from_newer_throng:
            return paths_in(data)
    cause = "can't be read or is from a newer Blender or Throng"
    raise ThrongError(f"{file.name} may play one of these bakes, and {cause}, so none was cleared.")
