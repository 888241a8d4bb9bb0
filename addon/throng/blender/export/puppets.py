"""Agents as objects that have only meshes and keyed transforms, which is all that glTF and FBX can animate.

Neither has visibility. So a mesh is shrunk to a speck while it is not shown: before its agent's birth, after its death,
and while a walker is in another pose. Only meshes shrink, never their parents, and not to zero, since exporters take
each object's place from its parent's inverse and its rotation from its axes.
"""

from collections.abc import Sequence

import bpy
import numpy as np
from mathutils import Matrix

from ..animation import frame_rate
from ..keys import CONSTANT, LINEAR, add_curve, new_curves
from ..playback.keyed import AGENT, keyed_agents
from ..playback.keyframes import convert
from .paints import Paints
from .playing import Played
from .sampling import Agent, Track, sample
from .scratch import scratch_scene

HIDDEN = 1e-4  # The scale of what is not shown.
_STILL = 1e-4  # What changes by less than this is not animated.
_JUMP = (0.49, 0.5)  # How far past a frame a jump begins and ends.


def build(scratch: bpy.types.Scene, played: Sequence[Played], name: str, keyed_only: bool = False) -> None:
    """Fill the scratch scene, which is the context's."""
    frames, start = played[0].frames, played[0].frames[0]
    clock = frames.astype(float)
    if name == "GLTF":  # Its times start at zero, and its exporter gets a rate such as 23.976 wrong.
        clock, start = (frames - start) * scratch.render.fps / frame_rate(scratch), 0
        scratch.render.fps_base = 1
    paints = Paints()
    for own in (own for own in played if not keyed_only or keyed_agents(own.population)):
        with scratch_scene(own.scene, keep=(bpy.types.Mesh, bpy.types.Material)) as stage:
            agents = sample(stage, _roots(stage, own, keyed_only), frames, paints)
        if agents:
            top = add_placed(scratch, f"{own.population.name} Agents", None, own, clock)
            for agent in agents:
                _add_agent(scratch, top, agent, clock)
    scratch.frame_set(int(start))


def add_placed(
    scene: bpy.types.Scene, name: str, data: bpy.types.ID | None, played: Played, clock: np.ndarray
) -> bpy.types.Object:
    """An object that is where the population is."""
    return _add(scene, name, data, None, Track(list(range(len(clock))), list(map(Matrix, played.placements))), clock)


def _roots(stage: bpy.types.Scene, played: Played, keyed_only: bool) -> list[bpy.types.Object]:
    """The agents that the user has keyframed, and the rest keyframed under a copy of their population."""
    roots = keyed_agents(played.population)
    if keyed_only:
        return roots
    copy, done = played.stand_in(), [root[AGENT] for root in roots]
    copy.data = bpy.data.meshes.new(copy.name)
    copy.parent, copy.matrix_basis = None, Matrix.Identity(4)  # Far from the origin, a matrix loses millimetres.
    for modifier in copy.modifiers:
        modifier.show_viewport = False
    stage.collection.objects.link(copy)
    return roots + convert(stage, copy, lambda agents: ~np.isin(agents, done))


def _add_agent(scene: bpy.types.Scene, top: bpy.types.Object, agent: Agent, clock: np.ndarray) -> None:
    (mesh, track), *others = agent.pieces.values()
    if not others and np.abs(np.array(track.matrices) - np.identity(4)).max() < _STILL:
        _add(scene, agent.name, mesh, top, agent.track, clock, agent.snaps)[AGENT] = agent.number
        return
    root = _add(scene, agent.name, None, top, agent.track, clock, agent.snaps)
    root[AGENT] = agent.number
    for number, (mesh, track) in enumerate(agent.pieces.values(), 1):
        _add(scene, f"{agent.name} Part {number}", mesh, root, track, clock)


def _add(
    scene: bpy.types.Scene,
    name: str,
    mesh: bpy.types.Mesh | None,
    parent: bpy.types.Object | None,
    track: Track,
    clock: np.ndarray,
    snaps: Sequence[int] | np.ndarray = (),
) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, mesh)
    obj.parent, obj.rotation_mode = parent, "QUATERNION"
    scene.collection.objects.link(obj)
    shown = np.array(track.frames)
    places, turns, sizes = (np.array(own) for own in zip(*(own.decompose() for own in track.matrices), strict=True))
    turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1))[:, None]  # The short way.

    jumps = np.flatnonzero(np.isin(shown[:-1], snaps))
    before = np.repeat(jumps + 1, 2)
    moments = np.insert(shown.astype(float), before, np.add.outer(shown[jumps], _JUMP).ravel())
    places = np.insert(places, before, places[np.add.outer(jumps, (0, 1)).ravel()], axis=0)

    every = np.arange(len(clock))
    sizes = sizes[np.maximum(np.searchsorted(shown, every, side="right") - 1, 0)]
    sizes[~np.isin(every, shown)] *= HIDDEN if mesh else 1
    changes = np.concatenate([[True], (np.abs(np.diff(sizes, axis=0)) > 1e-6 * np.abs(sizes[1:])).any(axis=1)])

    curves = None
    for path, times, values, shape in (
        ("location", np.interp(moments, every, clock), places, LINEAR),
        ("rotation_quaternion", clock[shown], turns, LINEAR),
        ("scale", clock[changes], sizes[changes], CONSTANT),
    ):
        setattr(obj, path, values[0])
        if np.ptp(values, axis=0).max() > (0 if shape == CONSTANT else _STILL):
            curves = new_curves(obj) if curves is None else curves
            for index, column in enumerate(values.T):
                add_curve(curves, path, index, times, column, shape)
    return obj
