"""Listing each bake among the file's external data, so that a farm's packer takes it along.

Blender does not know of a path that nodes put together. So each population holds an image sequence, never loaded, whose
path is its bake's folder. Blender Asset Tracer, which packs for Flamenco, copies such a folder whole.
"""

import bpy

from ..engine.cache.folders import BAKES
from .blend_files import image_path

KEY = "throng_bake_files"


def list_bake(population: bpy.types.Object, saving_as: str = "") -> None:
    bake, image = population.throng_population.folder.rpartition("/")[0], population.get(KEY)
    if not bake.startswith(f"//{BAKES}/") or ".." in bake:  # No other folder is ever offered to a packer.
        population.pop(KEY, None)
        return
    if image is None or image.library or image.users > 1:
        image = population[KEY] = bpy.data.images.new(".Throng Bake", 1, 1)
        image.source = "SEQUENCE"
    image.filepath_raw = image_path(bake, saving_as)
