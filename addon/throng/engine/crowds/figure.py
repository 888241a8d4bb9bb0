"""The built-in person. It stands on the origin and faces +X, and each limb hangs from its own origin."""

from ..mesh import Mesh
from ..rounded import ball, dome, loft, sleeve
from .settings import LEG

HIP, SHOULDER = (0.0, 0.085, LEG), (0.0, 0.195, 1.375)  # On the left.


def trunk() -> Mesh:
    mesh = Mesh()
    hips = [
        (0.79, -0.03, 0.03, 0.05),
        (0.83, -0.085, 0.075, 0.14),
        (0.9, -0.102, 0.09, 0.166),
        (1.0, -0.09, 0.09, 0.15),
    ]
    loft(mesh, hips, "Trousers", 12)
    shirt = [(0.94, -0.108, 0.106, 0.176), (0.955, -0.114, 0.111, 0.182), (1.1, -0.098, 0.105, 0.16)]
    shirt += [(1.27, -0.112, 0.122, 0.18), (1.38, -0.1, 0.095, 0.215), (1.43, -0.078, 0.065, 0.2)]
    loft(mesh, [*shirt, (1.475, -0.05, 0.035, 0.06)], "Shirt", 12)
    sleeve(mesh, [(-0.005, 0, 1.46), (0.01, 0, 1.56)], [0.047, 0.044], "Skin")
    ball(mesh, (0.018, 0, 1.618), (0.098, 0.084, 0.113), "Skin")
    ball(mesh, (0.11, 0, 1.605), (0.017, 0.014, 0.021), "Skin", 6)
    dome(mesh, (0.014, 0, 1.622), (0.113, 0.095, 0.124), 0.72, "Hair")
    return mesh


def leg() -> Mesh:
    mesh = Mesh()
    shoe = [(0.0, -0.07, 0.15, 0.048), (0.03, -0.075, 0.155, 0.054), (0.06, -0.068, 0.115, 0.046)]
    loft(mesh, [(z - LEG, *rest) for z, *rest in (*shoe, (0.095, -0.05, 0.04, 0.036))], "Tyre")
    joints = [(-0.008, 0, 0.11 - LEG), (-0.008, 0, -0.56), (0.016, 0, -0.41), (0.008, 0, -0.15), (0, 0, 0)]
    sleeve(mesh, joints, [0.047, 0.058, 0.061, 0.08, 0.082], "Trousers", 10)
    return mesh


def arm() -> Mesh:
    mesh = Mesh()
    sleeve(mesh, [(0.055, 0, -0.51), (0.005, 0, -0.34), (-0.01, 0, -0.26)], [0.026, 0.037, 0.038], "Skin")
    ball(mesh, (0.07, 0, -0.555), (0.037, 0.026, 0.056), "Skin", 8)
    sleeve(mesh, [(-0.012, 0, -0.24), (-0.006, 0, -0.12), (0, 0, 0)], [0.046, 0.052, 0.052], "Shirt")
    return mesh
