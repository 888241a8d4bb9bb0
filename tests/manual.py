"""The manual's fenced blocks, and which test runs each of their commands."""

import re
import shlex

import pytest

from support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")])
# By how it starts. Any other is run with the rest of its page, by test_docs.py.
BY_CI, BY_PIP_TEST, BY_BLENDER_TEST = "ci", "pip", "blender"
_RUNNERS = {
    "python3 tools/dev.py build --platform": BY_BLENDER_TEST,
    "python3 tools/dev.py": BY_CI,
    ".ci/run": BY_CI,
    "pip install": BY_PIP_TEST,
    "blender ": BY_BLENDER_TEST,
}
# Each command that is tried with a real Blender starts in one of these ways.
BUILD, INSTALL, THRONG, FARM = STARTS = ("python3 ", "blender -c extension ", "blender -c throng ", "blender -b ")


def fences(page):
    """Each one's label and text."""
    return re.findall(r"^ *```(.*)\n((?s:.*?))^ *```", page.read_text(encoding="utf-8"), re.MULTILINE)


def blocks(page, label):
    return [text for own, text in fences(page) if own == label]


def commands(page, runner=None):
    """The page's lines of shell that this runs, in order and without their comments."""
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for text in blocks(page, "sh") for line in text.splitlines())
    return [line for line in lines if line and _runner_of(line) == runner]


def all_commands(runner):
    return [line for page in PAGES for line in commands(page, runner)]


def blender_arguments(start):
    """Return the arguments of each command for a real Blender that starts in this way."""
    lines = [shlex.split(line)[1:] for line in all_commands(BY_BLENDER_TEST) if line.startswith(start)]
    assert lines
    return lines


def pages_with(found):
    """Return a mark that runs a test on each page for which `found` returns something."""
    return pytest.mark.parametrize("page", list(filter(found, PAGES)), ids=lambda page: page.name)


def _runner_of(line):
    return next((runner for start, runner in _RUNNERS.items() if line.startswith(start)), None)
