"""Listing each bake among the file's external data, so that a farm's packer takes it along.

Blender does not know of a path that nodes put together. So each population holds an image sequence, never loaded, whose
path is its bake's folder. Blender Asset Tracer, which packs for Flamenco, copies such a folder whole.
"""

import bpy

from ..engine.cache.folders import BAKES
from .blend_files import image_path
from .blend_paths import BlendPath

KEY = "throng_bake_files"


def list_bake(population: bpy.types.Object, saving_as: str = "") -> None:
    frames = BlendPath(population.throng_population.folder)
    image = population.get(KEY)
    is_beside_the_file = frames.is_relative and len(frames.parts) == 3 and frames.parts[0] == BAKES
    if not is_beside_the_file or not frames.parts[1].strip("."):  # No other folder is ever offered to a packer.
        population.pop(KEY, None)
        return
    if image is None or image.library or image.users > 1:
        image = population[KEY] = bpy.data.images.new(".Throng Bake", 1, 1)
        image.source = "SEQUENCE"
    image.filepath_raw = image_path(BlendPath.relative(*frames.parts[:2]), saving_as)
