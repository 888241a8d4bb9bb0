"""The built-in person. It stands on the origin and faces +X, and each limb hangs from its own origin."""

from ..mesh import Mesh
from ..shapes import Deck, stack
from .settings import LEG

HIP, SHOULDER = (0.0, 0.085, LEG), (0.0, 0.215, 1.40)  # On the left.


def trunk() -> Mesh:
    mesh = Mesh()
    stack(mesh, [Deck(0.84, -0.09, 0.09, 0.16, "Trousers"), Deck(0.98, -0.1, 0.1, 0.165, "Trousers")], 0.05)
    shirt = [Deck(0.96, -0.11, 0.11, 0.175, "Shirt"), Deck(1.3, -0.11, 0.125, 0.185, "Shirt")]
    stack(mesh, [*shirt, Deck(1.43, -0.09, 0.08, 0.19, "Shirt"), Deck(1.47, -0.05, 0.04, 0.07, "Shirt")], 0.06)
    head = [Deck(1.45, -0.04, 0.04, 0.045, "Skin"), Deck(1.51, -0.04, 0.06, 0.05, "Skin")]
    stack(mesh, [*head, Deck(1.56, -0.075, 0.1, 0.075, "Skin"), Deck(1.68, -0.08, 0.1, 0.08, "Skin")], 0.045)
    hair = [Deck(1.55, -0.095, -0.02, 0.07, "Hair"), Deck(1.67, -0.105, 0.105, 0.088, "Hair")]
    stack(mesh, [*hair, Deck(1.72, -0.085, 0.08, 0.075, "Hair"), Deck(1.745, -0.04, 0.04, 0.035, "Hair")], 0.045)
    return mesh


def leg() -> Mesh:
    mesh = Mesh()
    stack(mesh, [Deck(-LEG, -0.07, 0.15, 0.05, "Tyre"), Deck(0.08 - LEG, -0.06, 0.06, 0.045, "Tyre")], 0.03)
    shin = [Deck(0.07 - LEG, -0.055, 0.05, 0.05, "Trousers"), Deck(-0.42, -0.055, 0.07, 0.06, "Trousers")]
    stack(mesh, [*shin, Deck(0.03, -0.085, 0.085, 0.078, "Trousers")], 0.04)
    return mesh


def arm() -> Mesh:
    mesh = Mesh()
    stack(mesh, [Deck(-0.62, 0.01, 0.07, 0.022, "Skin"), Deck(-0.3, -0.04, 0.04, 0.036, "Skin")], 0.02)
    stack(mesh, [Deck(-0.33, -0.05, 0.05, 0.042, "Shirt"), Deck(0.03, -0.055, 0.055, 0.042, "Shirt")], 0.025)
    return mesh
