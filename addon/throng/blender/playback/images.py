"""A bake's sequence of images, which shaders read in step with the playback, and without Python."""

import bpy

from ...engine.cache.frames import FIELDS
from ..blend_files import image_path
from ..blend_paths import BlendPath
from .inputs import input_path
from .tree import FRAME_TOLERANCE

_VARIABLES = {
    "s": "Speed",
    "o": "Offset",
    "k": "Use Keyed Time",
    "t": "Time",
    "n": "Frames",
    "f": "FPS",
    "r": "Rate",
    "a": "Start",
}


def image_of(population: bpy.types.Object, fresh: bool = False) -> bpy.types.Image:
    record = population.throng_population
    if fresh or record.image is None:
        record.image = bpy.data.images.new(f"{population.name} Fields", 1, 1, float_buffer=True, is_data=True)
        record.image.source = "SEQUENCE"
    return record.image


def show_images(population: bpy.types.Object, folder: str, saving_as: str = "") -> None:
    if (image := population.throng_population.image) is None or image.library or not folder:
        return
    path = image_path(BlendPath(f"{folder}.{FIELDS}/000001.exr"), saving_as)
    if image.filepath != path:
        image.filepath = path


def follow_playback(node: bpy.types.Node, modifier: bpy.types.NodesModifier, every: int) -> None:
    """Makes an Image Texture node show the image of the frame that is playing. Each image lasts `every` frames.

    The driver does the playback tree's sums, in an expression simple enough for Blender to run with scripts disabled.
    """
    expression = f"floor(floor(max(min(t*f if k else (frame-a)*s*r+o*f, n-1), 0)+{FRAME_TOLERANCE})/{every})"
    paths = {letter: input_path(modifier, name) for letter, name in _VARIABLES.items()}
    driver = node.image_user.driver_add("frame_offset").driver
    if driver.expression == expression and paths == {own.name: own.targets[0].data_path for own in driver.variables}:
        return
    while driver.variables:
        driver.variables.remove(driver.variables[0])
    for letter, path in paths.items():
        variable = driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = letter, modifier.id_data, path
    driver.expression = expression
    # A sequence of one frame that began long ago is always at its first, plus the offset.
    node.image_user.frame_duration, node.image_user.frame_start, node.image_user.use_auto_refresh = 1, -1_000_000, True
