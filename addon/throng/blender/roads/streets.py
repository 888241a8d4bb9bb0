"""A scene's streets as the engine's data, and back."""

from collections.abc import Container

import bpy

from ...engine.streets import Restriction, Streets
from ..junctions.markers import new_marker, read_markers
from ..junctions.properties import add_rule, read_rule
from .buildings import new_buildings, read_buildings
from .curves import new_road, read_scene_roads


def read_streets(scene: bpy.types.Scene) -> Streets:
    for view_layer in scene.view_layers:
        view_layer.update()
    settings = scene.throng_junctions
    return Streets(
        read_scene_roads(scene),
        scene.throng.drive_side,
        read_markers(scene),
        tuple(Restriction(tuple(own.headings.split()), own.only) for own in settings.restrictions),
        tuple(rule for own in settings.rules if (rule := read_rule(own))),
        read_buildings(scene),
    )


def add_streets(
    scene: bpy.types.Scene, name: str, streets: Streets, smooth: Container[str] = ()
) -> bpy.types.Collection:
    collection = bpy.data.collections.new(name)
    roads, markers = bpy.data.collections.new(f"{name} Roads"), bpy.data.collections.new(f"{name} Markers")
    for road in streets.roads:
        new_road(roads, road, road.id in smooth)
    for marker in streets.markers:
        new_marker(markers, marker)
    if streets.buildings:
        new_buildings(collection, streets.buildings)
    for child in (roads, markers):
        collection.children.link(child)
    scene.collection.children.link(collection)

    scene.throng.drive_side = streets.drive_side
    for rule in streets.rules:
        add_rule(scene, rule)
    names = {road.id: road.name for road in streets.roads}
    for restriction in streets.restrictions:
        own = scene.throng_junctions.restrictions.add()
        own.headings, own.only = " ".join(restriction.headings), restriction.only
        ends = (names[restriction.headings[end][1:]] for end in (0, -1))
        own.name = f"{'Only' if restriction.only else 'No'}: {' → '.join(ends)}"
    return collection
