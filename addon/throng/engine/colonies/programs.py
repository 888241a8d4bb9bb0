"""The ants' kernels, built for one device and one choice of behaviours."""

from ..compute.device import Device, Kernel
from ..compute.rota import SEAT, Rota
from . import layout
from .frames import ROW
from .settings import CHANNELS

_COMMON = tuple(f"common/{name}.cl" for name in ("maths", "random", "now", "vectors", "claim", "lanes", "rota"))
_GROUND = ("flat", "tiles", "cells", "shares")
_TICK = ("planes", "sense", "ant", "steer", "signs", "step", "fetch")


def build(device: Device, options: dict[str, bool], channels: tuple[str, ...], rota: Rota) -> dict[str, Kernel]:
    """A behaviour that is off is not compiled."""
    chosen = {f"PLANE_{name.upper()}": channels.index(name) if name in channels else -1 for name in CHANNELS}
    chosen |= {f"WITH_{name.upper()}": int(value) for name, value in options.items()}
    kernels: dict[str, Kernel] = {}
    for names, lanes, own in (
        (("paint", "start", "tally", "order"), 1, {}),
        (("surface", "pose"), device.lanes, {}),
        ((*_TICK, "start", "scent", "social", "surface", "events", "attend"), 1, chosen),
        ((*_TICK, "walk", "mark"), device.lanes, chosen),
    ):
        structs, constants = layout.declared(lanes)
        constants |= rota.constants | own
        sources = (f"colonies/{name}.cl" for name in (*_GROUND, *names))
        kernels |= device.program(*_COMMON, *sources, structs=(*structs, SEAT, ROW), constants=constants)
    return kernels
