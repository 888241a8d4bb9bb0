"""The playback node tree. It needs neither the add-on nor Python, so any Blender can render a bake."""

import bpy

from ...engine.cache.frames import MAX_AGENT, PROP_AXES, PROPS
from ..nodes import Nodes, Socket, geometry_group
from ..systems import Playing, System
from . import distant
from .fixed import wire_fixes
from .models import SHARED_INPUTS, between_frames, models_tree

MODELS_NODE = "Models"
# Added before rounding down, so that a time meant to be a stored frame never lands a hair before it.
FRAME_TOLERANCE = 1e-3

# Name: socket type, default and tooltip.
_TIME_INPUTS = {
    "Speed": ("Float", 1.0, "Simulated seconds for each second of the scene. Below 1 is slow motion"),
    "Offset": ("Float", 0.0, "The simulated time at the scene's start frame, in seconds"),
    "Use Keyed Time": ("Bool", False, "Show the time given below, instead of following the scene's time"),
    "Time": ("Float", 0.0, "The simulated time to show, in seconds. Keyframe it to ramp the speed, freeze or rewind"),
}
_BAKE_INPUTS = {
    "Folder": ("String", "", "Where the frames are"),
    "Frames": ("Int", 0, "How many frames are stored"),
    "FPS": ("Float", 24.0, "Stored frames for each simulated second"),
    "Rate": ("Float", 1.0, "Stored frames for each frame of the scene"),
    "Start": ("Int", 1, "The scene frame at which the bake starts"),
}
TIME_INPUTS = list(_TIME_INPUTS)


def playback_tree(system: System) -> bpy.types.NodeTree:
    nodes = geometry_group("Throng Playback")
    tree = nodes.tree
    tree.is_modifier = True
    tree.interface.new_socket("Keyed Agents", socket_type="NodeSocketGeometry")
    for panel, inputs in ((None, _TIME_INPUTS), (tree.interface.new_panel("Bake", default_closed=True), _BAKE_INPUTS)):
        for name, (kind, default, tooltip) in inputs.items():
            socket = tree.interface.new_socket(name, description=tooltip, socket_type=f"NodeSocket{kind}", parent=panel)
            socket.default_value, socket.force_non_field = default, True
    given = nodes.add("NodeGroupInput").outputs

    number, seconds_past, pace = _stored_frame(nodes, given)
    agents = _agents(nodes, given, number)
    velocity = nodes.vector(*map(nodes.attribute, ("vx", "vy", "vz")))
    offset = nodes.out("ShaderNodeVectorMath", {0: velocity, "Scale": seconds_past}, operation="SCALE")
    dip = nodes.vector(0, 0, between_frames(nodes, "dip", seconds_past))
    offset = nodes.out("ShaderNodeVectorMath", {0: offset, 1: dip}, operation="SUBTRACT")
    agents = nodes.out("GeometryNodeSetPosition", {"Geometry": agents, "Offset": offset})
    # Without ids, motion blur would smear each agent toward whichever has its index in the next frame.
    # One that snaps gets a new id, so that it is not smeared toward its own new place.
    snaps = nodes.math("MULTIPLY", nodes.math("MODULO", nodes.attribute("snaps"), 64), MAX_AGENT)
    own_id = nodes.out("FunctionNodeIntegerMath", {0: nodes.attribute("agent"), 1: snaps}, operation="ADD")
    agents = nodes.out("GeometryNodeSetID", {"Geometry": agents, "ID": own_id})
    joined = nodes.add("GeometryNodeJoinGeometry")
    if system.dress:
        velocity = nodes.out("ShaderNodeVectorMath", {0: velocity, "Scale": pace}, operation="SCALE")
        agents, own = system.dress(nodes, Playing(agents, velocity, seconds_past, given["Folder"], number))
        nodes.feed(joined, {0: own})

    lean, pitch, yaw = (between_frames(nodes, name, seconds_past) for name in ("lean", "pitch", "yaw"))
    rotation = nodes.vector(nodes.math("MULTIPLY", lean, -1), nodes.math("MULTIPLY", pitch, -1), yaw)
    size = nodes.attribute("size")
    scale = nodes.out("GeometryNodeSwitch", {0: size, "False": 1.0, "True": size}, input_type="FLOAT")
    models = nodes.add("GeometryNodeGroup", name=MODELS_NODE, node_tree=models_tree())
    nodes.feed(models, {"Agents": agents, "Rotation": rotation, "Scale": scale, "Seconds": seconds_past})
    seconds = nodes.math("ADD", nodes.math("DIVIDE", nodes.math("SUBTRACT", number, 1), given["FPS"]), seconds_past)
    nodes.feed(joined, {0: _props(nodes, given, seconds, models.outputs["Props"])})
    nodes.feed(joined, {0: models.outputs["Parts"]})
    nodes.feed(joined, {0: _instances(nodes, agents, models.outputs["Geometry"], rotation, scale)})
    instances = joined.outputs[0]
    baked = nodes.math("GREATER_THAN", given["Frames"], 0)
    nodes.add(
        "NodeGroupOutput", {0: nodes.out("GeometryNodeSwitch", {0: baked, "True": instances}, input_type="GEOMETRY")}
    )
    wire_models(tree)
    wire_fixes(tree)
    nodes.arrange()
    return tree


def swap_group(node: bpy.types.Node, group: bpy.types.NodeTree) -> None:
    """Keep the node's links by name. Blender keeps them by the order in which the sockets were made."""
    tree = node.id_data
    feeds = [(link.from_socket, socket.name) for socket in node.inputs for link in socket.links]
    fed = [(socket.name, link.to_socket) for socket in node.outputs for link in socket.links]
    for link in [link for link in tree.links if node in (link.from_node, link.to_node)]:
        tree.links.remove(link)
    node.node_tree = group
    for source, name in (feed for feed in feeds if feed[1] in node.inputs):
        tree.links.new(source, node.inputs[name])
    for name, target in (link for link in fed if link[0] in node.outputs):
        tree.links.new(node.outputs[name], target)


def wire_models(tree: bpy.types.NodeTree) -> None:
    """Link whichever of the Models node's sockets are loose. The rest of the tree stays as the user left it."""
    distant.add_inputs(tree)
    models, nodes = tree.nodes[MODELS_NODE], Nodes(tree)
    if loose := [name for name in SHARED_INPUTS if not models.inputs[name].links and name in tree.interface.items_tree]:
        given = nodes.add("NodeGroupInput", location=(models.location.x - 220, models.location.y + 440)).outputs
        nodes.feed(models, {name: given[name] for name in loose})
    if not models.outputs["Near"].links:
        agents = [link.from_socket for link in models.inputs["Agents"].links]
        for node in [link.to_node for link in models.outputs["Geometry"].links]:
            if "Points" in node.inputs and all(link.from_socket in agents for link in node.inputs["Points"].links):
                nodes.feed(node, {"Points": models.outputs["Near"]})


def _stored_frame(nodes: Nodes, given: bpy.types.NodeOutputs) -> tuple[Socket, Socket, Socket]:
    """The number of the frame to read, and how many seconds past it the scene is. `times.py` does the same sums.

    Last is the speed at which it plays. That is zero outside the bake, and with keyed time, where nodes can't know it.
    """
    frame = nodes.add("GeometryNodeInputSceneTime").outputs["Frame"]
    wanted, time = _stored_time(nodes, given, frame)
    whole = nodes.math("FLOOR", nodes.math("ADD", time_to_read(nodes, given, frame), FRAME_TOLERANCE))
    runs = nodes.math("GREATER_THAN", nodes.math("COMPARE", wanted, time, FRAME_TOLERANCE), given["Use Keyed Time"])
    past = nodes.math("DIVIDE", nodes.math("SUBTRACT", time, whole), given["FPS"])
    return nodes.math("ADD", whole, 1), past, nodes.math("MULTIPLY", given["Speed"], runs)


def time_to_read(nodes: Nodes, given: bpy.types.NodeOutputs, frame: Socket) -> Socket:
    """A render reads one stored frame all through the shutter.

    With Persistent Data, Cycles 5 would otherwise streak an agent that is missing at one end of the shutter to wherever
    it was in the frame rendered before.
    """
    nearest, in_viewport = nodes.math("CEIL", nodes.math("SUBTRACT", frame, 0.5)), nodes.out("GeometryNodeIsViewport")
    return _stored_time(nodes, given, nodes.either(in_viewport, nearest, frame, "FLOAT"))[1]


def _stored_time(nodes: Nodes, given: bpy.types.NodeOutputs, frame: Socket) -> tuple[Socket, Socket]:
    """In stored frames from the first: as asked for, and kept within the bake."""
    elapsed = nodes.math("SUBTRACT", frame, given["Start"])
    running = nodes.math(
        "ADD",
        nodes.math("MULTIPLY", nodes.math("MULTIPLY", elapsed, given["Speed"]), given["Rate"]),
        nodes.math("MULTIPLY", given["Offset"], given["FPS"]),
    )
    keyed = nodes.math("MULTIPLY", given["Time"], given["FPS"])
    time = nodes.either(given["Use Keyed Time"], running, keyed, "FLOAT")
    return time, nodes.math("MAXIMUM", nodes.math("MINIMUM", time, nodes.math("SUBTRACT", given["Frames"], 1)), 0)


def _agents(nodes: Nodes, given: bpy.types.NodeOutputs, number: Socket) -> Socket:
    """The frame's points, without the placeholder and without those that are hidden or keyframed objects."""
    points = read_ply(nodes, "{folder}/{number:06}.ply", given["Folder"], number)

    # The object's own mesh has a vertex at (agent, 0, 0) for each of those: see `fixed.py`.
    agent = nodes.attribute("agent")
    nearest = nodes.add(
        "GeometryNodeProximity", {0: given["Keyed Agents"], 2: nodes.vector(agent, 0, 0)}, target_element="POINTS"
    ).outputs
    keyed = nodes.math("MULTIPLY", nearest["Is Valid"], nodes.math("LESS_THAN", nearest["Distance"], 0.5))
    absent = nodes.math("MAXIMUM", keyed, nodes.math("LESS_THAN", agent, 0))
    points = nodes.out("GeometryNodeDeleteGeometry", {"Geometry": points, "Selection": absent})

    place = nodes.add("ShaderNodeSeparateXYZ", {0: nodes.out("GeometryNodeInputPosition")}).outputs
    for name, value in zip("xyz", place, strict=True):
        points = nodes.out("GeometryNodeStoreNamedAttribute", {"Geometry": points, "Name": name, "Value": value})
    return points


def _props(nodes: Nodes, given: bpy.types.NodeOutputs, seconds: Socket, models: Socket) -> Socket:
    points = read_ply(nodes, f"{{folder}}.{PROPS}", given["Folder"], 0)
    since = nodes.math(
        "FLOORED_MODULO", nodes.math("SUBTRACT", seconds, nodes.attribute("start")), nodes.attribute("period")
    )
    shown = nodes.math("LESS_THAN", since, nodes.attribute("lasts"))
    points = nodes.out(
        "GeometryNodeSetID", {"Geometry": points, "ID": nodes.math("SUBTRACT", -1, nodes.out("GeometryNodeInputIndex"))}
    )
    props = _instances(nodes, points, models, nodes.vector(0, 0, nodes.attribute("yaw")), (1, 1, 1), shown)
    place = nodes.add("ShaderNodeSeparateXYZ", {0: nodes.out("GeometryNodeInputPosition")}).outputs
    columns = {4 * (i // 3) + i % 3: value for i, value in enumerate([*map(nodes.attribute, PROP_AXES), *place])}
    has_axes = nodes.add("GeometryNodeInputNamedAttribute", {"Name": PROP_AXES[0]}).outputs["Exists"]
    placed = {"Selection": has_axes, "Transform": nodes.out("FunctionNodeCombineMatrix", columns)}
    return nodes.out("GeometryNodeSetInstanceTransform", {0: props, **placed})


def _instances(
    nodes: Nodes, points: Socket, models: Socket, rotation: Socket, scale: Socket, shown: Socket | bool = True
) -> Socket:
    inputs = {"Points": points, "Selection": shown, "Instance": models, "Rotation": rotation, "Scale": scale}
    return nodes.out(
        "GeometryNodeInstanceOnPoints", {**inputs, "Pick Instance": True, "Instance Index": nodes.attribute("kind")}
    )


def read_ply(nodes: Nodes, pattern: str, folder: Socket, number: Socket | int) -> Socket:
    path = nodes.add("FunctionNodeFormatString", {"Format": pattern})
    path.format_items.new("STRING", "folder")  # An item, so that braces in it stay text.
    path.format_items.new("INT", "number")
    nodes.feed(path, {"folder": folder, "number": number})
    return nodes.out("GeometryNodeImportPLY", {"Path": path.outputs[0]})
