"""Windows gives the bytes that Linux gave in the same run."""

import json
import time

import pytest

from platform_cases import CASES, linux_results

_LONGEST_WAIT = 600  # Seconds.


def linux_result(name):
    """Linux works through the cases in the background."""
    path = linux_results() / f"{name}.json"
    deadline = time.monotonic() + _LONGEST_WAIT
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    return json.loads(path.read_bytes())


@pytest.mark.parametrize("name", CASES)
def test_the_digests_are_those_of_linux(device, name):
    on_linux = linux_result(name)
    assert CASES[name](device) == on_linux
