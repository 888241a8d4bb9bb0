"""Small worlds, and a judge of their frames that shares no code with the engine's geometry."""

import hashlib
import importlib.util
import tempfile
import tomllib
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from throng.engine.bake import bake
from throng.engine.cache.frames import read_frame
from throng.engine.crowds import settings as crowds
from throng.engine.maps.importing import import_map
from throng.engine.packed_shape import Shape
from throng.engine.particles.settings import Placed
from throng.engine.shapes import ball_triangles
from throng.engine.streets import Road, Streets, plain_strips
from throng.engine.traffic.settings import Settings
from throng.engine.world import Population, World

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
VERSION = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))["version"]


def road(*points, forward=1, backward=1, kmh=50, width=3.25, id=None, strips=None, **more):
    points = tuple(tuple(map(float, (*point, 0)[:3])) for point in points)
    number = id or f"{zlib.crc32(repr(points).encode()):x}"
    return Road(f"Road {number}", number, points, strips or plain_strips(forward, backward, width), kmh / 3.6, **more)


def crossroads(reach=100, **section):
    return [road((-reach, 0), (reach, 0), id="x", **section), road((0, -reach), (0, reach), id="y", **section)]


def circle(radius, points=48):
    angles = np.arange(points) * 2 * np.pi / points
    ring = (radius * np.column_stack([np.cos(angles), np.sin(angles)])).tolist()
    return [*ring, ring[0]]


def random_roads(seed):
    rng = np.random.default_rng(seed)
    roads = []
    for _ in range(rng.integers(3, 7)):
        angle = rng.uniform(0, 2 * np.pi)
        line = np.linspace(-170, 170, 5)[:, None] * (np.cos(angle), np.sin(angle))
        line += rng.uniform(-70, 70, 2) + rng.uniform(-20, 20, (5, 2))
        section = {"forward": int(rng.integers(1, 3)), "backward": int(rng.integers(0, 3))}
        roads.append(road(*line.round(2).tolist(), **section, kmh=int(rng.choice([30, 50, 70]))))
    return roads


def world(roads, count, seconds=20, fps=10, seed=0, warm_up=0, **settings):
    streets = roads if isinstance(roads, Streets) else Streets(tuple(roads))
    traffic = Population("Traffic", "traffic", Settings(count, **settings).as_dict())
    return World(streets, (traffic,), seconds, fps, seed, warm_up)


def with_people(scene, count, **settings):
    people = Population("People", "crowds", crowds.Settings(count, **settings).as_dict())
    return replace(scene, populations=(people, *scene.populations))


def ball(radius):
    return Placed(Shape.of("Ball", ball_triangles(8) * radius), filled=True)


def frames_in(folder):
    return [read_frame(folder, int(path.stem)) for path in sorted(folder.glob("*.ply"))]


def simulate_all(device, scene):
    with tempfile.TemporaryDirectory() as folder:
        return [frames_in(Path(folder) / stored.folder) for stored in bake(device, scene, Path(folder)).populations]


def simulate(device, scene):
    return simulate_all(device, scene)[0]


def digest(frames):
    return hashlib.sha256(b"".join(frame.tobytes() for frame in frames)).hexdigest()


def trails(frames):
    """Each agent's rows, in order."""
    rows = np.concatenate(frames)
    rows = rows[np.argsort(rows["agent"], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(rows["agent"])) + 1)


def places(rows):
    return np.column_stack([rows[axis] for axis in "xyz"]).astype(float)


def colours(rows):
    return np.column_stack([rows[part] for part in "rgb"]).astype(float)


def wrapped(angles):
    return np.angle(np.exp(1j * angles))


def footprints(rows):
    corners = (rows["length"][:, None] * (1, -1, -1, 1) + 1j * rows["width"][:, None] * (1, 1, -1, -1)) / 2
    corners = corners * np.exp(1j * rows["yaw"][:, None]) + (rows["x"] + 1j * rows["y"])[:, None]
    return shapely.polygons(np.dstack([corners.real, corners.imag]))


def assert_sound(frames, fps):
    """Nothing overlaps, brakes impossibly, spins or slides."""
    for number, rows in enumerate(frames, 1):
        shapes = footprints(rows)
        a, b = shapely.STRtree(shapes).query(shapes, "intersects")
        hit = (a < b) & (np.abs(rows["z"][a] - rows["z"][b]) < 3)
        assert not hit.any(), f"frame {number}: {rows['agent'][a[hit]]} overlap {rows['agent'][b[hit]]}"
    for trail in trails(frames):
        who = f"vehicle {trail['agent'][0]}"
        velocity = np.diff(places(trail), axis=0) * fps
        turning = wrapped(np.diff(trail["yaw"]))
        slip = wrapped(np.arctan2(velocity[:, 1], velocity[:, 0]) - trail["yaw"][:-1] - turning / 2)
        assert (np.linalg.norm(np.diff(velocity, axis=0), axis=1) * fps < 12).all(), f"{who} jumps"
        assert (np.abs(turning) * fps < 2).all(), f"{who} spins"
        assert (np.abs(slip[np.hypot(*velocity[:, :2].T) > 1]) < np.radians(12)).all(), f"{who} slides"


def assert_apart(people, vehicles):
    """No vehicle touches a person."""
    for number, (walking, driving) in enumerate(zip(people, vehicles, strict=True), 1):
        a, b = shapely.STRtree(footprints(driving)).query(
            shapely.points(walking["x"], walking["y"]), "dwithin", walking["radius"]
        )
        hit = np.abs(walking["z"][a] - driving["z"][b]) < 2
        assert not hit.any(), f"frame {number}: {driving['agent'][b[hit]]} touch {walking['agent'][a[hit]]}"


def outside_audit(folder, fps):
    spec = importlib.util.spec_from_file_location("audit_traffic", SHARED / "tools" / "audit_traffic.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.audit(folder, fps)


def osm(ways, nodes=None, extra="", origin=(10.0, 50.0)):
    """An .osm file's text. A way is (points in metres, tags); ways share a node where they share a point."""
    ids = {}
    body = ""
    for number, (points, tags) in enumerate(ways, 1):
        refs = "".join(f'<nd ref="{ids.setdefault(tuple(point), len(ids) + 1)}"/>' for point in points)
        body += f'<way id="{number}">{refs}{_tags({"highway": "residential"} | tags)}</way>\n'
    head = "".join(
        f'<node id="{number}" lon="{origin[0] + x / 71695.8:.7f}" lat="{origin[1] + y / 111229.1:.7f}">'
        f"{_tags((nodes or {}).get((x, y), {}))}</node>\n"
        for (x, y), number in ids.items()
    )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6">\n{head}{body}{extra}</osm>\n'


def imported(text, **options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "map.osm").write_text(text, encoding="utf-8")
        return import_map(path, **options)


def restriction(kind, *members):
    listed = "".join(f'<member type="{t}" ref="{ref}" role="{role}"/>' for t, ref, role in members)
    return f'<relation id="1">{listed}{_tags({"type": "restriction", "restriction": kind})}</relation>\n'


def _tags(tags):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())


CROSS_MAP = osm([([(-120, 0), (0, 0), (120, 0)], {"name": "Straße 路"}), ([(0, -120), (0, 0), (0, 120)], {})])
