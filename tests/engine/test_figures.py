import numpy as np
import pytest

from throng.engine import rounded
from throng.engine.crowds import figure
from throng.engine.crowds.settings import LEG
from throng.engine.mesh import Mesh


def volume(mesh):
    """It is negative if the faces look inward."""
    vertices, corners, sizes, _ = mesh.arrays()
    faces = np.split(vertices[corners], np.cumsum(sizes)[:-1])
    return sum(np.cross(face[1:-1], face[2:]).sum(axis=0) @ face[0] for face in faces) / 6


@pytest.mark.parametrize(
    ("add", "shape", "expected"),
    [
        (rounded.ball, ((5, 5, 5), (1, 2, 3)), 8 * np.pi),
        (rounded.dome, ((5, 5, 5), (1, 2, 3), 0.7), 4.5 * np.pi),
        (rounded.loft, ([(1, 4, 6, 2), (4, 4, 6, 2)],), 6 * np.pi),
        (rounded.sleeve, ([(5, 5, 5), (8, 5, 1)], [1, 1]), 5 * np.pi + 4 / 3 * np.pi),
    ],
)
def test_a_rounded_solid_is_closed_and_faces_out(add, shape, expected):
    add(mesh := Mesh(), *shape, "Skin", 32)
    assert volume(mesh) == pytest.approx(expected, rel=0.04)


def test_a_person_stands_on_the_ground_and_is_light():
    trunk, leg, arm = (make().arrays() for make in (figure.trunk, figure.leg, figure.arm))
    assert (leg[0][:, 2].min(), trunk[0][:, 2].max()) == pytest.approx((-LEG, 1.745), abs=0.01)
    assert sum(len(part[2]) for part in (trunk, leg, leg, arm, arm)) < 1000
