"""Running ruff, mypy and the tests, and keeping the quick run quick. Needs only the standard library."""

import os
import sys
import time

from environment import Environment, run

_BUDGET_SECONDS = 240  # The quick run must stay under five minutes on two cores, so it complains a minute earlier.
_LONG_SECONDS = 2
_SLOWEST_LISTED = 10


def run_quick(env: Environment, pytest_arguments: list[str]) -> None:
    """Run the checks without the tests that are marked `long`, and list the slowest of the others.

    A run that is over its budget says so and still passes, because a busy machine is no fault in the code.
    """
    env.prepare("test")
    began = time.monotonic()
    list_slowest = [f"--durations={_SLOWEST_LISTED}", f"--durations-min={_LONG_SECONDS}"]
    _run_checks(env, ["-m", "not long", *list_slowest, *pytest_arguments])
    seconds = time.monotonic() - began
    print(f"The quick checks took {seconds:.0f} s of their {_BUDGET_SECONDS} s.", file=sys.stderr)
    if seconds > _BUDGET_SECONDS:
        print("That is over budget: speed up the slowest tests above, or mark them `long`.", file=sys.stderr)


def run_all(env: Environment, pytest_arguments: list[str]) -> None:
    """Run the checks with the long tests too."""
    env.prepare("test")
    _run_checks(env, pytest_arguments)


def _run_checks(env: Environment, pytest_arguments: list[str]) -> None:
    # The tests start hundreds of processes, and with this set each of them would compile Throng's Python afresh.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    run(env.python, "-m", "ruff", "check")
    run(env.python, "-m", "ruff", "format", "--check")
    run(env.python, "-m", "mypy")
    # Work stealing keeps a file's tests, and so their fixtures, in one process, and leaves neither process idle.
    run(env.python, "-m", "pytest", "--numprocesses=2", "--dist=worksteal", *pytest_arguments)
