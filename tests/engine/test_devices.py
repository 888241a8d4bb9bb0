"""Finding devices, trying them, and the cache of their programs."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import tomllib

import numpy as np
import platformdirs
import pytest

from support import ROOT
from throng.engine.client import Worker
from throng.engine.compute import device as device_module
from throng.engine.compute import intel_runtime, program_cache
from throng.engine.compute.device import Device
from throng.engine.compute.devices import _preference, installed
from throng.engine.compute.trial import Trial, try_device
from throng.engine.errors import ThrongError

SEVEN = "kernel void seven(uint count, global uint *word) { *word = 7; }"


def reopened(device):
    """Return the same device with no programs in memory, as a new worker has it."""
    return Device(device.queue.device, device.name)


def devices_of_a_new_worker():
    worker = Worker()
    try:
        return {found["name"]: found["error"] for found in worker.devices().wait()}
    finally:
        worker.close()


def move_caches(monkeypatch, folder):
    for variable in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(folder))
    monkeypatch.delenv("PYOPENCL_NO_CACHE", raising=False)  # The worker must set this for itself.
    assert program_cache.cache_folder().is_relative_to(folder)


def run_seven(device):
    word = device.zeros(4)
    device.kernels_of(SEVEN, "seven")["seven"](1, word)
    return device.download(word, np.uint32, 1)[0]


@pytest.fixture
def uncached_device(monkeypatch, tmp_path):
    """A device whose driver keeps no programs itself, with an empty cache."""
    move_caches(monkeypatch, tmp_path)
    for name, found in installed().items():
        if found.platform.name == intel_runtime.PLATFORM_NAME:
            return Device(found, name)
    pytest.skip("this needs Intel's runtime, which keeps no programs itself")


@pytest.mark.long
def test_what_a_killed_worker_left_in_pyopencls_caches_disables_no_device(monkeypatch, tmp_path):
    move_caches(monkeypatch, tmp_path)
    python = ".".join(map(str, sys.version_info))
    programs = platformdirs.user_cache_path("pyopencl", "pyopencl") / f"pyopencl-compiler-cache-v2-py{python}"
    programs.mkdir(parents=True)
    (programs / "lock").touch()
    launchers = platformdirs.user_cache_path("pytools", "pytools", ensure_exists=True)
    (launchers / f"pdict-v5-pyopencl-invoker-cache-v42-nano-{python}.sqlite").write_bytes(b"cut short" * 500)
    assert devices_of_a_new_worker() == dict.fromkeys(installed(), "")


@pytest.mark.long
def test_a_cache_folder_that_cannot_be_written_disables_no_device(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    move_caches(monkeypatch, tmp_path / "file" / "caches")
    assert devices_of_a_new_worker() == dict.fromkeys(installed(), "")


def test_a_stored_program_is_loaded_and_not_built_again(uncached_device):
    assert run_seven(uncached_device) == 7
    stored = list(program_cache.cache_folder().iterdir())
    for file in stored:
        os.utime(file, (0, 0))
    assert run_seven(reopened(uncached_device)) == 7
    assert {file: file.stat().st_mtime for file in program_cache.cache_folder().iterdir()} == dict.fromkeys(stored, 0)
    assert stored


@pytest.mark.parametrize("damage", ["emptied", "cut short", "one byte changed"])
def test_a_damaged_program_is_built_again(uncached_device, damage):
    run_seven(uncached_device)
    damaged = {}
    for file in program_cache.cache_folder().iterdir():
        whole = file.read_bytes()
        middle = len(whole) // 2
        changed = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
        damaged[file] = {"emptied": b"", "cut short": whole[:middle], "one byte changed": changed}[damage]
        file.write_bytes(damaged[file])
    assert run_seven(reopened(uncached_device)) == 7
    assert damaged
    assert all(file.read_bytes() != content for file, content in damaged.items())


def test_the_oldest_programs_make_room(uncached_device, monkeypatch):
    monkeypatch.setattr(program_cache, "MOST_PROGRAMS", 1)
    (oldest,) = program_cache.cache_folder().iterdir()
    os.utime(oldest, (0, 0))
    run_seven(uncached_device)
    (kept,) = program_cache.cache_folder().iterdir()
    assert kept != oldest


def test_a_device_that_fuses_multiply_and_add_is_not_exact(any_device, monkeypatch):
    monkeypatch.setattr(device_module, "_PRELUDE", device_module._PRELUDE.replace("CONTRACT OFF", "CONTRACT ON"))
    trial = try_device(reopened(any_device))
    assert (trial.works, trial.exact) == (True, False)


@pytest.mark.long
@pytest.mark.parametrize("atomic", ["min", "max", "add", "inc", "dec", "or", "and", "cmpxchg"])
def test_a_device_with_a_broken_atomic_does_not_work(device, monkeypatch, atomic):
    does_nothing = f"#undef atomic_{atomic}\n#define atomic_{atomic}(word, ...) (*(word))"
    monkeypatch.setattr(device_module, "_PRELUDE", f"{device_module._PRELUDE}\n{does_nothing}")
    trial = try_device(reopened(device))
    assert (trial.works, trial.error) == (False, "it gave wrong results for atomics")


class DropsCopies(Device):
    def copy(self, source, target):
        self.clear(target)


class FillsBytes(Device):
    def clear(self, buffer, word=0):
        super().clear(buffer, word % 256 * 0x01010101)


class MapsStaleData(Device):
    stale = None

    def begin_map(self, buffer, dtype):
        self.stale = self.stale or self.upload(self.download(buffer, np.uint8, buffer.size))
        return super().begin_map(self.stale, dtype)


@pytest.mark.parametrize(
    ("faulty", "feature"), [(DropsCopies, "copies"), (FillsBytes, "fills"), (MapsStaleData, "mapped buffers")]
)
def test_a_device_that_moves_data_wrongly_does_not_work(device, faulty, feature):
    trial = try_device(faulty(device.queue.device, device.name))
    assert (trial.works, trial.error) == (False, f"it gave wrong results for {feature}")


@pytest.fixture
def no_system_drivers(monkeypatch, tmp_path):
    if not any(importlib.metadata.distributions(name="intel-opencl-rt")):
        pytest.skip("this needs the `cpu` extra")
    monkeypatch.setenv("OCL_ICD_VENDORS", "")
    monkeypatch.setenv("OPENCL_VENDOR_PATH", str(tmp_path))


@pytest.mark.long
def test_the_runtime_of_the_cpu_extra_is_found_with_no_further_step(no_system_drivers):
    found = devices_of_a_new_worker()
    assert [error for name, error in found.items() if name.endswith("(Intel(R) OpenCL)")] == [""]


def install_runtime_in(folder, monkeypatch):
    """Record the runtime as installed in this folder, beside pyopencl, where the worker looks first."""
    record = folder / "intel_opencl_rt-1.dist-info" / "RECORD"
    record.parent.mkdir(parents=True)
    record.write_text("libintelocl.so,,\n")
    (folder / "pyopencl").symlink_to(sys.modules["pyopencl"].__path__[0])
    monkeypatch.delitem(sys.modules, "pyopencl")
    monkeypatch.syspath_prepend(folder)


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's runtime minds a space")
def test_the_runtime_works_from_a_folder_with_a_space(no_system_drivers, monkeypatch, tmp_path):
    library = intel_runtime._find_library()
    folder = tmp_path / "my env é"
    install_runtime_in(folder, monkeypatch)
    shutil.copyfile(library, folder / library.name)
    for neighbour in library.parent.iterdir():
        if neighbour != library:
            (folder / neighbour.name).symlink_to(neighbour)
    move_caches(monkeypatch, tmp_path / "caches")
    assert list(devices_of_a_new_worker().values()) == [""]


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="Windows' own drivers can't be hidden")
def test_a_runtime_that_does_not_load_is_named(no_system_drivers, monkeypatch, tmp_path):
    install_runtime_in(tmp_path, monkeypatch)
    (tmp_path / "libintelocl.so").write_text("cut short")
    with pytest.raises(ThrongError, match=r"Intel's OpenCL runtime did not load \(.*libintelocl\.so"):
        devices_of_a_new_worker()


def test_llvmpipe_is_chosen_only_if_nothing_else_works():
    llvmpipe = Trial("llvmpipe (LLVM 22.1.8, 256 bits) (rusticl)", True, speed=341.0)
    slow, fast, broken = Trial("PoCL", True, speed=82.0), Trial("Card", True, speed=9000.0), Trial("Broken", False)
    assert sorted([broken, llvmpipe, slow, fast], key=_preference) == [fast, slow, llvmpipe, broken]


@pytest.mark.parametrize("chosen", [None, "zink"])
def test_rusticl_is_switched_on_unless_the_user_has_chosen(monkeypatch, chosen):
    monkeypatch.delenv("RUSTICL_ENABLE")
    if chosen:
        monkeypatch.setenv("RUSTICL_ENABLE", chosen)
    code = "import os, throng.engine.compute.opencl; print(os.environ['RUSTICL_ENABLE'])"
    drivers = subprocess.check_output([sys.executable, "-c", code], text=True).strip().split(",")
    if chosen:
        assert drivers == [chosen]
    else:
        assert {"iris", "radeonsi", "llvmpipe"} <= set(drivers)


def test_the_manifest_has_a_copyright_that_starts_with_its_years():
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    (notice,) = manifest["copyright"]
    years, _, holder = notice.partition(" ")
    assert all(year.isdigit() for year in years.split("-"))
    assert holder == manifest["maintainer"]
