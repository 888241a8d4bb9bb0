"""A simulated mouse and keyboard, for scripts that run inside Blender's window.

A script is a generator. It yields the seconds for which Blender should have its turn.
"""

import importlib.util
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Generator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler, Vector

ROOT = Path(__file__).resolve().parents[1]
Steps = Generator[float, None, Any]
Place = Sequence[float]  # Two numbers are a pixel of the window, and three a point of the world.

_PACKAGES = {"pyopencl": "pyopencl", "shapely": "shapely", "osmium": "osmium", "pyproj": "pyproj", "OpenEXR": "openexr"}
_PANEL_HEADER = 28  # Pixels.
_TURN = 0.02
_errors: list[str] = []


def _enabled(script: Steps) -> Steps:
    packages = ROOT / ".venv-window-{}.{}".format(*sys.version_info)
    sys.path += [str(ROOT / "addon"), str(packages)]
    if missing := [name for module, name in _PACKAGES.items() if not importlib.util.find_spec(module)]:
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", packages, *missing], check=True)
        importlib.invalidate_caches()
    importlib.import_module("throng").register()
    bpy.context.preferences.view.show_splash, bpy.context.preferences.view.smooth_view = False, 0
    bpy.context.preferences.view.show_tooltips = False
    sys.stderr = _Watched()
    try:
        yield from script
    finally:
        importlib.import_module("throng").unregister()


def drive(script: Steps) -> None:
    """Enables Throng from this checkout, runs the script, and ends Blender whatever happens."""
    steps = _enabled(script)

    def step() -> float | None:
        try:
            return next(steps)
        except StopIteration:
            status = 0
        except Exception:
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        os._exit(status)

    bpy.app.timers.register(step, first_interval=0.5, persistent=True)


class _Watched:
    """An error in a panel or a draw handler is only printed, and must still fail the test."""

    def write(self, text: str) -> None:
        _errors.extend([text] * ("Traceback" in text))
        os.write(2, text.encode())

    def flush(self) -> None:
        pass


class Window:
    def __init__(self) -> None:
        self.mouse = (800, 500)

    @property
    def window(self) -> bpy.types.Window:
        return bpy.context.window_manager.windows[0]

    @property
    def scene(self) -> bpy.types.Scene:
        return self.window.scene

    @property
    def area(self) -> bpy.types.Area:
        return next(area for area in self.window.screen.areas if area.type == "VIEW_3D")

    @property
    def view(self) -> bpy.types.RegionView3D:
        return self.area.spaces.active.region_3d

    def region(self, kind: str = "WINDOW") -> bpy.types.Region:
        return next(region for region in self.area.regions if region.type == kind)

    def context(self) -> Any:
        return bpy.context.temp_override(window=self.window, area=self.area, region=self.region())

    def attempt(self, name: str, script: Callable[["Window"], Steps]) -> Steps:
        """In Blender's start-up file. Returns whether it went well."""
        began, failure = time.monotonic(), ""
        yield from self.key("ESC")
        bpy.ops.wm.read_homefile()
        yield 0.2
        yield from self.key("ESC")
        _errors.clear()
        self.draw_plainly(True)
        try:
            yield from script(self)
            yield from self.settle()
        except Exception:
            failure = traceback.format_exc()
            self.shot(ROOT / "out" / f"{name.partition('::')[2]}.png")
        failure += "Blender printed a traceback.\n" * bool(_errors)
        print(f"{failure}{'FAILED' if failure else 'passed'} {name} in {time.monotonic() - began:.1f} s", flush=True)
        return not failure

    def draw_plainly(self, plainly: bool) -> None:
        """A virtual screen is drawn by the CPU, and every event waits for that."""
        system, space = bpy.context.preferences.system, self.area.spaces.active
        system.viewport_aa, system.use_overlay_smooth_wire = "OFF" if plainly else "8", not plainly
        space.shading.light, space.shading.show_object_outline = "FLAT" if plainly else "STUDIO", not plainly
        for name in ("floor", "axis_x", "axis_y", "outline_selected"):
            setattr(space.overlay, f"show_{name}", not plainly)

    def settle(self, turns: int = 4) -> Steps:
        for _ in range(turns):
            yield _TURN

    def until(self, condition: Callable[[], object], seconds: float = 120) -> Steps:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"It did not happen within {seconds} s.")
            yield _TURN

    def look(self, at: Place = (0, 0, 0), distance: float = 200, tilt: float = 0.0, turn: float = 0.0) -> Steps:
        """`tilt` is from straight down."""
        self.view.view_perspective, self.view.view_location, self.view.view_distance = "PERSP", at, distance
        self.view.view_rotation, self.area.spaces.active.clip_end = Euler((tilt, 0, turn)).to_quaternion(), 20_000
        self.area.spaces.active.clip_start = distance / 200
        yield from self.settle()

    def pixel(self, place: Place) -> tuple[int, int]:
        if len(place) == 3:
            place = location_3d_to_region_2d(self.region(), self.view, place) + Vector(
                (self.region().x, self.region().y)
            )
        return round(place[0]), round(place[1])

    def _send(self, kind: str, value: str, **more: Any) -> Steps:
        self.window.event_simulate(kind, value, x=self.mouse[0], y=self.mouse[1], **more)
        yield from self.settle(2)

    def move(self, place: Place, **held: bool) -> Steps:
        self.mouse = self.pixel(place)
        yield from self._send("MOUSEMOVE", "NOTHING", **held)

    def key(self, name: str, **more: Any) -> Steps:
        yield from self._send(name, "PRESS", **more)
        yield from self._send(name, "RELEASE")

    def press(self, place: Place, **held: bool) -> Steps:
        x, y = self.pixel(place)
        yield from self.move((x + 1, y), **held)  # A button or a gizmo lights up only when the mouse moves on it.
        yield from self.move((x, y), **held)
        yield from self._send("LEFTMOUSE", "PRESS", **held)

    def release(self) -> Steps:
        yield from self._send("LEFTMOUSE", "RELEASE")

    def click(self, *places: Place, **held: bool) -> Steps:
        for place in places:
            yield from self.press(place, **held)
            yield from self.release()

    def drag(self, start: Place, *through: Place) -> Steps:
        yield from self.press(start)
        for place in through:
            yield from self.move(place)
        yield from self.release()

    def menu(self, *letters: str) -> Steps:
        """Types a search into the Add menu, and takes the first that it finds."""
        yield from self.key("A", shift=True)
        for letter in " ".join(letters):
            yield from self.key("SPACE" if letter == " " else letter.upper(), unicode=letter)
        yield from self.key("RET")

    def undo(self) -> Steps:
        yield from self.key("Z", ctrl=True)

    def redo(self) -> Steps:
        yield from self.key("Z", ctrl=True, shift=True)

    def tool(self, name: str, operator: str = "", **settings: Any) -> Steps:
        with self.context():
            bpy.ops.wm.tool_set_by_id(name=f"throng.{name}")
        for setting, value in settings.items():
            chosen = self.window.workspace.tools.from_space_view3d_mode("OBJECT")
            setattr(chosen.operator_properties(f"throng.{operator}"), setting, value)
        yield from self.settle()

    def sidebar(self) -> Steps:
        self.area.spaces.active.show_region_ui = True
        yield from self.settle(6)
        self.region("UI").active_panel_category = "Throng"
        self.area.tag_redraw()
        yield from self.settle(6)

    def open_only_panel(self, row: int) -> Steps:
        """Counted from 0 among those in the sidebar. Blender lets no script open one, or tells it where one is."""
        x, y = self.region("UI").x + 80, self.region("UI").y + self.region("UI").height - 14
        for down, held in ((0, {"ctrl": True}), (0, {}), (row, {})):
            yield from self.click((x, y - _PANEL_HEADER * down), **held)
            yield from self.settle(10)

    def button(self, name: str, kind: str = "UI") -> Steps:
        """Moves onto the first button in a region that runs this operator or edits this property."""
        region = self.region(kind)
        rows, columns = range(region.height - 12, 0, -19), (region.width // 4, region.width * 2 // 3)
        for y, x in product(rows, columns if len(rows) > 2 else range(20, region.width, 50)):
            yield from self.move((region.x + x, region.y + y))
            if name in self._under_mouse(region):
                return
        raise LookupError(f"There is no button for {name}.")

    def _under_mouse(self, region: bpy.types.Region) -> str:
        """Blender tells only the clipboard."""
        manager = bpy.context.window_manager
        manager.clipboard = ""
        with bpy.context.temp_override(window=self.window, area=self.area, region=region):
            for copy in (bpy.ops.ui.copy_python_command_button, bpy.ops.ui.copy_data_path_button):
                if copy.poll():
                    copy()
        return manager.clipboard

    def click_button(self, name: str, kind: str = "UI") -> Steps:
        yield from self.button(name, kind)
        yield from self.click(self.mouse)

    def shot(self, path: Path, *options: str) -> None:
        """With ImageMagick, since Blender's own screenshot is black on a virtual screen."""
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["import", "-window", "root", "-strip", *options, path], check=False)
