"""Particles: the grid beside Warp's, flocking beside Blender's boids, and time and memory at a million."""

import multiprocessing
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np

from throng.engine.bake import bake
from throng.engine.compute.device import Device
from throng.engine.compute.devices import open_device
from throng.engine.packed_shape import Shape
from throng.engine.particles.cloud import Cloud
from throng.engine.particles.settings import Force, Kind, Mode, Placed, Settings, Space, particle_populations
from throng.engine.streets import Streets
from throng.engine.world import World
from timing import RUNS, median_seconds, run_parts

POINTS, NEIGHBOURS = 64_000, 32
BOIDS, BOID_FRAMES, BOID_SIDE = 5000, 48, 20.0


def _world(cluster: Settings, space: Space, seconds: float = 10) -> World:
    return World(Streets(), particle_populations([cluster], space), seconds, 24)


def _cube(side: float) -> Placed:
    """Its top and bottom are enough to fill it."""
    square = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])
    faces = [np.pad(square[:, ::way], ((0, 0), (0, 0), (0, 1)), constant_values=z) for z, way in ((0, -1), (1, 1))]
    return Placed(Shape.of("Cube", np.concatenate(faces) * side), filled=True)


def _tick_seconds(device: Device, cloud: Cloud, ticks: int) -> float:
    numbers = count()

    def work() -> None:
        for _ in range(ticks):
            cloud.step(next(numbers))
        device.finish()

    return median_seconds(work) / ticks


def grids(device: Device) -> dict[str, float]:
    """Ours is a whole tick with density colouring on, which does a little more than Warp is asked to."""
    from warp_grid import neighbour_pass

    side = (POINTS * 4 / 3 * np.pi / NEIGHBOURS) ** (1 / 3)
    points = np.random.default_rng(0).uniform(0, side, (POINTS, 3)).astype(np.float32)
    cluster = Settings(Placed(Shape.of("Points", points[:, None])), count=POINTS)
    cloud = Cloud(device, _world(cluster, Space(show_density=True, density_radius=1.0)))
    ours = _tick_seconds(device, cloud, 10)
    work, their_counts = neighbour_pass(points, 1.0, side)
    theirs = median_seconds(work)
    if not np.array_equal(device.download(cloud.neighbours.counts, np.int32, POINTS), their_counts()):
        raise SystemExit("Throng and Warp found different neighbours.")
    print(f"Grid and neighbours of {POINTS:,} points, {their_counts().mean():.1f} each, the same on both sides:")
    print(f"  Throng {ours * 1e3:.1f} ms, Warp on one thread {theirs * 1e3:.1f} ms", flush=True)
    return {"ratio": theirs / ours, "grid_ms": ours * 1e3, "warp_ms": theirs * 1e3}


def flocks(device: Device) -> dict[str, float]:
    """One tick a frame, as in Blender. Ours includes writing the frames. Its boids heed the nearest ten."""
    from blender_boids import time_boids

    flock = Force("Flock", Kind.FLOCK, 5.0, size=2.0, speed=3.0)
    cluster = Settings(_cube(BOID_SIDE), count=BOIDS, random_speed=1.0)
    world = _world(cluster, Space(forces=(flock,), ticks_a_second=24), BOID_FRAMES / 24)

    def work() -> list[float]:
        times: list[float] = []
        with tempfile.TemporaryDirectory() as folder:
            bake(device, world, Path(folder), lambda _: times.append(time.perf_counter()))
        return times

    ours = statistics.median((times[-1] - times[0]) / (BOID_FRAMES - 1) for times in (work() for _ in range(RUNS)))
    theirs = time_boids(BOIDS, BOID_SIDE, BOID_FRAMES)
    print(f"A frame of {BOIDS:,} boids: Throng {ours * 1e3:.2f} ms, Blender {theirs * 1e3:.1f} ms", flush=True)
    return {"boids_ratio": theirs / ours, "flock_ms": ours * 1e3, "blender_boids_ms": theirs * 1e3}


def dust(particles: int, mode: Mode, seconds: float = 10) -> World:
    """One to each cubic metre, and two within each one's reach."""
    cluster = Settings(_cube(particles ** (1 / 3)), count=particles, absorb_radius=0.78, random_speed=1.0)
    return _world(cluster, Space(mode), seconds)


def scaling(device: Device) -> dict[str, float]:
    """In cosmetic mode, so that the density stays as it is."""
    small, large = (
        _tick_seconds(device, Cloud(device, dust(particles, Mode.COSMETIC)), 2_000_000 // particles)
        for particles in (100_000, 1_000_000)
    )
    print(f"A tick of the claim pipeline: {small * 1e3:.2f} ms for 100,000, {large * 1e3:.2f} ms for a million")
    return {"growth_per_particle": large / small / 10, "million_ms": large * 1e3}


def _megabytes(device: str, particles: int) -> float:
    """The most that is resident after any frame. The compiler's own peak is over by then."""
    sizes = []

    def note(_: int) -> None:
        status = Path("/proc/self/status").read_text(encoding="utf-8")
        sizes.append(int(status.partition("VmRSS:")[2].split()[0]) * 1024 / 1e6)

    with tempfile.TemporaryDirectory() as folder:
        bake(open_device(device), dust(particles, Mode.PERMANENT, 0.3), Path(folder), note)
    return max(sizes)


def memory(device: Device) -> dict[str, float]:
    """Of a process that bakes to disk. With few particles it is nearly all Python and the drivers."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        few, million = fresh.map(_megabytes, [device.name] * 2, [1000, 1_000_000])
    print(f"Memory of a whole bake: {few:.0f} MB with a thousand, {million:.0f} MB with a million")
    return {"million_mb": million - few, "process_mb": million}


if __name__ == "__main__":
    run_parts(__doc__, grids, scaling, memory, flocks)
