"""Where each hero fits. That is measured on the device, so the viewport has the worker do it."""

import numpy as np

from ...compute.device import Device
from ...roads.network import compiled
from ...world import World
from ..prepare import Prepared, prepare
from ..settings import Settings
from .hero_route import Room


def room_of(prepared: Prepared, kind: int) -> Room:
    lanes, own = prepared.fixed["lanes"], prepared.fixed["kinds"][kind]
    classes = np.concatenate([lanes["classes"], prepared.fixed["turns"]["classes"]])
    return Room(float(own["length"]), classes >> own["access"] & 1 > 0, lanes["clear"], lanes["hold"])


def measure_rooms(device: Device, world: World) -> list[Room]:
    """For a world of traffic alone. They leave out two-stage boxes, which the viewport lacks and no hero uses."""
    network = compiled(world.streets)
    prepared = prepare(device, world, network, Settings.from_dict(world.populations[0].settings))
    numbers = {id(own): n for n, own in enumerate([*prepared.network.lanes, *prepared.network.turns])}
    tracks, lanes = [numbers[id(own)] for own in (*network.lanes, *network.turns)], len(network.lanes)
    rooms = (room_of(prepared, kind) for kind in range(-len(world.heroes), 0))
    return [Room(own.length, own.allowed[tracks], own.clear[:lanes], own.hold[:lanes]) for own in rooms]
