"""Cameras, boxes and floors for directed scenes, and a judge of popping that shares no code with the engine."""

import numpy as np

from support import places, trails
from throng.engine.crowds.settings import Place
from throng.engine.directing.settings import RATE, Obstacle

_WIDE, _HIGH = 0.5, 0.28  # Half the picture, at a distance of one.


def place(role, *boxes, z=lambda x: 0.0):
    corners = [point for w, s, e, n in boxes for point in ((w, s), (e, s), (e, n), (w, s), (e, n), (w, n))]
    return Place(role.title(), role, [value for x, y in corners for value in (x, y, z(x))])


def _axes(eye, target):
    ahead = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross(ahead, (0, 0, 1)) / np.hypot(*ahead[:2])
    return np.array([right, np.cross(right, ahead), ahead])


def view_of(camera, seconds):
    """`camera` gives an eye and a target at each time."""
    found = []
    for sample in range(round(seconds * RATE) + 2):
        eye, target = camera(sample / RATE)
        for normal in np.array([(1, 0, _WIDE), (-1, 0, _WIDE), (0, 1, _HIGH), (0, -1, _HIGH)]) @ _axes(eye, target):
            found += [*normal / np.linalg.norm(normal), -normal @ eye / np.linalg.norm(normal)]
    return tuple(np.round(found, 6).tolist())


def body(point):
    """The corners of the box round a person."""
    return point + np.array([(x, y, z) for x in (-0.3, 0.3) for y in (-0.3, 0.3) for z in (0, 0.9, 1.9)])


def is_in_picture(camera, time, point):
    eye, target = camera(time)
    x, y, depth = ((body(point) - eye) @ _axes(eye, target).T).T
    return bool(((np.abs(x) < _WIDE * depth) & (np.abs(y) < _HIGH * depth)).any())


def births_and_deaths(frames):
    """The number of the frame in which each is first or last there, from 0, and its place."""
    found = []
    for number, rows in enumerate(frames):
        for other in (number - 1, number + 1):
            if 0 <= other < len(frames):
                found += [(number, point) for point in places(rows[~np.isin(rows["agent"], frames[other]["agent"])])]
    return found


def box(halves, motion, seconds):
    """`motion` gives its middle and its turn about Z at each time, or None while it is not there."""
    poses = []
    for sample in range(round(seconds * RATE) + 2):
        if own := motion(sample / RATE):
            cos, sin = np.cos(own[3]), np.sin(own[3])
            poses += [*(np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)]) * np.c_[list(halves)]).ravel(), *own[:3]]
        else:
            poses += [0.0] * 12
    return Obstacle("Box", tuple(np.round(poses, 3).tolist()))


def gaps_to(frames, fps, halves, motion):
    """From each body to the box, in plan, in each frame that has the box."""
    found = []
    for number, rows in enumerate(frames):
        if own := motion(number / fps):
            local = (rows["x"] - own[0] + 1j * (rows["y"] - own[1])) * np.exp(-1j * own[3])
            out = np.abs([local.real, local.imag]).T - halves[:2]
            found.append(np.hypot(*out.clip(0).T) + out.max(axis=1).clip(max=0) - rows["radius"])
    return np.concatenate(found)


def top_speed(frames, fps):
    return max(np.linalg.norm(np.diff(places(own), axis=0), axis=1).max(initial=0) for own in trails(frames)) * fps
