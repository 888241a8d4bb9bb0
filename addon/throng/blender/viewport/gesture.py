"""Modal operators that follow the mouse."""

import contextlib
import time
from collections.abc import Sequence

import bpy
from bpy.props import BoolProperty
from mathutils import Vector

from ...engine.errors import ThrongError
from .. import ui, units, watch
from .paint import Paint
from .picking import View

Hints = Sequence[tuple[str, str]]  # An icon, and what that key or button does.
GO_ON, DONE, GIVE_UP = "go on", "done", "give up"
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "NUMPAD_", "TRACKPAD", "NDOF_", "MOUSEROTATE", "MOUSESMARTZOOM")
_TICK = 0.04


class Gesture(ui.ObjectModeOperator):
    """It leaves what the mouse did in the operator's properties, and `run` acts on those alone, so it can be redone.

    `preview` may change the scene meanwhile, and `take_back` undoes that. A slow preview waits for the mouse to rest.
    """

    hints: Hints = ()

    def begin(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> None:
        """It may raise ThrongError."""

    def follow(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> str:
        raise NotImplementedError

    def paint(self, paint: Paint) -> str:
        """Returns what the header should say."""
        return ""

    def preview(self, context: bpy.types.Context) -> None:
        pass

    def take_back(self, context: bpy.types.Context) -> None:
        pass

    def draw(self: bpy.types.Operator, context: bpy.types.Context) -> None:
        shown = [own.identifier for own in self.properties.bl_rna.properties[1:] if not own.is_hidden]
        units.props(ui.form(self.layout), self, *shown)

    def invoke(self: bpy.types.Operator, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if context.area is None or context.area.type != "VIEW_3D":
            self.report({"ERROR"}, "Use this in the 3D viewport")
            return {"CANCELLED"}
        self.view = View(context)
        try:
            self.begin(context, event, self.view.mouse(event))
        except ThrongError as error:
            self.report({"WARNING"}, str(error))
            return {"CANCELLED"}
        self._moved, self._cost = 0.0, 0.0
        self._repaint()
        self._drawing = bpy.types.SpaceView3D.draw_handler_add(lambda: self._paint.draw(), (), "WINDOW", "POST_VIEW")
        self._timer = context.window_manager.event_timer_add(_TICK, window=context.window)
        context.workspace.status_text_set(lambda header, _: _draw_hints(header.layout, self.hints))
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        watch.pause(True)
        return {"RUNNING_MODAL"}

    def modal(self: bpy.types.Operator, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        try:
            if event.type == "TIMER":
                self._preview_if_due(context)
                return {"PASS_THROUGH"}
            if event.type.startswith(_NAVIGATION) and event.type != "NUMPAD_ENTER":
                return {"PASS_THROUGH"}
            outcome = GIVE_UP if pressed(event, "ESC") else self.follow(context, event, self.view.mouse(event))
            if outcome == GO_ON:
                self._moved = time.monotonic()
                self._repaint()
                return {"RUNNING_MODAL"}
        except Exception:
            self.cancel(context)
            raise
        self._let_go(context)
        result = self.execute(context) if outcome == DONE else {"CANCELLED"}
        if result == {"CANCELLED"}:
            self._restore(context)
        return result

    def cancel(self, context: bpy.types.Context) -> None:
        self._let_go(context)
        self._restore(context)

    def _restore(self, context: bpy.types.Context) -> None:
        with contextlib.suppress(ThrongError):
            self.take_back(context)

    def _let_go(self, context: bpy.types.Context) -> None:
        bpy.types.SpaceView3D.draw_handler_remove(self._drawing, "WINDOW")
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()
        self.view.area.header_text_set(None)
        self.view.area.tag_redraw()
        watch.pause(False)

    def _repaint(self) -> None:
        self._paint = Paint(self.view.unit)
        self.view.area.header_text_set(self.paint(self._paint) or None)
        self.view.area.tag_redraw()

    def _preview_if_due(self, context: bpy.types.Context) -> None:
        if self._moved and (self._cost < 2 * _TICK or time.monotonic() - self._moved > min(self._cost, 0.5)):
            began, self._moved = time.monotonic(), 0.0
            with contextlib.suppress(ThrongError):  # What is wrong is said if it still is at the end.
                self.preview(context)
            self._cost = time.monotonic() - began


class Drag(Gesture):
    """It starts with a press, and ends with the release."""

    hints: Hints = (("MOUSE_LMB", "Release to Confirm"), ("EVENT_ESC", "Cancel"))

    def move(self, context: bpy.types.Context, mouse: Vector) -> None:
        raise NotImplementedError

    def follow(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> str:
        if pressed(event, "RIGHTMOUSE"):
            return GIVE_UP
        self.move(context, mouse)
        return DONE if (event.type, event.value) == ("LEFTMOUSE", "RELEASE") else GO_ON


class Click(Gesture):
    """It ends when the button is let go. A tool starts it with the press, and a menu before that."""

    hints: Hints = (("MOUSE_LMB", "Place"), ("EVENT_ESC", "Cancel"))

    pressed: BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    def aim(self, context: bpy.types.Context, mouse: Vector) -> None:
        raise NotImplementedError

    def follow(self, context: bpy.types.Context, event: bpy.types.Event, mouse: Vector) -> str:
        self.aim(context, mouse)
        self.pressed |= pressed(event, "LEFTMOUSE")
        if self.pressed and (event.type, event.value) == ("LEFTMOUSE", "RELEASE"):
            return DONE
        return GIVE_UP if pressed(event, "RIGHTMOUSE") else GO_ON


def pressed(event: bpy.types.Event, *keys: str) -> bool:
    return event.type in keys and event.value == "PRESS"


def _draw_hints(layout: bpy.types.UILayout, hints: Hints) -> None:
    row = layout.row()
    row.alignment = "LEFT"
    for icon, text in hints:
        is_wide = icon in ("EVENT_ESC", "EVENT_CTRL", "EVENT_BACKSPACE")
        row.label(text=" " * (4 if is_wide else 1) + text, icon=icon)
        row.separator(factor=1.5)
