"""The whole `throng compare` command, on twenty seeds of an hour for each of the two junction presets."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import report

PAIR = ("junction-signals", "junction-roundabout")


def _throng(*arguments: object) -> str:
    command = [os.fspath(Path(sys.executable).with_name("throng")), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    parser.add_argument("--runs", type=int, default=3)
    options, runs = parser.parse_args(), []
    with tempfile.TemporaryDirectory(prefix="throng-") as folder:
        files = [Path(folder, f"{name}.blend") for name in PAIR]
        for name, file in zip(PAIR, files, strict=True):
            _throng("new", name, file)
        compare = ("compare", *files, "--device", options.device, "--json")
        _throng(*compare, "--seeds", 2, "--seconds", 30)  # So that the programs are built.
        for _ in range(options.runs):
            began = time.perf_counter()
            result = json.loads(_throng(*compare, "--seeds", 20, "--seconds", 3600))
            delays = {f"{side}_delay_s": result[side]["delay_s"] for side in "ab"}
            runs.append({"seconds": time.perf_counter() - began, **delays})
    report(runs)


if __name__ == "__main__":
    main()
