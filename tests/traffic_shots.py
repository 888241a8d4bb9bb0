"""Heroes, boxes and cameras for directed traffic, and judges that read only its frames."""

import itertools
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from support import footprints, frames_in, places
from throng.engine.bake import bake
from throng.engine.directing.report import read_report
from throng.engine.directing.settings import RATE, Hero, Mark, Obstacle


def keyed(seconds, *keys):
    """A track that has each value from its time on."""
    times, values = zip(*keys, strict=True)
    return [values[np.searchsorted(times, tick / RATE, "right") - 1] for tick in range(seconds * RATE + 2)]


def hero(points, *marks, kind=0, name="Hero"):
    """A mark is (place, at, until)."""
    own = (Mark(f"Mark {n}", (*map(float, place), 0.0)[:3], *times) for n, (place, *times) in enumerate(marks))
    return Hero(name, "traffic", tuple(float(v) for point in points for v in (*point, 0)[:3]), tuple(own), kind)


def box(size, *keys, turn=0.0):
    """It stands on (seconds, x, y, z), and goes steadily from one to the next."""
    keys = np.array([(*key, 0)[:4] for key in keys], float)
    times = np.arange(round(keys[-1, 0] * RATE) + 1) / RATE
    poses = np.zeros((len(times), 4, 3))
    poses[:, :3] = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0], [0, 0, 1]])
    poses[:, :3] *= np.array(size)[:, None] / 2
    poses[:, 3] = np.column_stack([np.interp(times, keys[:, 0], own) for own in keys[:, 1:].T]) + (0, 0, size[2] / 2)
    return Obstacle("Box", tuple(poses.round(4).ravel().tolist()))


def camera(eyes, targets, spread=0.4):
    """A sample for each eye and target."""
    eyes, ahead = np.array(eyes, float), np.array(targets, float) - eyes
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    right = np.cross(ahead, (0, 0, 1))
    right /= np.linalg.norm(right, axis=1, keepdims=True)
    up = np.cross(right, ahead)
    normals = np.stack([ahead * spread + side for side in (right, -right, up, -up)], axis=1) / np.hypot(spread, 1)
    return tuple(np.concatenate([normals, -(normals * eyes[:, None]).sum(2, keepdims=True)], axis=2).ravel().tolist())


def shoot(device, scene, look=lambda folder: None, **direction):
    """The traffic's frames, its report, and whatever `look` finds in its folder."""
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder) / bake(device, replace(scene, **direction), Path(folder)).populations[-1].folder
        return frames_in(own), read_report(own), look(own)


def trail_of(frames, agent):
    return np.concatenate([rows[rows["agent"] == agent] for rows in frames])


def misses(frames, fps, agent, star):
    """For each mark, the furthest that the hero is from it while it is due there."""
    trail, found = places(trail_of(frames, agent))[:, :2], []
    for mark in star.marks:
        span = [round(time * fps) for time in (mark.at, mark.until) if time is not None]
        found.append(np.linalg.norm(trail[span[0] : span[-1] + 1] - mark.place[:2], axis=1).max(initial=0))
    return np.array(found)


def touches(frames, fps, obstacle):
    """The rows of the vehicles that touch an upright box."""
    poses, found = np.reshape(obstacle.poses, (-1, 4, 3)), []
    for number, rows in enumerate(frames):
        whole, part = divmod(number / fps * RATE, 1)
        a, b, up, middle = np.average(poses.take([int(whole), int(whole) + 1], 0, mode="clip"), 0, (1 - part, part))
        outline = shapely.Polygon([(middle + a * i + b * j)[:2] for i, j in ((1, 1), (-1, 1), (-1, -1), (1, -1))])
        level = (rows["z"] + 1.4 > middle[2] - up[2]) & (rows["z"] + 0.2 < middle[2] + up[2])
        found.append(rows[shapely.intersects(footprints(rows), outline) & level])
    return np.concatenate(found)


def births_and_deaths(frames):
    """Each one's frame and row."""
    for number, (before, after) in enumerate(itertools.pairwise(frames)):
        yield from ((number, row) for row in before[~np.isin(before["agent"], after["agent"])])
        yield from ((number + 1, row) for row in after[~np.isin(after["agent"], before["agent"])])


def in_view(view, seconds, row):
    """Whether any corner of a vehicle is."""
    planes = np.reshape(view, (-1, 4, 4)).take(round(seconds * RATE), 0, mode="clip")
    outline = shapely.get_coordinates(footprints(row[None]))
    corners = np.array([(x, y, row["z"] + up, 1) for x, y in outline for up in (0, 2)])
    return bool((corners @ planes.T > 0).all(axis=1).any())
