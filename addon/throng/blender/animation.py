"""Finding the F-curves that animate something."""

import bpy

FRAMES = (-1_048_574, 1_048_574)  # Blender's own limits.
_KINDS = ("objects", "meshes", "curves", "lattices", "armatures", "shape_keys", "cameras", "node_groups", "scenes")
_KINDS_WITH_NODES = ("materials", "worlds", "lights")


def frame_rate(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def time_stretch(scene: bpy.types.Scene) -> float:
    """Return how many of the scene's frames one frame of its animation lasts."""
    return scene.render.frame_map_new / scene.render.frame_map_old


def curves_of(owner: bpy.types.ID) -> list[bpy.types.FCurve]:
    """From its action, its NLA strips and its drivers."""
    if (animation := owner.animation_data) is None:
        return []
    curves = list(animation.drivers)
    for user in (animation, *(strip for track in animation.nla_tracks for strip in track.strips)):
        if user.action and user.action_slot:
            bags = (strip.channelbag(user.action_slot) for layer in user.action.layers for strip in layer.strips)
            curves += [curve for bag in bags if bag for curve in bag.fcurves]
    return curves


def animated_data() -> list[bpy.types.ID]:
    """List whatever in the file has keyframes, strips or drivers."""
    every = [data for kind in (*_KINDS, *_KINDS_WITH_NODES) for data in getattr(bpy.data, kind)]
    every += [data.node_tree for kind in _KINDS_WITH_NODES for data in getattr(bpy.data, kind) if data.node_tree]
    return [data for data in every if data.animation_data]
