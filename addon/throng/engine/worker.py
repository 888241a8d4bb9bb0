"""The worker process: the only place where Blender's users meet an OpenCL driver.

It reads one JSON request a line from standard input, and appends JSON replies to the file that the request names.
A file, unlike a pipe, can be read without blocking or threads on every OS. Its one argument is the folder for these.
"""

import contextlib
import json
import os
import queue
import shutil
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from . import added
from .bake import bake
from .comparing.compare import compare
from .comparing.settings import Comparison
from .compute.devices import details, open_device, trials
from .compute.opencl import cl
from .compute.program_cache import shelter_driver_caches
from .errors import ThrongError
from .passages.carving import Carved, carve
from .passages.settings import Carving
from .traffic.directed.rooms import measure_rooms
from .world import World, rebuilt

Reply = Callable[..., None]

_PROGRESS_INTERVAL = 0.05
_ORPHAN_GRACE = 2.0
_cancelled: set[str] = set()  # Requests, by their reply files.
_last_carved: dict[str, Carved] = {}  # The rock that is being edited.
_orphaned = threading.Event()


class _Cancelled(Exception):
    pass


def _devices(request: dict[str, Any], reply: Reply) -> Any:
    return [vars(trial) | {"details": details(trial.name)} for trial in trials()]


def _progress(request: dict[str, Any], reply: Reply) -> Callable[[int], None]:
    """It raises once the request is cancelled."""
    reported = 0.0

    def progress(done: int) -> None:
        nonlocal reported
        if _orphaned.is_set() or request["replies"] in _cancelled:
            raise _Cancelled
        if time.monotonic() - reported > _PROGRESS_INTERVAL:
            reported = time.monotonic()
            reply(progress=done)

    return progress


def _bake(request: dict[str, Any], reply: Reply) -> Any:
    inputs, folder = Path(request["world"]), Path(request["folder"])
    world = World.from_json(inputs.read_text(encoding="utf-8"))
    inputs.unlink()
    added.adopt(request["systems"])
    bake(open_device(request["device"]), world, folder, _progress(request, reply), **json.loads(request["options"]))


def _compare(request: dict[str, Any], reply: Reply) -> Any:
    inputs = Path(request["comparison"])
    comparison = rebuilt(Comparison, json.loads(inputs.read_text(encoding="utf-8")))
    inputs.unlink()
    return compare(open_device(request["device"]), comparison, _progress(request, reply))


def _carve(request: dict[str, Any], reply: Reply) -> Any:
    """The file holds the rock, and is replaced by the solids."""
    path, carving = Path(request["file"]), rebuilt(Carving, json.loads(request["carving"]))
    with np.load(path) as stored:
        carved = carve(open_device(request["device"]), carving, stored["rock"], _last_carved.pop(request["rock"], None))
    _last_carved.clear()
    _last_carved[request["rock"]] = carved
    np.savez(path, *(array for solid in carved.solids for array in vars(solid).values()))
    return vars(carved.census)


def _rooms(request: dict[str, Any], reply: Reply) -> Any:
    inputs = Path(request["world"])
    world = World.from_json(inputs.read_text(encoding="utf-8"))
    inputs.unlink()
    return [[np.asarray(part).tolist() for part in own] for own in measure_rooms(open_device(request["device"]), world)]


def _serve(request: dict[str, Any]) -> None:
    with Path(request["replies"]).open("a", encoding="utf-8") as replies:

        def reply(**message: Any) -> None:
            print(json.dumps(message), file=replies, flush=True)

        try:
            tasks = {"devices": _devices, "bake": _bake, "compare": _compare, "carve": _carve, "rooms": _rooms}
            reply(result=tasks[request["task"]](request, reply))
        except _Cancelled:
            reply(error="The bake was cancelled.")
        except ThrongError as error:
            reply(error=str(error))
        except (MemoryError, cl.MemoryError):  # A graphics card that Blender shares can run out late.
            reply(error="The device ran out of memory, so close other programs, or use fewer agents or another device.")
        except Exception as error:
            reply(error=f"The worker failed with {error!r}.", traceback=traceback.format_exc())


def _own_input() -> BinaryIO:
    """Standard input, moved aside. On Windows, loading a DLL can hang while a thread is reading the standard handle."""
    moved = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return moved


def _listen(lines: BinaryIO, requests: "queue.Queue[dict[str, Any] | None]") -> None:
    for line in lines:
        request = json.loads(line)
        if request["task"] == "cancel":
            _cancelled.add(request["replies"])
        else:
            requests.put(request)
    # The input closes when Blender ends, however it ends. Tidy up if there is time, but never outlive it.
    _orphaned.set()
    requests.put(None)
    time.sleep(_ORPHAN_GRACE)
    _leave(1)


def _leave(status: int) -> None:
    """With the parent gone, nobody else will remove the scratch folder."""
    with contextlib.suppress(OSError):
        os.close(2)  # The log is in it, and Windows does not delete an open file.
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    os._exit(status)


def main() -> None:
    shelter_driver_caches(Path(sys.argv[1]))
    requests: queue.Queue[dict[str, Any] | None] = queue.Queue()
    threading.Thread(target=_listen, args=(_own_input(), requests), daemon=True).start()
    while request := requests.get():
        _serve(request)
    _leave(0)


if __name__ == "__main__":
    main()
