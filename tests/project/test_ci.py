"""`.ci/run` runs every check, fails when one fails, and says what it left out."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from manual import BY_CI, all_commands
from support import ROOT

STEPS = re.findall(r"^ *step (.*)", (ROOT / ".ci" / "run").read_text(encoding="utf-8"), re.MULTILINE)
VALIDATE = "python3 tools/dev.py validate "
SKIPPING_TESTS = {
    "in a test": "def test_skips(): pytest.skip('no such device')",
    "on import": "pytest.skip('no such device', allow_module_level=True)",
}


@pytest.fixture
def clone(tmp_path):
    """A copy of the checks, with no shared folder beside it."""
    folder = tmp_path / "clone"
    for name in (".ci", "tools"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "tests").mkdir()
    for path in (ROOT / "tests").glob("*.py"):
        shutil.copy(path, folder / "tests")
    for name in ("blender_manifest.toml", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


def run_steps(clone, script):
    """Run the script as `.ci/run` runs its steps, and return the exit status, their output and the closing summary."""
    whole = f"set -euo pipefail; source .ci/steps.sh; {script}; finish"
    done = subprocess.run(["bash", "-c", whole], cwd=clone, env=os.environ | {"CI": "true"}, capture_output=True)
    output, _, summary = done.stdout.decode().partition("===== All steps")
    return done.returncode, output, summary


def test_it_runs_the_manual_s_commands_that_set_up_a_checkout():
    run = {step.partition(" --python")[0] for step in STEPS if not step.startswith(VALIDATE)}
    assert set(all_commands(BY_CI)) == {".ci/run"} | run


def test_it_validates_every_system():
    systems = {path.stem.removeprefix("validate_") for path in (ROOT / "validation").glob("validate_*.py")}
    assert {step.removeprefix(VALIDATE) for step in STEPS if step.startswith(VALIDATE)} == systems


@pytest.mark.parametrize("order", ["failing passing", "passing failing"])
def test_a_failure_on_either_side_fails_the_run_and_the_rest_still_runs(clone, order):
    sides = "failing() { step ls missing-file; step echo afterwards; }; passing() { step echo beside; }"
    status, output, summary = run_steps(clone, f"{sides}; side_by_side {order}")
    assert status == 1
    assert "ls: " in output
    assert {"afterwards", "beside"} <= set(output.splitlines())
    assert summary.endswith("Failed:\nls missing-file\n")


@pytest.mark.parametrize("order", ["false true", "true false"])
def test_a_side_that_dies_fails_the_run(clone, order):
    assert run_steps(clone, f"side_by_side {order}")[0] == 1


def test_a_missing_blender_is_left_out_only_where_there_is_no_shared_folder(clone):
    window_tests = f"step env PATH= BLENDER= '{sys.executable}' tools/dev.py test --ui"
    status, _, summary = run_steps(clone, window_tests)
    assert status == 0
    assert "No Blender was found" in summary.partition("Left out")[2]
    (clone.parent / "shared").mkdir()
    status, _, summary = run_steps(clone, window_tests)
    assert status == 1
    assert "Left out" not in summary


@pytest.mark.long
@pytest.mark.parametrize("skip", SKIPPING_TESTS)
def test_a_skip_is_left_out_only_where_there_is_no_shared_folder(clone, skip):
    (clone / "tests" / "test_skips.py").write_text(f"import pytest\n{SKIPPING_TESTS[skip]}")
    (clone / "tests" / "test_passes.py").write_text("def test_passes(): assert True")
    tests = f"step '{sys.executable}' -m pytest"
    status, _, summary = run_steps(clone, tests)
    assert status == 0
    assert "no such device" in summary.partition("Left out")[2]
    (clone.parent / "shared").mkdir()
    status, output, _ = run_steps(clone, tests)
    assert status == 1
    assert "No test may skip" in output
