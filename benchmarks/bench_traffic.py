"""Vehicle updates a second in Throng and in SUMO, on the same grid with the same tick."""

import argparse
import json
import os

from grid import Grid, Timing, time_throng
from sumo_grid import time_sumo
from throng.engine.compute.devices import open_device


def report(label: str, timing: Timing) -> None:
    print(
        f"{label}: {timing.rate:,.0f} updates/s, {timing.vehicles:,.0f} vehicles at {timing.kmh:.1f} km/h", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    device, grid = open_device(parser.parse_args().device), Grid()
    print(f"{grid}, on {os.cpu_count()} cores")
    report(f"Throng on {device.name}", ours := time_throng(device, grid))
    report("SUMO, one thread", peer := time_sumo(grid))
    figures = {"ratio": ours.rate / peer.rate}
    for name, timing in (("throng", ours), ("sumo", peer)):
        figures |= {f"{name}_updates_per_s": timing.rate, f"{name}_mean_kmh": timing.kmh}
    print(json.dumps({name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
