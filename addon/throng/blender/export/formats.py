"""The formats, and Blender's own exporters for them."""

import gc
import io
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ...engine.errors import ThrongError
from ...engine.whole_files import replacing
from ..delivery import BY_TICKING, check_deliverable
from ..outputs import check_output
from . import puppets, realised, sizes
from .apart import export_apart, is_disk_full
from .playing import Played
from .scratch import scratch_scene
from .trajectories import write_trajectories

MAX_FRAMES = 100_000


class Format(NamedTuple):
    label: str
    description: str
    suffixes: tuple[str, ...]  # The first is the usual one.
    exporter: str = ""  # The operator of Blender's that writes it.
    add_on: str = ""  # The one that brings that operator.


FORMATS = {
    "GLTF": Format("glTF", "A keyframed object for each agent", (".glb",), "export_scene.gltf", "glTF 2.0 format"),
    "FBX": Format("FBX", "A keyframed object for each agent", (".fbx",), "export_scene.fbx", "FBX format"),
    "USD": Format("USD", "The geometry of every frame", (".usdc", ".usd", ".usda"), "wm.usd_export"),
    "ALEMBIC": Format("Alembic", "The geometry of every frame", (".abc",), "wm.alembic_export"),
    "CSV": Format("CSV", "A row for each agent on each frame", (".csv",)),
}


def format_of(path: Path) -> str:
    for name, own in FORMATS.items():
        if path.suffix.lower() in own.suffixes:
            return name
    known = ", ".join(suffix for own in FORMATS.values() for suffix in own.suffixes)
    raise ThrongError(f"The name {path.name} must end in one of {known}.")


def why_lacking(name: str) -> str:
    """Empty if this Blender can write the format."""
    own = FORMATS[name]
    group, _, operator = own.exporter.partition(".")
    if not own.exporter or operator in dir(getattr(bpy.ops, group)):
        return ""
    if own.add_on:
        return f'This Blender can\'t write {own.label}, so enable the add-on "{own.add_on}" in Preferences.'
    return f"This Blender was built without {own.label}, so use the one from blender.org, or another format."


def export(
    scene: bpy.types.Scene,
    populations: Sequence[bpy.types.Object],
    path: Path,
    name: str,
    attributes: bool = False,
    allow_stale: bool = False,
) -> None:
    """Over the scene's frame range, in metres. `attributes` gives a CSV file all that the frames hold."""
    if reason := why_lacking(name):
        raise ThrongError(reason)
    check_output(path, *FORMATS[name].suffixes)
    frames = range(scene.frame_start, scene.frame_end + 1)
    if len(frames) > MAX_FRAMES:
        raise ThrongError(f"That is over {MAX_FRAMES:,} frames to export, so shorten the frame range.")
    check_deliverable(scene, populations, frames, allow_stale, BY_TICKING)
    played = [Played(scene, population) for population in populations]
    if not any(own.counts.any() for own in played):
        raise ThrongError(f"There are no agents on frames {scene.frame_start} to {scene.frame_end}.")
    with replacing(path) as partial:
        if name == "CSV":
            sizes.check_rows(played, path)
            write_trajectories(played, partial, attributes)
        elif name in ("GLTF", "FBX"):
            sizes.check_objects(played, name)
            _write(scene, name, partial, lambda scratch: puppets.build(scratch, played, name))
        else:
            sizes.check_vertices(played, name, path)
            sizes.check_objects(played, name, keyed_only=True)
            _write(scene, name, partial, lambda scratch: realised.build(scratch, played, name))


def _write(scene: bpy.types.Scene, name: str, path: Path, build: Callable[[bpy.types.Scene], None]) -> None:
    own = FORMATS[name]
    group, operator = own.exporter.split(".")
    options = {"filepath": str(path.absolute()), **_options(name, scene)}
    with scratch_scene(scene) as scratch:
        build(scratch)
        try:
            if own.add_on:
                with redirect_stdout(io.StringIO()):  # They print a line or more for each object.
                    getattr(getattr(bpy.ops, group), operator)(**options)
            else:
                export_apart(scratch, operator, options)
        except RuntimeError as error:
            _close_abandoned_files()
            cause = str(error).partition("\nLocation:")[0].strip().splitlines()[-1].removeprefix("Error: ").rstrip(".")
            if is_disk_full(path.parent):
                cause = "its disk is full"
            raise ThrongError(f"Blender could not write the {own.label} file: {cause}.") from error
        if not path.is_file():
            raise ThrongError(f"Blender could not write the {own.label} file.")


def _close_abandoned_files() -> None:
    """Close the file that a failed exporter left open, since Windows can't delete it until then.

    Blender keeps the exporter's last traceback, and with it every variable of the exporter's.
    """
    traceback.clear_frames(getattr(sys, "last_traceback", None))
    gc.collect()


def _options(name: str, scene: bpy.types.Scene) -> dict[str, Any]:
    if name == "GLTF":
        return {
            "export_format": "GLB",
            "use_active_scene": True,
            "export_current_frame": True,
            "export_force_sampling": False,  # Sampling would blend between hidden and shown.
            "export_animation_mode": "ACTIVE_ACTIONS",
            "export_nla_strips_merged_animation_name": "Throng",
            "export_extras": True,
        }
    if name == "FBX":
        return {
            "bake_anim_use_all_actions": False,
            "bake_anim_use_nla_strips": False,
            "bake_anim_simplify_factor": 1e-4,  # It drops only keys that repeat. The default is out by 1 m in 1 km.
            "use_mesh_modifiers": False,
            "use_custom_props": True,
            "path_mode": "COPY",
            "embed_textures": True,
        }
    # Evaluated as for a render, which has none of the viewport's simplifications.
    if name == "USD":
        return {"evaluation_mode": "RENDER", "export_animation": True}
    frames = {"start": scene.frame_start, "end": scene.frame_end, "init_scene_frame_range": False}
    return {"evaluation_mode": "RENDER", "as_background_job": False, "orcos": False, **frames}
