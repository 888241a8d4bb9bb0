"""Refusing, before any long work, an export that would take hours or fill the disk."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import bpy
import numpy as np

from ...engine.errors import ThrongError
from ..model_parts import Part
from ..playback.fixed import shown_kinds
from ..playback.keyed import families, keyed_agents
from ..playback.modifier import baked_models
from .playing import Played
from .realised import BALL_VERTICES, has_points

MAX_OBJECTS, MAX_POSES = 20_000, 5_000_000  # A pose is one object on one frame.
MAX_VERTICES_A_FRAME = 50_000_000
MAX_VERTICES = {"USD": 500_000_000, "ALEMBIC": 2_000_000_000}  # USD is held in memory until it is whole.
MAX_ROWS = 100_000_000
_BYTES_A_VERTEX, _BYTES_A_ROW = 24, 50  # At the least.
_LESS = "so export fewer frames or populations"


def check_objects(played: Sequence[Played], name: str, keyed_only: bool = False) -> None:
    def check(objects: int, poses: int) -> None:
        poses = objects * len(played[0].frames) if name != "GLTF" else poses  # Only glTF keys a life alone.
        other = "use Return to Playback first" if keyed_only else "use USD, Alembic or CSV"
        _within(objects, MAX_OBJECTS, "keyframed objects", f"{_LESS}, or {other}")
        _within(poses, MAX_POSES, "poses of objects", f"{_LESS}, or {other}")

    if keyed_only:
        check(len(families(root for own in played for root in keyed_agents(own.population))), 0)
        return
    objects = poses = 0
    pieces = [_by_kind(own, lambda parts: len(parts) + (len(parts) > 1)) for own in played]
    # First by the least that it can be, which needs no frame but the busiest.
    check(sum(int(own.counts.max()) for own in played), sum(int(own.counts.sum()) for own in played))
    for own, each in zip(played, pieces, strict=True):
        seen: dict[int, int] = {}
        for index in range(len(own.frames)):
            rows = own.rows(index)
            counts = each[shown_kinds(own.population, rows)]
            known, poses = sum(seen.values()), poses + int(counts.sum())
            seen.update(zip(rows["agent"].tolist(), counts.tolist(), strict=True))
            objects += sum(seen.values()) - known
            check(objects, poses)


def check_vertices(played: Sequence[Played], name: str, path: Path) -> None:
    vertices = np.zeros(len(played[0].frames))
    for own in (own for own in played if own.counts.any()):
        each = _by_kind(own, lambda parts: sum(_vertices(part.source) for part in parts if not part.pose))
        each[0] = (1 if name == "USD" else BALL_VERTICES) if has_points(own.population) else each[0]
        vertices += own.counts * each[shown_kinds(own.population, own.busiest)].mean()
    _within(vertices.max(), MAX_VERTICES_A_FRAME, "vertices on one frame", "so export fewer populations, or use CSV")
    _within(vertices.sum(), MAX_VERTICES[name], "vertices over all frames", f"{_LESS}, or use CSV")
    _check_room(path, vertices.sum() * _BYTES_A_VERTEX)


def check_rows(played: Sequence[Played], path: Path) -> None:
    rows = sum(int(own.counts.sum()) for own in played)
    _within(rows, MAX_ROWS, "rows", _LESS)
    _check_room(path, rows * _BYTES_A_ROW)


def _by_kind(played: Played, measure: Callable[[list[Part]], int]) -> np.ndarray:
    models = baked_models(played.population)
    return np.array(
        [measure(models[kind].parts) if kind in models else 0 for kind in range(max(models, default=0) + 1)]
    )


def _vertices(source: bpy.types.Object) -> int:
    mesh = source.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return len(getattr(mesh, "vertices", ()))


def _within(count: float, most: int, what: str, advice: str) -> None:
    if count > most:
        raise ThrongError(f"That is at least {count:,.0f} {what}, and the limit is {most:,}, {advice}.")


def _check_room(path: Path, size: float) -> None:
    if size > (free := shutil.disk_usage(path.parent).free):
        raise ThrongError(f"{path.name} would take over {size / 1e6:,.0f} MB, and only {free / 1e6:,.0f} MB is free.")
