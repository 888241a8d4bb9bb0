"""The command line: `throng …` and `blender -c throng …` alike."""

import argparse
import contextlib
import math
import sys
from collections.abc import Callable
from pathlib import Path

import bpy

from ...engine.comparing import settings as comparing
from ...engine.crowds import settings as people
from ...engine.errors import ThrongError
from ...engine.garbage import collection_paused
from ...engine.presets import preset_names
from ...engine.traffic import settings as traffic
from ...engine.world import LIMITS
from ...silence import blender_silenced
from .. import doctor
from ..animation import FRAMES
from . import actions

_handles: list[object] = []


def main(arguments: list[str]) -> int:
    try:
        options = vars(_parser().parse_args(arguments))
    except SystemExit as stop:
        return int(stop.code or 0)
    try:
        with blender_silenced(), collection_paused():
            output = options.pop("action")(**options)
    except ThrongError as error:
        print(f"throng: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("throng: Cancelled.", file=sys.stderr)
        return 130
    print(output, flush=True)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="throng", description="Traffic, people, ants and particles for Blender.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: Callable[..., str], **files: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=action.__doc__, description=action.__doc__)
        sub.set_defaults(action=action)
        if name == "new":
            sub.add_argument("preset", metavar="PRESET", help=f"a .toml file, or one of: {', '.join(preset_names())}")
        for argument, shown in files.items():
            sub.add_argument(argument, metavar=shown, type=lambda text: Path(text).absolute())
        if name in ("new", "import"):
            sub.add_argument("--force", action="store_true", help="replace OUT.blend if it exists")
        if name in ("bake", "render", "compare"):
            sub.add_argument("--allow-scripts", action="store_true", help="run the file's Python drivers and scripts")
        return sub

    sub = command("devices", actions.devices)
    sub.add_argument("--json", dest="as_json", action="store_true", help="print JSON")

    command("doctor", doctor.report)

    command("new", actions.new, out="OUT.blend")

    sub = command("import", actions.import_, source="MAP", out="OUT.blend")
    sub.add_argument(
        "--vehicles", metavar="N", type=_number(int, *traffic.LIMITS["count"]), help="default: 10 a km of lane"
    )
    sub.add_argument(
        "--people", metavar="N", type=_number(int, *people.LIMITS["count"]), help="on pavements near the camera"
    )
    sub.add_argument("--drive-side", choices=["left", "right"], default="right")
    for name, what in (
        ("elevation", "terrain, from .hgt or a zip of tiles"),
        ("parcels", ".kml or .kmz"),
        ("signals", ".shp or .zip"),
    ):
        sub.add_argument(f"--{name}", metavar="FILE", type=Path, help=what)
    sub.add_argument("--crop", nargs=4, type=float, metavar=("WEST", "SOUTH", "EAST", "NORTH"), help="in degrees")

    sub = command("bake", actions.bake, file="FILE.blend")
    sub.add_argument("--seconds", metavar="S", type=_number(float, 0.01, 36_000), help="also sets the frame range")
    sub.add_argument("--fps", metavar="F", type=_number(float, *LIMITS["fps"]), help="stored frames a second")
    sub.add_argument("--seed", metavar="N", type=_number(int, *LIMITS["seed"]))
    sub.add_argument("--device", metavar="NAME", default="", help="default: the fastest that works")
    sub.add_argument("--json", dest="as_json", action="store_true", help="print JSON")

    sub = command("render", actions.render, file="FILE.blend", out="OUT")
    sub.add_argument("--frame", metavar="N", type=_number(int, *FRAMES), help="for a still; default: the current frame")
    sub.add_argument("--samples", metavar="N", type=_number(int, 1, 65_536), help="Cycles samples")
    sub.add_argument("--percent", metavar="P", type=_number(int, 1, 800), help="of the scene's resolution")
    sub.add_argument("--allow-stale", action="store_true", help="render a bake that is out of date, or past its end")

    sub = command("compare", actions.compare, a="A.blend", b="B.blend")
    for name, shown, kind, usual in (("seeds", "N", int, comparing.SEEDS), ("seconds", "S", float, comparing.SECONDS)):
        within = _number(kind, *comparing.LIMITS[name])
        sub.add_argument(f"--{name}", metavar=shown, type=within, default=usual, help=f"default: {usual}")
    sub.add_argument("--counts", metavar="FILE.csv", type=Path, help="turning counts, to show beside the flows")
    sub.add_argument("--page", metavar="OUT.html", type=Path, help="default: A-vs-B.html, beside A")
    sub.add_argument("--device", metavar="NAME", default="", help="default: the fastest that works")
    sub.add_argument("--json", dest="as_json", action="store_true", help="print JSON")

    command("counts", actions.counts, file="FILE.blend", out="OUT.csv")
    return parser


def _number(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        value = math.nan
        with contextlib.suppress(ValueError):
            value = kind(text)
        if not least <= value <= most:
            raise argparse.ArgumentTypeError(
                f"{text} is not a {'whole ' * (kind is int)}number from {least:,} to {most:,}"
            )
        return value

    return parse


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("throng", main))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())
