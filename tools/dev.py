#!/usr/bin/env python3
"""Throng's development commands. Each sets up whatever it needs first."""

import argparse
import subprocess
import sys
from pathlib import Path

import checks
from environment import BLENDER_FOR, ROOT, Environment, Unavailable, run
from window import run_in_window

OUT = ROOT / "out"


def demo(env: Environment, rest: list[str]) -> None:
    """Build a preset, bake it and render a picture."""
    env.prepare()
    scene, picture = OUT / "demo.blend", OUT / "demo.png"
    run(env.script("throng"), "new", "crossroads", scene, "--force")
    run(env.script("throng"), "bake", scene)
    run(env.script("throng"), "render", scene, picture, "--frame", "240", "--samples", "24", "--percent", "150")
    print(f"\nThe picture is {picture}\nThe scene is {scene}")


def test(env: Environment, rest: list[str]) -> None:
    """Lint, check types and run the quick tests, or with --all the long ones too. Further arguments go to pytest.

    With --ui, run the tests in a window instead, and with --windows those on Windows' Python under Wine.
    """
    if "--ui" in rest:
        run_in_window(ROOT / "tests" / "ui" / "run.py", *_without("--ui", rest))
    elif "--windows" in rest:
        env.prepare("test")
        run(env.python, ROOT / "tools" / "windows.py", *_without("--windows", rest))
    elif "--all" in rest:
        checks.run_all(env, _without("--all", rest))
    else:
        checks.run_quick(env, rest)


def build(env: Environment, rest: list[str]) -> None:
    """Write the extension zips and a wheel to dist/."""
    env.prepare("test")
    run(env.python, ROOT / "tools" / "package.py", *rest)


def pictures(env: Environment, rest: list[str]) -> None:
    """Remake the manual's renders, screenshots and chart, the presets' pictures and the tools' icons."""
    env.prepare("validate")
    for script in ("icons", "gallery", "chart"):
        run(env.python, ROOT / "tools" / f"{script}.py")
    run_in_window(ROOT / "tools" / "tutorial.py")


def bench(env: Environment, rest: list[str]) -> None:
    """Time a SYSTEM beside its peer. The last line is JSON."""
    _run_named(env, "benchmarks", rest, "bench")


def validate(env: Environment, rest: list[str]) -> None:
    """Print a SYSTEM's figures beside the published ones, and plot them. Fails if one is outside its band."""
    _run_named(env, "validation", rest, "validate")


def _without(option: str, words: list[str]) -> list[str]:
    return [word for word in words if word != option]


def _run_named(env: Environment, folder: str, rest: list[str], command: str) -> None:
    names = sorted(path.stem.removeprefix(f"{command}_") for path in (ROOT / folder).glob(f"{command}_*.py"))
    if not rest or rest[0] not in names:
        sys.exit(f"Name one of: {', '.join(names)}.")
    env.prepare(command)
    run(env.python, Path(folder) / f"{command}_{rest[0]}.py", *rest[1:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (demo, test, build, pictures, validate, bench):
        sub = commands.add_parser(command.__name__, help=command.__doc__, description=command.__doc__)
        sub.add_argument("--python", choices=BLENDER_FOR, help="use this Python, and so its version of bpy")
        sub.set_defaults(command=command)
    options, rest = parser.parse_known_args()
    try:
        options.command(Environment(options.python), rest)
    except subprocess.CalledProcessError as error:
        return error.returncode
    except Unavailable as error:
        print(error, file=sys.stderr)
        return Unavailable.STATUS
    return 0


if __name__ == "__main__":
    sys.exit(main())
