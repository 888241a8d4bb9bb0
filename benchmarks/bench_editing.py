"""What a user waits for outside the simulation: a city's import, an edit, and keyframing. Also a bake's memory."""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from grid import Grid, grid_world
from throng.engine.bake import bake
from throng.engine.compute.devices import open_device
from throng.engine.maps.importing import import_map
from throng.engine.roads.memo import Memo
from throng.engine.roads.network import compile_streets

MAPS = Path(__file__).resolve().parents[2] / "shared" / "maps"
_EDITS = 40


def time_import(source: Path, folder: Path) -> dict[str, float]:
    """The whole command: reading, compiling, the road surface and saving."""
    began = time.perf_counter()
    command: list[str | Path] = [Path(sys.executable).with_name("throng"), "import", source, folder / "city.blend"]
    subprocess.run(command, check=True, capture_output=True)
    return {"import_s": time.perf_counter() - began, "import_mb": _peak_mb(resource.RUSAGE_CHILDREN)}


def time_edits(source: Path) -> dict[str, float]:
    """Each edit moves one point of a random road by a metre."""
    streets, memo, rng, times = import_map(source).streets, Memo(), np.random.default_rng(0), []
    compile_streets(streets, memo)
    for index in rng.integers(len(streets.roads), size=_EDITS):
        roads = list(streets.roads)
        points, middle = list(roads[index].points), len(roads[index].points) // 2
        points[middle] = (points[middle][0] + 1, *points[middle][1:])
        roads[index] = replace(roads[index], points=tuple(points))
        began = time.perf_counter()
        compile_streets(replace(streets, roads=tuple(roads)), memo)
        times.append(1000 * (time.perf_counter() - began))
        compile_streets(streets, memo)
    return {"edit_median_ms": statistics.median(times), "edit_longest_ms": max(times)}


def bake_memory(folder: Path) -> dict[str, float]:
    """The peak after 200 frames of a bake, and after 2,000."""
    peaks = {}

    def note(frames: int) -> None:
        peaks[frames] = _peak_mb(resource.RUSAGE_SELF)

    folder.mkdir()
    bake(open_device(""), replace(grid_world(Grid(side=6, vehicles=1000)), seconds=201, fps=10), folder, note)
    return {"mb_at_frame_200": peaks[200], "mb_at_frame_2000": peaks[2000]}


def time_keyframes(folder: Path) -> dict[str, float]:
    import bpy

    import throng
    from throng.blender.roads.streets import add_streets

    throng.register()
    scene = bpy.context.scene
    add_streets(scene, "Grid", grid_world(Grid(side=6)).streets)
    bpy.ops.throng.add_population(system="traffic")
    scene.objects["Traffic"].throng_traffic.count, scene.frame_end = 1000, 250
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "keys.blend"))
    bpy.ops.throng.bake()
    began = time.perf_counter()
    bpy.ops.throng.convert()
    return {"keyframes_s": time.perf_counter() - began}


def _peak_mb(who: int) -> float:
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--city", type=Path, default=MAPS / "baltimore.osm.pbf", help="the map to import")
    parser.add_argument("--town", type=Path, default=MAPS / "monaco.osm", help="the map to edit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, os.environ["BLENDER_USER_RESOURCES"] = Path(scratch), scratch
        figures = time_import(options.city, folder) | bake_memory(folder / "bake")
        figures |= time_edits(options.town) | time_keyframes(folder)
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
