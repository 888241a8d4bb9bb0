"""Work that must give the same bytes on every system.

Run as a program, it writes each case's digests to THRONG_LINUX_RESULTS. tools/windows.py does that on Linux, and
tests/blender/windows/test_same_bytes.py works the cases out again on Windows.
"""

import functools
import hashlib
import json
import os
import sys
import tempfile
import traceback
from dataclasses import replace
from pathlib import Path

from busy_worlds import busy_world, everything
from machine import ON_WINDOWS
from networks import random_network, sheet
from support import SHARED, crossroads, random_roads, with_people, world
from throng import api, register, unregister
from throng.engine.bake import bake
from throng.engine.compute.devices import installed, open_device
from throng.engine.maps.importing import import_map
from throng.engine.particles.settings import Mode
from throng.engine.passages.carving import carve
from throng.engine.presets import preset_names, read_preset
from throng.engine.whole_files import replacing_own
from throng.engine.world import digest


def linux_results():
    return Path(os.environ["THRONG_LINUX_RESULTS"])


def bytes_digest(parts):
    return hashlib.sha256(b"".join(parts)).hexdigest()


def bake_digests(device, scene):
    """Return the digest of the inputs, by which a bake reads as current, and that of each population's frames."""
    with tempfile.TemporaryDirectory() as folder:
        manifest = bake(device, scene, Path(folder))
        digests = {"inputs": manifest.inputs}
        for population in manifest.populations:
            frames = sorted(Path(folder, population.folder).glob("*.ply"))
            assert len(frames) == scene.frame_count
            digests[population.folder] = bytes_digest(frame.read_bytes() for frame in frames)
    return digests


def traffic_and_people(device):
    return bake_digests(device, with_people(world(random_roads(3), 50, seconds=60, fps=2, seed=5), 120))


def looped_town(device):
    town = with_people(world(crossroads(90), 14, seconds=10, fps=4, warm_up=20), 30, reach=50)
    return bake_digests(device, replace(town, loop=True))


def ants(device):
    return bake_digests(device, busy_world(1))


def particles(device):
    return bake_digests(device, everything(1, Mode.PERMANENT))


def carving(device):
    solids = carve(device, random_network(1, relief=0.5), sheet()).solids
    return {
        f"{name} {part}": bytes_digest([array.tobytes()])
        for name, solid in solids._asdict().items()
        for part, array in vars(solid).items()
    }


def real_map(name, drive_side, elevation, vehicles, device):
    imported = import_map(SHARED / name, drive_side, elevation and SHARED / elevation)
    digests = {part: digest(value) for part, value in vars(imported.streets).items()}
    digests["report"] = digest([imported.report, imported.bounds, sorted(imported.tunnels)])
    if imported.terrain:
        digests["terrain"] = bytes_digest([imported.terrain.heights.tobytes()])
    if vehicles:
        digests |= bake_digests(device, with_people(world(imported.streets, vehicles, seconds=20, fps=1), 100))
    return digests


def preset(name, device):
    """Return the digests of what Blender reads from the preset, as built here and from the file that Linux saved.

    The second decide whether a bake from one system is current on another.
    """
    import bpy

    from throng.blender.presets import build_preset

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.throng.device = device.name
    build_preset(bpy.context.scene, read_preset(name))
    built = api.scene_world(bpy.context.scene)
    saved = linux_results() / f"{name}.blend"
    if not ON_WINDOWS:
        bpy.ops.wm.save_as_mainfile(filepath=str(saved))
    bpy.ops.wm.open_mainfile(filepath=str(saved))
    bpy.context.scene.throng.device = device.name
    opened = api.scene_world(bpy.context.scene)
    return {"built": digest(built)} | {part: digest(value) for part, value in vars(opened).items()}


# Each map's side of the road, its elevation, and the vehicles to bake on it. With none, it is only imported.
_MAPS = {
    "maps/monaco.osm": ("right", "maps/N43E007.hgt.zip", 300),
    "maps/taipei.osm": ("right", None, 100),
    "maps/perth_roundabout.osm": ("left", None, 35),
    "maps/leeds_lefthand.osm": ("left", None, 140),
    "maps/bautzen_interchange.osm": ("right", None, 85),
    "maps/manhattan_grid.osm.pbf": ("right", None, 400),
    "maps/baltimore.osm.pbf": ("right", None, 0),
    "places/helsinki.osm.pbf": ("right", None, 100),
    "places/neukolln.osm.pbf": ("right", None, 20),
    "places/tempe.osm.pbf": ("right", None, 20),
}
CASES = {case.__name__: case for case in (traffic_and_people, looped_town, ants, particles, carving)}
CASES |= {Path(name).name: functools.partial(real_map, name, *options) for name, options in _MAPS.items()}
CASES |= {name: functools.partial(preset, name) for name in preset_names()}


def write_results(names):
    """Write a file for each case, which holds its digests or its error, so that nobody waits for one that failed."""
    device = open_device(min(installed()))
    register()  # This imports bpy, after which Intel's runtime would not load.
    for name in names:
        try:
            result = CASES[name](device)
        except Exception:
            result = {"error": traceback.format_exc()}
        with replacing_own(linux_results() / f"{name}.json") as partial:
            partial.write_text(json.dumps(result), encoding="utf-8")
    unregister()


if __name__ == "__main__":
    write_results(sys.argv[1:] or CASES)
