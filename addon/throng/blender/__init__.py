"""The only code that imports bpy.

Each module below may have CLASSES to register, HANDLERS by event, and its own `register` and `unregister`.
"""

import atexit
from types import ModuleType

import bpy

from . import (
    appending,
    auto_bake,
    bake_operators,
    bake_panel,
    baking,
    colonies,
    crowds,
    damage,
    devices,
    doctor,
    first_names,
    look,
    old_bakes,
    panels,
    particles,
    persistent_data,
    placing,
    populations,
    preset_library,
    presets,
    problems,
    properties,
    render_warning,
    results,
    review_timer,
    storage,
    toolbar,
    traffic,
    versions,
    watch,
)
from .agents import highlight
from .agents import operators as agent_operators
from .agents import panels as agent_panels
from .agents import properties as agent_properties
from .agents import tool as agent_tool
from .cli import command
from .colonies import operators as colony_operators
from .colonies import properties as colony_properties
from .comparing import operators as compare_operators
from .comparing import panels as compare_panels
from .comparing import properties as compare_properties
from .comparing import running as compare_running
from .directing import panel as directing_panel
from .directing import properties as directing_properties
from .directing import tool as hero_tool
from .export import operators as export_operators
from .freshness import migration
from .junctions import operators as junction_operators
from .junctions import panels as junction_panels
from .junctions import properties as junction_properties
from .junctions import tool as junction_tool
from .maps import operators as map_operators
from .overlays import drawing, progress
from .particles import operators as particle_operators
from .particles import panels as particle_panels
from .particles import properties as particle_properties
from .passages import handles as passage_handles
from .passages import operators as passage_operators
from .passages import panels as passage_panels
from .passages import properties as passage_properties
from .passages import tool as passage_tool
from .playback import operators as playback_operators
from .playback import panels as playback_panels
from .roads import operators as road_operators
from .roads import panels as road_panels
from .roads import properties as road_properties
from .roads import section_picture
from .roads import tool as road_tool
from .takes import operators as take_operators
from .takes import panels as take_panels
from .takes import properties as take_properties
from .traffic import heat_map
from .viewport import sketch
from .zones import handles as zone_handles
from .zones import operators as zone_operators
from .zones import panels as zone_panels
from .zones import properties as zone_properties
from .zones import tool as zone_tool

_MODULES = (
    properties,
    first_names,
    zone_properties,
    road_properties,
    junction_properties,
    particle_properties,
    colony_properties,
    passage_properties,
    compare_properties,
    directing_properties,
    agent_properties,
    take_properties,
    traffic,
    crowds,
    particles,
    colonies,
    baking,
    devices,
    doctor,
    versions,
    migration,
    appending,
    storage,
    damage,
    watch,
    review_timer,
    populations,
    presets,
    preset_library,
    road_operators,
    junction_operators,
    zone_operators,
    particle_operators,
    colony_operators,
    passage_operators,
    map_operators,
    bake_operators,
    old_bakes,
    playback_operators,
    agent_operators,
    take_operators,
    auto_bake,
    sketch,
    road_tool,
    junction_tool,
    zone_tool,
    zone_handles,
    passage_tool,
    passage_handles,
    placing,
    hero_tool,
    agent_tool,
    highlight,
    section_picture,
    progress,
    # Panels are shown in this order.
    toolbar,
    bake_panel,
    problems,
    take_panels,
    agent_panels,
    road_panels,
    junction_panels,
    zone_panels,
    passage_panels,
    panels,
    particle_panels,
    directing_panel,
    look,
    drawing,
    playback_panels,
    persistent_data,
    heat_map,
    results,
    compare_running,
    compare_operators,
    compare_panels,
    export_operators,
    render_warning,
    command,
)


_registered: list[ModuleType] = []


def register() -> None:
    if not bpy.app.binary_path:  # The bpy module crashes at exit if anything is still registered.
        atexit.register(unregister)
    for module in _MODULES:
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        for event, handler in getattr(module, "HANDLERS", {}).items():
            getattr(bpy.app.handlers, event).append(handler)
        if hasattr(module, "register"):
            module.register()
        _registered.append(module)


def unregister() -> None:
    atexit.unregister(unregister)
    while _registered:
        module = _registered.pop()
        if hasattr(module, "unregister"):
            module.unregister()
        for event, handler in getattr(module, "HANDLERS", {}).items():
            getattr(bpy.app.handlers, event).remove(handler)
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
