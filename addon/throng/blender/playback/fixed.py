"""Fixes in the playback. They are listed in the population's own mesh, so they play with no add-on.

That mesh has a vertex at (agent, 0, 0) for each agent that is left out, and at (agent, 1, 0) for each that is changed.
"""

from collections.abc import Sequence

import bpy
import numpy as np

from ..nodes import Nodes, geometry_group

FIXES_NODE = "Fixes"
_CHANGED = ("kind", "r", "g", "b")  # Each is below zero in the list where the agent keeps its own.
_LISTED = "fixed_{}"


def applied(population: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    """The fixes whose agents are in the bake that it plays."""
    return [fix for fix in population.throng_agents.fixes if fix.applies]


def ids_of(fix: bpy.types.PropertyGroup) -> list[int]:
    """In a loop, a trip that outlasts a lap has several."""
    return [fix.agent, *map(int, fix.other_ids.split())]


def hidden_agents(population: bpy.types.Object) -> list[int]:
    return [agent for fix in applied(population) if fix.hide for agent in ids_of(fix)]


def fixed_rows(population: bpy.types.Object, rows: np.ndarray) -> np.ndarray:
    """A frame without its hidden agents, and in the colours that they are shown in."""
    if not (fixes := applied(population)):
        return rows
    rows = rows[~np.isin(rows["agent"], hidden_agents(population))]
    for fix in (fix for fix in fixes if fix.use_colour):
        for name, value in zip("rgb", fix.colour, strict=True):
            if name in (rows.dtype.names or ()):
                rows[name][np.isin(rows["agent"], ids_of(fix))] = value
    return rows


def shown_kinds(population: bpy.types.Object, rows: np.ndarray) -> np.ndarray:
    """The number of each row's model."""
    kinds = rows["kind"].astype(int) if "kind" in (rows.dtype.names or ()) else np.zeros(len(rows), int)
    for fix in (fix for fix in applied(population) if fix.kind >= 0):
        kinds[np.isin(rows["agent"], ids_of(fix))] = fix.kind
    return kinds


def list_agents(population: bpy.types.Object, keyed: Sequence[int]) -> None:
    """A preview is of another bake, so it has no fixes."""
    fixes = [] if population.throng_agents.previewing else applied(population)
    absent = {*keyed, *(agent for fix in fixes if fix.hide for agent in ids_of(fix))}
    table: list[tuple[float, ...]] = [(agent, 0, 0, -1, -1, -1, -1) for agent in sorted(absent)]
    for fix in (fix for fix in fixes if fix.kind >= 0 or fix.use_colour):
        table += [(agent, 1, 0, fix.kind, *(fix.colour if fix.use_colour else (-1, -1, -1))) for agent in ids_of(fix)]
    wanted = np.array(table, np.float32).reshape(-1, 3 + len(_CHANGED))
    if population.library or np.array_equal(_listed(population.data), wanted):
        return
    if population.data.users > 1:
        population.data = population.data.copy()
    mesh = population.data
    mesh.clear_geometry()
    mesh.vertices.add(len(wanted))
    mesh.vertices.foreach_set("co", wanted[:, :3].ravel())
    for name, values in zip(_CHANGED, wanted[:, 3:].T, strict=True) if wanted[:, 1].any() else ():
        mesh.attributes.new(_LISTED.format(name), "FLOAT", "POINT").data.foreach_set("value", values.copy())
    mesh.update()


def _listed(mesh: bpy.types.Mesh) -> np.ndarray:
    places, values = np.empty(3 * len(mesh.vertices), np.float32), np.full((4, len(mesh.vertices)), -1, np.float32)
    mesh.vertices.foreach_get("co", places)
    for name, column in zip(_CHANGED, values, strict=True):
        if attribute := mesh.attributes.get(_LISTED.format(name)):
            attribute.data.foreach_get("value", column)
    return np.column_stack([places.reshape(-1, 3), values.T])


def wire_fixes(tree: bpy.types.NodeTree) -> bool:
    """Put the Fixes node after the one that leaves agents out. False if the user has taken that away."""
    if FIXES_NODE in tree.nodes:
        return True
    for link in tree.links if tree.is_editable else ():
        if link.from_node.type == "IMPORT_PLY" and (before := link.to_node).type == "DELETE_GEOMETRY":
            nodes, (x, y) = Nodes(tree), before.location
            targets = [own.to_socket for own in before.outputs[0].links]
            listed = nodes.add("NodeGroupInput", location=(x - 110, y + 440)).outputs["Keyed Agents"]
            inputs = {"Agents": before.outputs[0], "List": listed}
            node = nodes.add(
                "GeometryNodeGroup", inputs, name=FIXES_NODE, node_tree=_tree(), location=(x + 110, y + 440)
            )
            for target in targets:
                tree.links.new(node.outputs[0], target)
            return True
    return False


def _tree() -> bpy.types.NodeTree:
    nodes = geometry_group("Throng Fixes")
    for name in ("Agents", "List"):
        nodes.tree.interface.new_socket(name, socket_type="NodeSocketGeometry")
    given = nodes.add("NodeGroupInput").outputs
    place = nodes.vector(nodes.attribute("agent"), 1, 0)
    gap = nodes.add("GeometryNodeProximity", {0: given["List"], 2: place}, target_element="POINTS").outputs["Distance"]
    found = nodes.add("GeometryNodeCaptureAttribute", {0: given["Agents"]})
    found.capture_items.new("BOOLEAN", "Listed")
    nodes.feed(found, {"Listed": nodes.math("LESS_THAN", gap, 0.5)})
    agents, index = found.outputs[0], nodes.out("GeometryNodeSampleNearest", {0: given["List"], 1: place})
    for name in _CHANGED:
        inputs = {"Geometry": given["List"], "Value": nodes.attribute(_LISTED.format(name)), "Index": index}
        value = nodes.out("GeometryNodeSampleIndex", inputs, data_type="FLOAT")
        value = nodes.either(nodes.math("LESS_THAN", value, 0), value, nodes.attribute(name), "FLOAT")
        inputs = {"Geometry": agents, "Selection": found.outputs["Listed"], "Name": name, "Value": value}
        agents = nodes.out("GeometryNodeStoreNamedAttribute", inputs)
    top = nodes.add("GeometryNodeBoundBox", {0: given["List"]}).outputs["Max"]
    any_changed = nodes.add("ShaderNodeSeparateXYZ", {0: top}).outputs["Y"]
    nodes.add("NodeGroupOutput", {0: nodes.either(any_changed, given["Agents"], agents)})
    nodes.arrange()
    return nodes.tree
