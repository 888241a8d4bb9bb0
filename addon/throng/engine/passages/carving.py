"""From curves to the closed meshes that turn a rock into a carved one."""

import time
from dataclasses import dataclass

import numpy as np

from ..compute.device import Device
from .evaluator import Evaluator
from .grid import Samples
from .meshing import Meshes
from .primitives import prepare
from .settings import Carving, Census, Solids

_STEP = 0.3  # The deepest dip that is no gap.
_SPARSE = 3  # One vertex in this many is enough to find an overlap.


@dataclass(frozen=True)
class Carved:
    census: Census
    samples: Samples
    meshes: Meshes
    rock: np.ndarray

    @property
    def solids(self) -> Solids:
        return self.meshes.solids


def carve(device: Device, carving: Carving, rock: np.ndarray, last: Carved | None = None) -> Carved:
    """What has not changed since `last` is not worked out again."""
    device.forget_timings()
    began = time.perf_counter()
    field = Evaluator(
        device, primitives := prepare(device, carving, rock), carving.voxel, last.samples.field if last else None
    )
    device.finish()
    compiled = time.perf_counter()
    samples = Samples(field, last.samples if last else None)
    meshes = Meshes(samples, last.meshes if last and np.array_equal(last.rock, rock) else None)
    cut = (solids := meshes.solids).cut
    meshed, counts = time.perf_counter(), field.bricks["counts"]["value"]
    notes = primitives.notes + _gaps(field, carving)
    census = Census(
        len(primitives.segments),
        len(field.bricks),
        int((field.twins < 0).sum()),
        (counts.sum(axis=0) / np.maximum((counts > 0).sum(axis=0), 1)).tolist(),
        int(counts.max(initial=0)),
        float(cut.traits[:, 2].sum() / max(len(cut.traits), 1)),
        (field.size + samples.cut.size + samples.added.size) / 1e6,
        (compiled - began) * 1e3,
        (meshed - compiled) * 1e3,
        _query_microseconds(field, cut.vertices[:5000]),
        [text for text, _ in notes],
        [place.tolist() for _, place in notes],
        primitives.steep.ravel().tolist(),
        overlaps=primitives.source.overlaps_at(solids.mouths.vertices[::_SPARSE]),
    )
    return Carved(census, samples, meshes, rock)


def _gaps(field: Evaluator, carving: Carving) -> list[tuple[str, np.ndarray]]:
    """Where another passage's headroom has taken the floor away."""
    floors, shares = field.primitives.floors, np.linspace(0, 1, 12, endpoint=False)[:, None]
    lines = [(own[:-1, None] + np.diff(own, axis=0)[:, None] * shares).reshape(-1, 3)[1:] for own in floors]
    in_air = np.split(field.distances(np.vstack(lines) - (0, 0, _STEP)) > 0, np.cumsum(list(map(len, lines)))[:-1])
    return [
        (f'"{passage.name}" has no floor where it would block another.', line[gaps.argmax()])
        for passage, line, gaps in zip(carving.passages, lines, in_air, strict=True)
        if gaps.any()
        and passage.carries
        and not any(f'"{passage.name}" has a shaft' in note for note, _ in field.primitives.notes)
    ]


def _query_microseconds(field: Evaluator, points: np.ndarray) -> float:
    on_points, values = field.device.upload(points), field.device.zeros(4 * len(points))
    field.query(on_points, min(len(points), 1), values)  # A driver may finish compiling at the first launch.
    field.device.finish()
    began = time.perf_counter()
    field.query(on_points, len(points), values)
    field.device.finish()
    return (time.perf_counter() - began) * 1e6 / max(len(points), 1)
