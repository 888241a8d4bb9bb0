"""Digests of every system's frames, of loops, a comparison and passages, on each device. Fails if any two differ.

Reading the presets needs bpy. For a machine without it, keep them with --worlds, and take that folder along.
"""

import argparse
import hashlib
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from bench_passages import kilometre
from throng.engine.bake import bake
from throng.engine.comparing.compare import compare
from throng.engine.comparing.settings import Comparison, Design
from throng.engine.compute.device import Device
from throng.engine.compute.devices import installed, open_device
from throng.engine.passages.carving import carve
from throng.engine.presets import preset_names, read_preset
from throng.engine.world import World
from tiled_traffic import tiled_traffic
from workloads import WORKLOADS


def write_worlds(folder: Path) -> None:
    import bpy

    import throng
    from throng.blender.passages.carving import update_rocks
    from throng.blender.presets import build_preset
    from throng.blender.scene import played_through, read_world
    from throng.blender.timeline import Timeline

    throng.register()
    for name in preset_names():
        bpy.ops.wm.read_homefile(use_empty=True)
        build_preset(scene := bpy.context.scene, read_preset(name))
        update_rocks(scene)
        world = read_world(scene, timeline := Timeline(scene))
        world = played_through(replace(world, seconds=min(world.seconds, 20), fps=2), timeline)
        (folder / f"{name}.json").write_text(world.to_json(), encoding="utf-8")


def _baked(device: Device, world: World) -> str:
    digest = hashlib.sha256()
    with tempfile.TemporaryDirectory() as folder:
        bake(device, world, Path(folder))
        for path in sorted(Path(folder).rglob("*.ply")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _compared(device: Device, a: World, b: World) -> str:
    with tempfile.TemporaryDirectory() as folder:
        result = compare(device, Comparison(Design("A", a), Design("B", b), f"{folder}/page.html", 3, 120))
    return hashlib.sha256(json.dumps([result["a"], result["b"]]).encode()).hexdigest()


def _carved(device: Device) -> str:
    arrays = (array for solid in carve(device, *kilometre()).solids for array in vars(solid).values())
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()


def _city(device: Device) -> str:
    """So many vehicles that a graphics card changes their order of work."""
    traffic = tiled_traffic(device, WORKLOADS["vehicles"](2000), 60)
    for tick in range(200):
        traffic.step(tick)
    traffic.sample(0.5, rows := device.zeros(traffic.slots * traffic.row.dtype.itemsize))
    return hashlib.sha256(device.download(rows, np.uint8, rows.size).tobytes()).hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=Path, help="a folder for the presets' worlds, which is filled if it is empty")
    devices, found = list(map(open_device, installed())), dict[str, list[str]]()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := parser.parse_args().worlds or Path(scratch)).mkdir(exist_ok=True)
        if not any(folder.iterdir()):
            write_worlds(folder)
        worlds = {
            path.stem: World.from_json(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.json"))
        }
    worlds |= {f"{name} loop": replace(worlds[name], seconds=10, loop=True) for name in ("plaza", "title")}
    for name, world in worlds.items():
        found[name] = [_baked(own, world) for own in devices]
    found["comparison"] = [_compared(own, worlds["junction-signals"], worlds["junction-roundabout"]) for own in devices]
    found |= {"passage": list(map(_carved, devices)), "city": list(map(_city, devices))}
    print(*(device.name for device in devices), sep="\n")
    for name, digests in found.items():
        print(f"{name:<20}", *(digest[:12] for digest in digests))
    overall = hashlib.sha256("".join(digests[0] for digests in found.values()).encode()).hexdigest()[:12]
    differing = [name for name, digests in found.items() if len(set(digests)) > 1]
    print(json.dumps({"digest": overall, "differing": differing}))
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
