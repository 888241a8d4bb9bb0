"""Follows docs/tutorial.md in Blender's window with the mouse, and remakes its pictures."""

import importlib
import math
import subprocess
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

sys.path.insert(0, str(Path(__file__).parent))
if TYPE_CHECKING:
    from window_driver import Steps, Window
driver = importlib.import_module("window_driver")

FOLDER = driver.ROOT / "docs" / "images" / "tutorial"


def picture(window: "Window", name: str) -> "Steps":
    window.draw_plainly(False)
    yield from window.settle(6)
    window.shot(FOLDER / f"{name}.jpg", "-quality", "82")
    window.draw_plainly(True)


def tutorial(window: "Window") -> "Steps":
    yield from window.move((600, 400))
    yield from window.key("DEL")
    yield from window.sidebar()
    yield from window.click_button('name="throng.road"')
    yield from window.click((230, 330))
    yield from window.click((1000, 700))
    yield from window.key("RET")
    yield from window.click((330, 760))
    yield from window.move((880, 270))
    yield from window.settle(12)
    yield from picture(window, "roads")
    yield from window.click(window.mouse)
    yield from window.key("RET")

    (junction,) = status(window.scene).network.junctions
    yield from window.click_button('name="throng.junction"')
    yield from window.click(junction.layout.middle)
    yield from window.look(junction.layout.middle, 75, 0.75, 0.8)
    yield from window.click_button("control", "TOOL_HEADER")
    yield from window.key("THREE")
    yield from window.until(lambda: window.scene.throng_junctions.rules[0].plan, 10)
    yield from picture(window, "junction")

    yield from window.click_button('name="throng.zone"')
    yield from window.click(tuple(junction.layout.turns[0].entry.points[-10]))
    yield from picture(window, "zone")

    for name in ("traffic", "people"):
        yield from window.menu("throng", name)
    yield from window.click_button("throng.set_stage")
    yield from bake(window)
    window.scene.frame_set(120)
    yield from picture(window, "baked")

    began, window.scene.render.filepath = time.monotonic(), f"{bpy.app.tempdir}render.png"
    bpy.ops.render.render(write_still=True)
    print(f"Rendered in {time.monotonic() - began:.0f} s")
    subprocess.run(["convert", window.scene.render.filepath, "-strip", FOLDER / "render.jpg"], check=True)
    yield from direct(window, junction)
    yield from compare(window)


def direct(window: "Window", junction: Any) -> "Steps":
    turn = max(junction.layout.turns, key=lambda own: math.dist(own.points[0], own.points[-1]))
    yield from window.look(junction.layout.middle, 110, 0.6, 0.8)
    yield from window.click_button('name="throng.hero"')
    yield from window.click(tuple(turn.entry.points[-35]), tuple(turn.exit.points[25]))
    yield from window.key("RET")
    window.scene.frame_set(220)
    yield from window.settle(12)
    yield from window.click(tuple(turn.exit.points[8]), shift=True)
    yield from bake(window)
    assert [own.is_met for own in status(window.scene).outcomes.values()] == [True]
    yield from window.open_only_panel(9)
    yield from window.button("throng.add_mark")
    yield from window.move((600, 300))
    yield from picture(window, "hero")


def compare(window: "Window") -> "Steps":
    first = window.scene
    first.objects["Traffic"].throng_traffic.demand = "FLOW"
    with window.context():
        bpy.ops.scene.new(type="FULL_COPY")
    yield from window.settle(12)
    window.scene.name, window.scene.throng_junctions.rules[0].control = "Roundabout", "roundabout"
    first.throng_compare.other, window.window.scene = window.scene, first
    yield from window.open_only_panel(13)
    yield from window.click_button("throng.compare(")
    last = importlib.import_module("throng.blender.comparing.running").Last
    yield from window.until(lambda: last.result or last.failure, 300)
    assert last.result, last.failure
    yield from picture(window, "compare")


def bake(window: "Window") -> "Steps":
    record = window.scene.objects["People"].throng_population
    before = record.folder
    yield from window.click_button("throng.bake(")
    yield from window.until(lambda: record.folder != before, 300)
    yield from window.settle(12)


def status(scene: bpy.types.Scene) -> Any:
    return importlib.import_module("throng.blender.watch").status(scene)


def follow() -> "Steps":
    if not (yield from driver.Window().attempt("tools::tutorial", tutorial)):
        raise RuntimeError("The tutorial no longer works.")


driver.drive(follow())
