"""An id is taken only from the population that is meant."""

import bpy
import pytest

from blender_support import census
from throng.blender.agents.fixes import picked
from throng.blender.playback.keyed import AGENT, keyed_agents

ops = bpy.ops.throng


@pytest.fixture
def both(scene, traffic):
    """Ten vehicles and twenty people, baked."""
    ops.add_population(system="crowds")
    scene.objects["People"].throng_crowds.count = 20
    scene.frame_end = 3
    assert ops.bake() == {"FINISHED"}
    return traffic, scene.objects["People"]


def converted(populations):
    return [sorted(obj[AGENT] for obj in keyed_agents(population)) for population in populations]


def test_convert_takes_ids_from_one_population(both):
    before = census()
    with pytest.raises(RuntimeError, match='Both "People" and "Traffic" have an agent 3'):
        ops.convert(which="IDS", ids="3, 15")
    with pytest.raises(RuntimeError, match='no baked population of its own called "Cars"'):
        ops.convert(which="IDS", ids="3", population="Cars")
    assert census() == before
    ops.convert(which="IDS", ids="3, 15", population="Traffic")
    assert converted(both) == [[3], []]
    ops.convert(which="IDS", ids="16")
    assert converted(both) == [[3], [16]]
    both[1].select_set(True)
    ops.convert(which="IDS", ids="4")
    assert converted(both) == [[3], [4, 16]]


def test_picking_takes_an_id_from_one_population(scene, both):
    with pytest.raises(RuntimeError, match='Both "People" and "Traffic" have an agent 3'):
        ops.pick_agent(agent=3)
    ops.pick_agent(agent=16)
    assert (picked(scene).id_data, picked(scene).agent) == (both[1], 16)
    ops.pick_agent(population="")
    assert picked(scene) is None
