"""Where Add People centres them."""

import bpy
import pytest

from support import road
from throng.blender.roads.streets import add_streets
from throng.engine.presets import read_preset
from throng.engine.streets import Streets


def centre_of_new_people(scene, streets, cursor=(0, 0, 0)):
    add_streets(scene, "Town", streets)
    scene.cursor.location = cursor
    bpy.ops.throng.add_population(system="crowds")
    return tuple(scene.objects["People"].throng_crowds.centre)


@pytest.mark.parametrize("name", ["crossroads", "roundabout", "city-grid"])
def test_a_presets_people_are_in_its_middle(scene, name):
    assert centre_of_new_people(scene, read_preset(name).streets) == pytest.approx((0, 0))


@pytest.mark.parametrize(
    ("cursor", "centre"),
    [((300, 20, 0), (300, 20)), ((300, 20, 900), (300, 20)), ((300, 800, 0), (300, 0))],
    ids=["beside the road", "high above it", "far from it"],
)
def test_they_follow_a_cursor_between_a_roads_points(scene, cursor, centre):
    streets = Streets((road((-1000, 0), (1000, 0)),))
    assert centre_of_new_people(scene, streets, cursor) == pytest.approx(centre)


def test_they_go_to_the_town_if_the_cursor_was_left_on_the_way_to_it(scene):
    side_streets = [road((x, -150), (x, 150)) for x in (700, 800, 900)]
    streets = Streets((road((0, 0), (1000, 0)), *side_streets))
    assert centre_of_new_people(scene, streets) == pytest.approx((800, 0), abs=50)
