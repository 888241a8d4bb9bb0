import os
import tempfile

import pytest

from support import SHARED
from throng.engine.compute.devices import installed, open_device

# Both must come before bpy is imported: no test may see the user's own Blender profile, and Intel's runtime does not
# load once bpy has brought in its own TBB.
_profile = tempfile.TemporaryDirectory(prefix="throng-profile-")
os.environ["BLENDER_USER_RESOURCES"] = _profile.name
installed()


def pytest_generate_tests(metafunc):
    if "any_device" in metafunc.fixturenames:
        metafunc.parametrize("any_device", list(installed()), indirect=True)


@pytest.fixture
def any_device(request):
    """Each installed device in turn."""
    return open_device(request.param)


@pytest.fixture(scope="session")
def device():
    return open_device(min(installed()))


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "maps").is_dir():
        pytest.skip(f"the real maps and the outside auditor are not in {SHARED}")
    return SHARED


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI. {report.longrepr[2]}"
    return report
