"""The shapes of the built-in vehicles. Each stands on the origin, faces +X, and fills its kind's length and width."""

import numpy as np

from ..mesh import Mesh
from ..rounded import ball, loft, sleeve
from ..shapes import Deck, box, drum, prism, stack
from ..streets import AXLE
from .settings import Kind

_PROUD = 0.01  # Lamps and wheels stand this far out from the bodywork.


def body(kind: Kind) -> Mesh:
    """All but the wheels."""
    mesh = Mesh()
    {"Car": _car, "Van": _van, "Bus": _bus, "Scooter": _scooter}[kind.name](mesh, kind)
    return mesh


def wheel(kind: Kind) -> Mesh:
    """About its own hub, with spokes that show it turning."""
    mesh, radius, width = Mesh(), kind.wheel_radius, _tyre_width(kind)
    drum(mesh, (0, 0, 0), radius, width - 2 * _PROUD, "Tyre")
    drum(mesh, (0, 0, 0), radius * 0.62, width - _PROUD, "Trim")
    box(mesh, (0, 0, 0), (radius * 1.1, width, radius * 0.22), "Tyre")
    return mesh


def hubs(kind: Kind) -> list[tuple[float, float, float]]:
    sides = [0.0] if kind.leans else [hand * (kind.width - _tyre_width(kind)) / 2 for hand in (1, -1)]
    return [(end * AXLE * kind.length, y, kind.wheel_radius) for end in (1, -1) for y in sides]


def _tyre_width(kind: Kind) -> float:
    return 0.15 if kind.leans else 0.27


def _car(mesh: Mesh, kind: Kind) -> None:
    end, side = kind.length / 2 - _PROUD, kind.width / 2 - 2 * _PROUD
    decks = [
        Deck(0.20, 0.12 - end, end - 0.12, side - 0.05, "Tyre"),
        Deck(0.34, -end, end, side, "Body"),
        Deck(0.76, -end, end, side, "Body"),
        Deck(0.88, 0.05 - end, end - 0.25, side - 0.03, "Body"),
        Deck(0.95, 0.30 - end, 1.10, side - 0.07, "Glass", "Body"),
        Deck(1.38, 0.85 - end, 0.40, side - 0.21, "Body"),
        Deck(1.44, 1.05 - end, 0.20, side - 0.30, "Body"),
    ]
    stack(mesh, decks, 0.17)
    pillar = [Deck(0.95, -0.42, -0.3, side - 0.062, "Body"), Deck(1.38, -0.46, -0.36, side - 0.202, "Body")]
    stack(mesh, pillar, 0.005)
    _fittings(mesh, kind, 0.67)


def _van(mesh: Mesh, kind: Kind) -> None:
    end, side = kind.length / 2 - _PROUD, kind.width / 2 - 2 * _PROUD
    decks = [
        Deck(0.24, 0.08 - end, end - 0.1, side - 0.04, "Tyre"),
        Deck(0.48, -end, end, side, "Body"),
        Deck(0.98, -end, end, side, "Body"),
        Deck(1.25, -end, end - 0.65, side, "Body"),
    ]
    stack(mesh, decks, 0.14)
    cab = [
        Deck(1.25, 0.55, end - 0.68, side - 0.02, "Glass", "Body"),
        Deck(1.90, 0.55, end - 1.20, side - 0.09, "Body"),
        Deck(2.20, 0.55, end - 1.65, side - 0.16, "Body"),
    ]
    stack(mesh, cab, 0.12)
    hold = [Deck(1.25, -end, 0.8, side, "Body"), Deck(2.14, -end, 0.8, side - 0.06, "Body")]
    stack(mesh, [*hold, Deck(2.24, 0.08 - end, 0.75, side - 0.16, "Body")], 0.14)
    _fittings(mesh, kind, 0.86)


def _bus(mesh: Mesh, kind: Kind) -> None:
    end, side = kind.length / 2 - _PROUD, kind.width / 2 - 2 * _PROUD
    decks = [
        Deck(0.32, -end, end, side, "Livery"),
        Deck(1.35, -end, end, side, "Bus Window", "Livery"),
        Deck(2.50, -end, end - 0.12, side, "Livery"),
        Deck(2.85, -end, end - 0.16, side, "White"),
        Deck(2.98, 0.15 - end, end - 0.35, side - 0.15, "White"),
    ]
    stack(mesh, decks, 0.16)
    for x in np.linspace(-end, end, 8)[1:-1]:
        box(mesh, (x, 0, 1.93), (0.12, 2 * side + _PROUD, 1.16), "Livery")
    stack(mesh, [Deck(2.98, -2.6, -0.2, 0.8, "Trim"), Deck(3.18, -2.5, -0.35, 0.7, "Trim")], 0.15)
    box(mesh, (end - 0.15, 0, 2.68), (0.06, 1.5, 0.22), "Destination")
    _fittings(mesh, kind, 0.8)


def _fittings(mesh: Mesh, kind: Kind, height: float) -> None:
    """Wheel arches, grille, number plates and lamps."""
    side, nose, radius = kind.width / 2, kind.length / 2, kind.wheel_radius
    angles = np.linspace(-1.65, 1.65, 11)
    arch = (radius + 0.07) * np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])
    for x in (AXLE * kind.length, -AXLE * kind.length):
        right, left = (arch + (x, hand * (side - 1.6 * _PROUD), radius) for hand in (-1, 1))
        prism(mesh, right, left, "Tyre")
    box(mesh, (nose - 0.05, 0, height - 0.01), (0.09, kind.width - 1.32, 0.13), "Tyre")
    for x in (nose - 0.05, 0.05 - nose):
        box(mesh, (x, 0, height - 0.21), (0.09, 0.46, 0.11), "White")
    for hand, indicator in ((1, "Left Indicator"), (-1, "Right Indicator")):
        for end, lamp in ((1, "Headlamp"), (-1, "Brake Lamp")):
            box(mesh, (end * (kind.length / 2 - 0.05), hand * (side - 0.44), height), (0.1, 0.36, 0.15), lamp)
            box(mesh, (end * (kind.length / 2 - 0.14), hand * (side - 0.14), height), (0.22, 0.22, 0.15), indicator)


def _scooter(mesh: Mesh, kind: Kind) -> None:
    end = kind.length / 2
    box(mesh, (0.05, 0, 0.26), (0.62, 0.4, 0.08), "Tyre")
    tail = [Deck(0.3, -0.7, -0.1, 0.17, "Body"), Deck(0.58, 0.02 - end, -0.05, 0.21, "Body")]
    stack(mesh, [*tail, Deck(0.72, 0.04 - end, -0.05, 0.18, "Tyre"), Deck(0.8, -0.8, -0.1, 0.14, "Tyre")], 0.08)
    shield = [Deck(0.26, 0.28, 0.4, 0.21, "Body"), Deck(0.5, 0.33, end, 0.15, "Body")]
    stack(mesh, [*shield, Deck(0.64, 0.35, 0.66, 0.22, "Body"), Deck(1.04, 0.34, 0.48, 0.14, "Body")], 0.07)
    box(mesh, (0.38, 0, 1.06), (0.05, kind.width, 0.05), "Tyre")
    box(mesh, (0.49, 0, 1.0), (0.06, 0.16, 0.1), "Headlamp")
    box(mesh, (0.03 - end, 0, 0.64), (0.06, 0.2, 0.08), "Brake Lamp")
    for hand, indicator in ((1, "Left Indicator"), (-1, "Right Indicator")):
        box(mesh, (0.08 - end, hand * 0.19, 0.64), (0.08, 0.08, 0.07), indicator)
    _rider(mesh)


def _rider(mesh: Mesh) -> None:
    torso = [(0.78, -0.46, -0.2, 0.16), (0.87, -0.5, -0.19, 0.19), (1.05, -0.43, -0.18, 0.17)]
    torso += [(1.25, -0.37, -0.11, 0.195), (1.36, -0.31, -0.11, 0.19), (1.42, -0.25, -0.14, 0.07)]
    loft(mesh, torso, "Clothes")
    ball(mesh, (-0.17, 0, 1.545), (0.15, 0.13, 0.145), "Helmet")
    ball(mesh, (-0.105, 0, 1.54), (0.1, 0.108, 0.068), "Glass", 10)
    for hand in (1, -1):
        leg = [(-0.33, 0.11, 0.87), (-0.02, 0.18, 0.83), (0.12, 0.2, 0.76), (0.11, 0.17, 0.6), (0.07, 0.14, 0.4)]
        arm = [(-0.21, 0.19, 1.32), (0.03, 0.26, 1.14), (0.31, 0.27, 1.08)]
        for joints, radii, material in (
            (leg, [0.085, 0.072, 0.064, 0.058, 0.047], "Trousers"),
            (arm, [0.056, 0.047, 0.036], "Clothes"),
        ):
            sleeve(mesh, [(x, hand * y, z) for x, y, z in joints], radii, material)
        ball(mesh, (0.12, hand * 0.14, 0.34), (0.12, 0.052, 0.045), "Tyre", 8)
        ball(mesh, (0.37, hand * 0.27, 1.07), (0.05, 0.042, 0.04), "Skin", 6)
