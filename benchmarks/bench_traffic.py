"""Vehicle updates a second in Throng and in SUMO, on the same grid with the same tick.

That tick is 0.5 s, where a user's bake has 0.1 s.
"""

import argparse
import os
import tempfile
from pathlib import Path

from grid import Grid, time_throng
from sumo_grid import time_sumo, write_city
from throng.engine.compute.devices import open_device
from timing import RUNS, report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    device, grid, runs = open_device(parser.parse_args().device), Grid(), []
    with tempfile.TemporaryDirectory() as scratch:
        write_city(folder := Path(scratch), grid)
        tried = {threads: time_sumo(folder, grid, threads).rate for threads in {1, os.cpu_count() or 1}}
        threads = max(tried, key=tried.__getitem__)
        print(f"{grid}, with Throng on {device.name}")
        print("SUMO by threads:", *(f"{count}: {rate:,.0f}" for count, rate in tried.items()), flush=True)
        for _ in range(RUNS):
            timings = {"throng": time_throng(device, grid), "sumo": time_sumo(folder, grid, threads)}
            runs.append(run := {"ratio": timings["throng"].rate / timings["sumo"].rate, "sumo_threads": threads})
            for name, own in timings.items():
                run |= {
                    f"{name}_updates_per_s": own.rate,
                    f"{name}_vehicles": own.vehicles,
                    f"{name}_mean_kmh": own.kmh,
                }
    report(runs)


if __name__ == "__main__":
    main()
