"""Choosing the device. The worker lists them in the background, once the panel is first shown."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ..engine.checkup import remark
from ..engine.client import Job
from ..engine.errors import ThrongError
from . import ui
from .baking import Bake
from .worker import WORKER

AUTOMATIC = "Fastest"
_POLL_INTERVAL = 0.2


class Listing:
    devices: list[dict[str, Any]] | None = None
    error = ""
    _job: Job | None = None

    @classmethod
    def request(cls) -> None:
        if cls.devices is None and not bpy.app.timers.is_registered(_poll):
            bpy.app.timers.register(_poll, persistent=True)


def _poll() -> float | None:
    try:
        Listing._job = Listing._job or WORKER.devices()
        if not Listing._job.poll():
            return _POLL_INTERVAL
        Listing.devices, Listing.error = Listing._job.result, ""
    except ThrongError as error:
        Listing.devices, Listing.error = [], str(error)
    Listing._job = None
    ui.redraw()
    return None


class THRONG_OT_choose_device(ui.Operator, bpy.types.Operator):
    """Bake on this device"""

    bl_idname = "throng.choose_device"
    bl_label = "Choose Device"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        context.scene.throng.device = self.name


class THRONG_OT_find_devices(ui.Operator, bpy.types.Operator):
    """Look for OpenCL devices again, after installing a driver"""

    bl_idname = "throng.find_devices"
    bl_label = "Look Again"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return not Bake.running or ui.refuse(cls, "A bake is running")

    def run(self, context: bpy.types.Context) -> None:
        WORKER.close()
        Listing.devices, Listing.error, Listing._job = None, "", None
        Listing.request()


class THRONG_MT_devices(bpy.types.Menu):
    bl_label = "Device"
    bl_description = "The OpenCL device to bake on"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator(THRONG_OT_choose_device.bl_idname, text=AUTOMATIC).name = ""
        if Listing.devices is None:
            self.layout.label(text="Trying devices…")
        for device in Listing.devices or []:
            row = self.layout.row()
            row.enabled = device["works"]
            text = device["name"] if device["exact"] else f"{device['name']}: {remark(device).splitlines()[0]}"
            row.operator(THRONG_OT_choose_device.bl_idname, text=text).name = device["name"]
        self.layout.separator()
        self.layout.operator(THRONG_OT_find_devices.bl_idname, icon="FILE_REFRESH")


CLASSES = (THRONG_OT_choose_device, THRONG_OT_find_devices, THRONG_MT_devices)


def unregister() -> None:
    if bpy.app.timers.is_registered(_poll):
        bpy.app.timers.unregister(_poll)
    Listing.devices = Listing._job = None
