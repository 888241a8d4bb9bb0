"""The presets that the user saves. Each is a folder that holds a scene, a picture and a name.

The name is never part of a path, so it may be any text.
"""

import contextlib
import itertools
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ..engine.errors import ThrongError
from ..engine.whole_files import PARTIAL, put_in_place
from . import packing, ui, versions
from .blend_paths import BlendPath
from .playback.modifier import show_bake
from .preset_pictures import take_picture
from .systems import populations_of
from .takes.keeping import forget

SCENE, PICTURE, _LABEL = "scene.blend", "picture.jpg", "preset.json"
_FORMAT = 2  # Raise the format with versions.FORMAT too, so that no earlier Throng replaces one.
_MAIN = "throng_preset"  # Marks the scene that was saved, which may bring others with it.


class UserPreset(NamedTuple):
    name: str
    folder: Path


def library() -> Path:
    """Outside an extension, as on the bpy module, it is where one that is installed from disk would have it."""
    package = __name__.split(".")
    if package[0] == "bl_ext":
        return Path(bpy.utils.extension_path_user(".".join(package[:3]), path="presets"))
    return Path(bpy.utils.user_resource("EXTENSIONS"), ".user", "user_default", "throng", "presets")


def user_presets() -> list[UserPreset]:
    """Sorted by name. One that was copied in under a name already taken gets a number."""
    found: dict[str, Path] = {}
    for label in sorted(library().glob(f"*/{_LABEL}")):
        if label.parent.suffix != PARTIAL:
            wanted = _name_in(label)
            names = (f"{wanted} ({number})" if number > 1 else wanted for number in itertools.count(1))
            found[next(name for name in names if name not in found)] = label.parent
    return sorted((UserPreset(*item) for item in found.items()), key=lambda preset: preset.name.casefold())


def find(name: str) -> UserPreset | None:
    return next((preset for preset in user_presets() if preset.name == name), None)


def save(scene: bpy.types.Scene, name: str, replace: bool) -> None:
    """One that is replaced goes only once the new one is whole."""
    if not name:
        raise ThrongError("Give the preset a name.")
    if (old := find(name)) and not replace:
        raise ThrongError(f'You already have a preset called "{name}", so choose another name or tick Replace.')
    if old:
        _check_format(old)
    versions.stamp(scene)
    folder = library() / uuid.uuid4().hex[:12]
    partial = folder.with_suffix(PARTIAL)
    try:
        partial.mkdir(parents=True)
        take_picture(scene, partial / PICTURE)
        with _unbaked(scene):
            bpy.data.libraries.write(str(partial / SCENE), {scene}, path_remap="ABSOLUTE", compress=True)
        (partial / _LABEL).write_text(json.dumps({"format": _FORMAT, "name": name}), encoding="utf-8")
        put_in_place(partial, folder)
    except (OSError, RuntimeError) as error:
        raise ThrongError(f"The preset could not be saved in {library()}: {ui.cause_of(error)}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    if old:
        delete(old)


def delete(preset: UserPreset) -> None:
    """Only the files that `save` wrote."""
    _check_format(preset)
    try:
        for name in (_LABEL, SCENE, PICTURE):
            (preset.folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise ThrongError(f"The preset in {preset.folder} could not be deleted: {error.strerror}.") from error
    with contextlib.suppress(OSError):
        preset.folder.rmdir()


def append(preset: UserPreset) -> tuple[bpy.types.Scene, int]:
    """Its scene, added to this file, and how many scripts were left out."""
    _check_format(preset)
    path, before = preset.folder / SCENE, set(bpy.data.user_map())
    try:
        with bpy.data.libraries.load(str(path)) as (stored, wanted):
            wanted.scenes = stored.scenes
    except OSError as error:
        raise ThrongError(f'The preset "{preset.name}" cannot be read from {path}.') from error
    added = set(bpy.data.user_map()) - before
    scenes = [scene for scene in wanted.scenes if scene]
    sources = [own for own in added if isinstance(own, bpy.types.Library) and _same(own.filepath, path)]
    if not scenes:
        bpy.data.batch_remove(added)
        raise ThrongError(f'The preset "{preset.name}" has no scene in {path}.')
    if versions.first_newer(scenes):
        bpy.data.batch_remove(added)
        raise _newer(preset)
    scene = next((scene for scene in scenes if scene.get(_MAIN)), scenes[0])
    scripts = _remove_scripts(added)
    bpy.data.batch_remove(sources)
    scene.pop(_MAIN, None)
    scene.name = preset.name
    for population in populations_of(scene):
        population.throng_population.parts.clear()
        forget(population)
    scene.view_layers[0].update()  # Blender does not store where objects are in the world.
    return scene, scripts


def _same(stored: str, path: Path) -> bool:
    return os.path.normpath(BlendPath(stored).on_disk()) == os.path.normpath(path)


def _read_label(label: Path) -> dict[str, Any]:
    """One whose label is damaged is still listed, so that it can be opened or deleted."""
    with contextlib.suppress(OSError, ValueError, RecursionError):
        if isinstance(values := json.loads(label.read_bytes()), dict):
            return values
    return {}


def _name_in(label: Path) -> str:
    if isinstance(name := _read_label(label).get("name"), str) and name:
        return name.encode(errors="replace").decode().replace("\0", " ")
    return label.parent.name


def _check_format(preset: UserPreset) -> None:
    if isinstance(own := _read_label(preset.folder / _LABEL).get("format"), int | float) and own > _FORMAT:
        raise _newer(preset)


def _newer(preset: UserPreset) -> ThrongError:
    return ThrongError(f'The preset "{preset.name}" was saved by a newer Throng, so update Throng to use it.')


@contextlib.contextmanager
def _unbaked(scene: bpy.types.Scene) -> Iterator[None]:
    folders = {obj: obj.throng_population.folder for obj in populations_of(scene) if not obj.library}
    held = (image for obj in folders for image in (obj.throng_population.image, obj.get(packing.KEY)))
    images = {image: image.filepath_raw for image in held if image}
    try:
        scene[_MAIN] = True
        for obj in folders:
            obj.throng_population.folder = ""
            show_bake(obj)
        for image in images:
            image.filepath_raw = ""
        for layer in scene.view_layers:  # Blender crashes on writing one that is out of date.
            layer.update()
        yield
    finally:
        del scene[_MAIN]
        for image, path in images.items():
            image.filepath_raw = path
        for obj, folder in folders.items():
            obj.throng_population.folder = folder
            show_bake(obj)


def _remove_scripts(added: set[bpy.types.ID]) -> int:
    """A preset may come from anyone, and Blender would run its drivers with the trust that it gives the open file."""
    count = 0
    for owner in added | {own.node_tree for own in added if hasattr(own, "node_tree")}:
        if getattr(owner, "animation_data", None) is None:
            continue
        drivers = owner.animation_data.drivers
        for curve in [own for own in drivers if own.driver.type == "SCRIPTED" and not own.driver.is_simple_expression]:
            drivers.remove(curve)
            count += 1
    texts = [own for own in added if isinstance(own, bpy.types.Text)]
    bpy.data.batch_remove(texts)
    return count + len(texts)
