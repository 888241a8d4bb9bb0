"""Blender's side of the worker process. Nothing here starts a thread or loads an OpenCL driver."""

import contextlib
import importlib.util
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from . import added
from .comparing.settings import Comparison
from .errors import ThrongError
from .passages.settings import Carving, Census, Solid, Solids
from .resources import PACKAGE
from .world import World

_CANCEL_GRACE = 0.4  # Seconds for the worker to stop by itself, and so stay warm.
_POLL_INTERVAL = 0.004
_LOG = "log"  # The worker's standard error. A Blender that was started from the desktop has nowhere to show it.


def require(module: str) -> Path:
    """The folder that holds one of the bundled libraries."""
    spec = importlib.util.find_spec(module)
    if spec is None or spec.origin is None:
        raise ThrongError(f"This copy of Throng lacks {module}: install a zip made by `python3 tools/dev.py build`.")
    return Path(spec.origin).parents[bool(spec.submodule_search_locations)]


class Job:
    """One request. Call `poll` until it returns True; `result` then holds the answer."""

    def __init__(self, process: "subprocess.Popen[bytes]", replies: Path) -> None:
        self.progress = 0
        self.result: Any = None
        self.done = False
        self._process, self._replies = process, replies
        self._read = 0

    def poll(self) -> bool:
        """Raises ThrongError if the job has failed or the worker has died."""
        if self.done:
            return True
        code = self._process.poll()
        lines = []
        with contextlib.suppress(FileNotFoundError), self._replies.open("rb") as file:  # Gone with a dead worker.
            file.seek(self._read)
            lines = [line for line in file if line.endswith(b"\n")]
        self._read += sum(map(len, lines))
        for reply in map(json.loads, lines):
            self.progress = reply.get("progress", self.progress)
            self.result, self.done = reply.get("result"), "progress" not in reply
            if "error" in reply:
                sys.stderr.write(reply.get("traceback", ""))
                raise ThrongError(reply["error"])
        if code is not None and not self.done:
            self.done = True
            raise _death(code, self._replies.with_name(_LOG))
        return self.done

    def wait(self, each_poll: Callable[[], None] = lambda: None) -> Any:
        while not self.poll():
            each_poll()
            time.sleep(_POLL_INTERVAL)
        return self.result

    def cancel(self) -> None:
        """Returns once the worker has stopped writing."""
        with contextlib.suppress(OSError, ThrongError):
            _send(self._process, task="cancel", replies=str(self._replies))
            deadline = time.monotonic() + _CANCEL_GRACE
            while not self.poll() and time.monotonic() < deadline:
                time.sleep(_POLL_INTERVAL)
        if not self.done:
            self.done = True
            self._process.kill()
            self._process.wait()


class Worker:
    """Starts the process at the first request, and again after it has died. It does jobs in order."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self._scratch = Path()
        self._numbers = itertools.count()

    def devices(self) -> Job:
        return self._submit(task="devices")

    def bake(self, world: World, folder: Path, device: str = "", **options: object) -> Job:
        """The `options` are those of `bake.bake`."""
        self._prepare()
        inputs = self._scratch / f"{next(self._numbers)}.world"
        inputs.write_text(world.to_json(), encoding="utf-8")
        request = {"world": str(inputs), "folder": str(folder), "device": device, "options": json.dumps(options)}
        return self._submit(task="bake", systems=added.describe(), **request)

    def compare(self, comparison: Comparison, device: str = "") -> Job:
        self._prepare()
        inputs = self._scratch / f"{next(self._numbers)}.comparison"
        inputs.write_text(json.dumps(comparison, default=vars), encoding="utf-8")
        return self._submit(task="compare", comparison=str(inputs), device=device)

    def rooms(self, world: World, device: str = "") -> Job:
        """Its result has the fields of a Room for each hero, as lists."""
        self._prepare()
        inputs = self._scratch / f"{next(self._numbers)}.world"
        inputs.write_text(world.to_json(), encoding="utf-8")
        return self._submit(task="rooms", world=str(inputs), device=device)

    def carve(self, carving: Carving, rock: np.ndarray, name: str, device: str = "") -> tuple[Solids, Census]:
        """Waits for the result. `name` tells an edit of the last rock from another rock."""
        self._prepare()
        np.savez(file := self._scratch / f"{next(self._numbers)}.npz", rock=rock)
        try:
            request = {"file": str(file), "carving": json.dumps(carving, default=vars), "rock": name, "device": device}
            census = Census(**self._submit(task="carve", **request).wait())
            with np.load(file) as stored:
                arrays = list(stored.values())
        finally:
            file.unlink(missing_ok=True)
        return Solids(*(Solid(*arrays[first : first + 4]) for first in range(0, len(arrays), 4))), census

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            shutil.rmtree(self._scratch, ignore_errors=True)
        self.process = None

    def _prepare(self) -> "subprocess.Popen[bytes]":
        if self.process and self.process.poll() is None:
            return self.process
        self.close()
        paths = dict.fromkeys(map(str, [PACKAGE.parent, require("pyopencl"), require("shapely"), require("OpenEXR")]))
        try:
            self._scratch = Path(tempfile.mkdtemp(prefix="throng-"))
        except OSError as error:
            raise ThrongError(f"The worker process needs a temporary folder: {error.strerror or error}.") from error
        try:
            self.process = _start(self._scratch, list(paths))
        except OSError as error:
            shutil.rmtree(self._scratch, ignore_errors=True)
            cause = f"{sys.executable}: {error.strerror or error}"
            raise ThrongError(f"The worker process could not start ({cause}): let Blender run its Python.") from error
        return self.process

    def _submit(self, **request: str) -> Job:
        process = self._prepare()
        replies = self._scratch / f"{next(self._numbers)}.replies"
        replies.touch()
        with contextlib.suppress(OSError):  # A worker that has just died is reported by the next poll.
            _send(process, replies=str(replies), **request)
        return Job(process, replies)


def _start(scratch: Path, paths: list[str]) -> "subprocess.Popen[bytes]":
    # Blender ignores PYTHONHOME and its like, which may be meant for another Python, so its worker must too.
    ignored = "PYTHON" if sys.flags.ignore_environment else "PYTHONPATH"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    utf8 = f"-Xutf8={int(sys.getfilesystemencoding() == 'utf-8')}"  # So that both spell a path alike.
    with (scratch / _LOG).open("wb") as log:
        return subprocess.Popen(
            [sys.executable, "-s", "-P", "-Wignore", utf8, "-m", "throng.engine.worker", scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=log,
            env=environment | {"PYTHONPATH": os.pathsep.join(paths)},
            # Ctrl-C is for the parent, which then cancels. Windows has no sessions, but a hidden console does the same.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _death(code: int, log: Path) -> ThrongError:
    text = ""
    with contextlib.suppress(OSError):
        text = log.read_text(encoding="utf-8", errors="replace").strip()
    last = text.rpartition("\n")[2].rstrip(".")
    if last.startswith(("ImportError", "ModuleNotFoundError")):
        return ThrongError(f"The worker process could not load a library ({last}): install Throng again.")
    said = f', last saying "{last[-300:]}"' if last else ""
    return ThrongError(f"The worker process died (exit code {code}{said}): try again, or choose another device.")


def _send(process: "subprocess.Popen[bytes]", **request: str) -> None:
    assert process.stdin
    process.stdin.write(json.dumps(request).encode() + b"\n")
    process.stdin.flush()
