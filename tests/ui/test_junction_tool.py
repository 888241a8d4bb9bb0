import bpy
from scenes import crossroads, status, undone_and_redone

from throng.blender import watch
from throng.blender.junctions.arrows import arrows_of
from throng.blender.junctions.properties import active_rule, active_turn
from throng.blender.overlays.drawing import paints


def chosen(window):
    yield from crossroads(window)
    yield from window.tool("junction")
    yield from window.click((1, 1, 0))


def on_arrow(window, start):
    rule = active_rule(window.scene)
    (arrow,) = (own for own in arrows_of(status(window).network, rule) if rule.turns[own.turn].name.startswith(start))
    return tuple(arrow.points[3])


def outcomes(window):
    return {turn.name.split(" to ")[0]: turn.outcome for turn in active_rule(window.scene).turns}


def test_a_click_chooses_a_junction_and_one_on_an_arrow_bans_its_turn(window):
    yield from chosen(window)
    yield from undone_and_redone(window, lambda: len(window.scene.throng_junctions.rules), 0)
    yield from window.click(on_arrow(window, "From W, left"))
    assert active_turn(window.scene).name.startswith("From W, left")
    yield from window.key("B")
    yield from window.until(lambda: outcomes(window)["From W, left"] == "Banned", 10)
    assert len(status(window).network.turns) == 11
    yield from undone_and_redone(
        window,
        lambda: (
            active_turn(window.scene).turn_class
            if any(turn.turn_class != "auto" for turn in active_rule(window.scene).turns)
            else "auto"
        ),
        "auto",
    )


def test_an_arrow_s_menu_adds_a_pocket(window):
    yield from chosen(window)
    yield from window.click(on_arrow(window, "From S, left"))
    yield from window.key("T")
    assert max(len(way.lanes) for way in status(window).network.carriageways) == 2
    yield from undone_and_redone(window, lambda: sum(turn.pocket for turn in active_rule(window.scene).turns), 0)


def test_a_click_adds_a_turn_to_the_highlighted_phase(window):
    yield from chosen(window)
    rule = active_rule(window.scene)
    rule.control, rule.shown_phase = "signals", 1
    yield from window.until(lambda: rule.plan, 10)
    arrows = arrows_of(status(window).network, rule)
    red = next(own for own in arrows if own.colour[3] < 0.5 and "right" in rule.turns[own.turn].name)
    yield from window.click(tuple(red.points[3]))
    assert list(active_rule(window.scene).turns[red.turn].phases[:2]) == [True, True]
    yield from undone_and_redone(window, lambda: len(active_rule(window.scene).phases), 0)


def test_a_roundabout_s_turns_can_be_clicked_too(window):
    yield from chosen(window)
    active_rule(window.scene).control = "roundabout"
    yield from window.until(lambda: len(status(window).network.junctions) == 4, 10)
    yield from window.look(distance=110)
    arrow = arrows_of(status(window).network, active_rule(window.scene))[-1]
    yield from window.click(tuple(arrow.points[-6]))
    assert active_rule(window.scene).active_turn == arrow.turn


def test_a_click_on_a_roundabout_s_island_chooses_it(window):
    yield from chosen(window)
    active_rule(window.scene).control = "roundabout"
    with window.context():
        bpy.ops.throng.draw_road(points=[{"name": "", "place": (80, y, 0)} for y in (-50, 50)])
        bpy.ops.throng.pick_junction(place=(80, 0, 0))
    assert active_rule(window.scene).control == "auto"
    yield from window.click((1, 1, 0))
    assert active_rule(window.scene).control == "roundabout"


def test_a_phase_s_arrows_go_with_its_signals(window):
    def has_arrows():
        with window.context():
            watch.refresh(window.scene)
            list(paints(bpy.context))
        return "arrows" in status(window).paints

    yield from chosen(window)
    yield from window.tool("road")
    rule = active_rule(window.scene)
    rule.control, rule.shown_phase = "signals", 1
    assert has_arrows()
    rule.control = "signs"
    assert not has_arrows()
