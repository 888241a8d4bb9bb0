import bpy
from scenes import adjusted, cleared, close, controls, marked, status, undone_and_redone

from throng.blender.passages.carving import result_of
from throng.blender.viewport.picking import View


def passage(window):
    return window.scene.objects["Passage"]


def faces(window, rock="Cube"):
    result = result_of(window.scene.objects[rock])
    return len(result.data.polygons) if result else 0


def drawn(window):
    window.scene.objects["Cube"].scale = (12, 12, 6)
    yield from marked(window)
    yield from window.look(distance=55, tilt=1.0)
    yield from window.tool("passage")
    yield from window.click((0, -12, -1.2), (-3, -2, 0), (5, 8, 0))
    yield from window.key("RET")


def test_a_passage_is_drawn_into_rock(window):
    yield from drawn(window)
    assert close(controls(passage(window))[1:], [(-3, -2, 0), (5, 8, 0)], 0.3)
    assert status(window).problems == [], status(window).problems
    assert result_of(window.scene.objects["Cube"]).ray_cast((0, -20, 0), (0, 1, 0))[1].y > -10
    yield from adjusted(window, radius=1.2)
    assert close(passage(window).throng_passage.radius, 1.2, 1e-6)
    yield from undone_and_redone(
        window, lambda: (faces(window) > 0, window.scene.objects["Cube"].hide_render), (False, False)
    )


def test_on_flat_ground_it_goes_down(window):
    with window.context():
        bpy.ops.mesh.primitive_plane_add(size=80)
    yield from cleared(window)
    yield from window.look(distance=80)
    yield from window.menu("throng passage")
    yield from window.click((-20, 0, 0), (0, 3, 0), (20, 0, 0))
    yield from window.key("RET")
    assert (controls(passage(window))[-1, 2] < -4, faces(window, "Plane") > 1000) == (True, True)


def test_a_branch_starts_on_a_point_of_a_passage_that_was_just_deselected(window):
    yield from drawn(window)
    joint = tuple(controls(passage(window))[1])
    yield from window.key("A", alt=True)
    yield from window.click(joint, (8, -4, joint[2]))
    yield from window.key("RET")
    assert close(controls(window.scene.objects["Passage.001"])[0], joint, 1e-4)


def test_gizmos_move_a_point_and_the_mesh_follows(window):
    yield from drawn(window)
    point, before = tuple(controls(passage(window))[1]), faces(window)
    yield from window.press(point)
    yield from window.move((-7, -2, point[2]))
    yield from window.until(lambda: faces(window) != before, 20)
    yield from window.release()
    assert close(controls(passage(window))[1], (-7, -2, point[2]), 0.15)
    yield from undone_and_redone(window, lambda: faces(window), before)

    point = tuple(controls(passage(window))[1])
    with window.context():
        metre = 1 / View(bpy.context).units_a_pixel(passage(window).data.splines[0].bezier_points[1].co)
    x, y = window.pixel(point)
    yield from window.drag((x + 2 * metre, y), (x + 2.5 * metre, y), (x + 3 * metre, y))
    assert close(passage(window).data.splines[0].bezier_points[1].radius, 1.5, 0.05)
    yield from window.drag((x, y + 26), (x, y + 10), (x, y + 26 - metre))
    assert close(controls(passage(window))[1], (*point[:2], point[2] - 1), 0.1)
