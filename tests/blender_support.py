"""What Blender shows, read through its own dependency graph."""

import math
import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np

from machine import ON_WINDOWS
from throng.blender.freshness.provenance import Fingerprint
from throng.blender.playback.modifier import frames_folder
from throng.blender.scene import content, played_through, read_world
from throng.blender.timeline import Timeline
from throng.engine.cache.frames import read_frame

if ON_WINDOWS:  # The tests run on the zip there, which has no throng.exe. This is all that pip's would do.
    THRONG_COMMAND = [sys.executable, "-P", "-c", "from throng.script import main; main()"]
else:
    THRONG_COMMAND = [Path(sys.executable).with_name("throng")]


def go_to(frame):
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)


def key(owner, name, *keys):
    for frame, value in keys:
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def played(frame, name="Traffic"):
    """The bodies' attributes by name, with their matrices, sorted by agent."""
    go_to(frame)
    geometry = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    points = geometry.instances_pointcloud()
    if points is None or not len(points.points):
        return {"agent": np.zeros(0), "place": np.zeros((0, 3))}
    found = {
        a.name: np.array([item.value for item in a.data]) for a in points.attributes if a.data_type != "FLOAT_VECTOR"
    }
    found["matrix"] = found.pop("instance_transform")
    found["place"] = found["matrix"][:, :3, 3]
    order = np.argsort(found["agent"])
    order = order[(found.get("part", 0 * order) == 0)[order] & (found["id"] >= 0)[order]]
    return {key: values[order] for key, values in found.items()}


def stored(number, name="Traffic"):
    return np.sort(read_frame(frames_folder(bpy.data.objects[name]), number), order="agent")


def drawn(frame):
    """The original object and the world matrix of everything instanced."""
    go_to(frame)
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return [(i.object.original.name, np.array(i.matrix_world)) for i in instances if i.is_instance]


def bake_inputs(scene):
    """What decides the scene's bake: as it is read after an edit, and as it is when played through."""
    timeline = Timeline(scene)
    world = read_world(scene, timeline)
    return content(world, timeline), Fingerprint.of(scene, played_through(world, timeline))


def census():
    """Enough of the file to tell whether an operator changed it."""
    kinds = ("objects", "meshes", "curves", "collections", "node_groups", "actions", "scenes")
    roads = [(obj.name, obj.throng_road.is_road, obj.throng_population.folder) for obj in bpy.data.objects]
    return [sorted(getattr(bpy.data, kind).keys()) for kind in kinds], roads


def throng(*arguments, **environment):
    command = [*THRONG_COMMAND, *map(str, arguments)]
    clean = {key: value for key, value in os.environ.items() if key != "OCL_ICD_VENDORS"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=clean | environment, check=False)


def in_blender(code, *arguments, profile):
    """Run code in another Blender, which has no Throng unless its profile does, and return what it prints last."""
    script = f"import sys, bpy\n{code}"
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(profile)}
    done = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=environment,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    return next(line for line in reversed(done.stdout.splitlines()) if line.startswith("RESULT "))[7:]


def pixels(path):
    image = bpy.data.images.load(str(path))
    return np.array(image.pixels[:]).reshape(image.size[1], image.size[0], -1)[..., :3]
