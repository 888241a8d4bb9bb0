import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from machine import ON_WINDOWS, small_drive
from support import ROOT, SHARED
from throng.engine.compute.devices import installed, open_device

# Both must come before bpy is imported: no test may see the user's own Blender profile, and Intel's runtime does not
# load once bpy has brought in its own TBB.
_profile = tempfile.TemporaryDirectory(prefix="throng-profile-")
os.environ["BLENDER_USER_RESOURCES"] = _profile.name
installed()


def pytest_generate_tests(metafunc):
    if "any_device" in metafunc.fixturenames:
        metafunc.parametrize("any_device", list(installed()), indirect=True)


def pytest_collection_modifyitems(config, items):
    if ON_WINDOWS:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("not_on_windows")])
        items[:] = [item for item in items if not item.get_closest_marker("not_on_windows")]


@pytest.fixture
def tmp_path(request, tmp_path):
    """Windows has no limit on a file's size, so there a test that fills its disk is given a small drive."""
    if ON_WINDOWS and request.node.get_closest_marker("fills_disk"):
        with tempfile.TemporaryDirectory(dir=small_drive(), ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    else:
        yield tmp_path


@pytest.fixture
def any_device(request):
    """Each installed device in turn."""
    return open_device(request.param)


@pytest.fixture(scope="session")
def device():
    return open_device(min(installed()))


@pytest.fixture(scope="session")
def shared():
    """The folder of real maps, cases and outside tools. A test that reads it must ask for it here."""
    if not SHARED.is_dir():
        pytest.skip(f"this reads {SHARED}, which does not exist")
    return SHARED


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """The folder of the zips and the wheel. They are built here, unless THRONG_DIST names a folder that has them."""
    if sys.platform != "linux":
        pytest.skip("this installs the Linux zip")
    if "THRONG_DIST" in os.environ:
        return Path(os.environ["THRONG_DIST"]).resolve()
    out = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, ROOT / "tools" / "package.py", "--out", out], check=True)
    return out


@pytest.fixture
def blender(tmp_path):
    """Runs a real Blender in the test's folder, with an empty profile and only the system's own OpenCL drivers."""
    places = (os.environ.get("BLENDER", ""), SHARED / "tools" / "blender-window", "blender")
    if sys.platform != "linux" or not (program := next(filter(None, map(shutil.which, places)), None)):
        pytest.skip("this needs Linux, and `blender` on PATH or named in the variable BLENDER")
    (tmp_path / "profile").mkdir()
    environment = {name: value for name, value in os.environ.items() if name not in ("OCL_ICD_VENDORS", "PYTHONPATH")}
    environment |= {"BLENDER_USER_RESOURCES": str(tmp_path / "profile"), "PWD": str(tmp_path)}

    def run(*arguments, status=0):
        done = subprocess.run([program, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))


def _refuse_skip(report):
    """In CI, a machine that has the shared folder has all that any test needs, so a skip there is a failure."""
    if report.skipped and os.environ.get("CI") and SHARED.is_dir():
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI where {SHARED} exists. {report.longrepr}"
    return report
