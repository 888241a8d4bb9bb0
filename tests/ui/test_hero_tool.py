import numpy as np
from scenes import adjusted, close, crossroads, status, undone_and_redone

from throng.blender.directing.heroes import heroes_of, marks_of, route_points


def routes(window):
    return [(route_points(obj) + obj.location).round(1).tolist() for obj in heroes_of(window.scene)]


def marks(window):
    found = (own for hero in heroes_of(window.scene) for own in marks_of(hero, window.scene))
    return [(own.throng_mark.at, own.throng_mark.until * own.throng_mark.use_until) for own in found]


def drawn(window):
    yield from crossroads(window)
    yield from window.look(distance=110)
    yield from window.tool("hero", "draw_hero", system="traffic")
    yield from window.click((-35, -1, 0), (1, 30, 0))
    yield from window.key("RET")


def test_a_route_is_clicked_onto_lanes_and_brings_its_population(window):
    yield from drawn(window)
    (route,) = routes(window)
    lanes = np.vstack([lane.points for lane in status(window).network.lanes])
    assert close(route, [(-35, -1, 0), (1, 30, 0)], 1.5)
    assert all(np.linalg.norm(lanes - point, axis=1).min() < 0.6 for point in route)
    assert "Traffic" in window.scene.objects
    yield from undone_and_redone(window, lambda: routes(window), [])


def test_escape_leaves_no_hero(window):
    yield from crossroads(window)
    yield from window.tool("hero", "draw_hero", system="crowds")
    yield from window.click((-20, -5, 0), (-5, -5, 0))
    yield from window.key("ESC")
    assert not routes(window) and "People" not in window.scene.objects


def test_a_mark_is_set_for_the_current_frame_or_an_easy_one(window):
    yield from drawn(window)
    yield from window.click((-21, -1.6, 0), shift=True)
    ((frame, _),) = marks(window)
    assert 35 < frame < 65  # Fourteen metres on.
    yield from undone_and_redone(window, lambda: marks(window), [])
    window.scene.frame_set(150)
    yield from window.click((1.6, 20, 0), shift=True)
    assert marks(window)[1] == (150, 0)
    yield from adjusted(window, at=140, wait=30)
    assert marks(window) == [(frame, 0), (140, 170)]
