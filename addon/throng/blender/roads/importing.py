"""A map file into a scene."""

from pathlib import Path
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...engine.client import require
from ...engine.roads import polyline
from .. import staging
from .curves import add_roads, read_streets, roads_collection
from .surface import compile_network, update_surface

if TYPE_CHECKING:
    from ...engine.roads.network import Network

CREDIT = "Map data © OpenStreetMap contributors, ODbL"


def import_map(scene: bpy.types.Scene, path: Path, drive_side: str) -> "Network":
    require("osmium")
    require("shapely")
    from ...engine.maps.osm import read_osm

    roads = read_osm(path)
    read_streets(scene)  # A fault in the roads already there must stop this before anything is added.
    scene.throng.drive_side = drive_side
    collection = roads_collection(scene, path.name.split(".")[0] or "Map")
    collection["credit"] = CREDIT
    add_roads(collection, roads)
    streets = read_streets(scene)
    network = compile_network(streets)
    update_surface(scene, streets, network)
    staging.show_whole_streets(400)
    return network


def frame_busiest_place(scene: bpy.types.Scene, network: "Network") -> None:
    """Add a camera that looks at wherever most lanes and turns are."""
    tracks = network.tracks or network.junctions[0].pieces
    points = np.vstack([track.points[::8] for track in tracks])
    _, cell, counts = np.unique(np.floor(points[:, :2] / 50), axis=0, return_inverse=True, return_counts=True)
    target = points[cell.ravel() == counts.argmax()].mean(axis=0)
    for _ in range(5):
        target = points[polyline.norm(points - target) < 40].mean(axis=0)
    staging.add_camera(scene, target + np.array([52, -72, 56]), target, lens=40)
