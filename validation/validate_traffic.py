"""Runs each traffic experiment through the real kernels, beside its published figure."""

import argparse
import sys
from pathlib import Path

from matplotlib.figure import Figure

from throng.engine.compute.devices import open_device
from traffic_experiments import EXPERIMENTS

PLOT = Path(__file__).resolve().parents[1] / "out" / "validate-traffic.png"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="", help="default: the fastest")
    parser.add_argument("--only", choices=[experiment.__name__ for experiment in EXPERIMENTS], nargs="+")
    options = parser.parse_args()
    device, figure, misses = open_device(options.device), Figure((15, 8), layout="constrained"), 0
    print(f"{'':52}{'Throng':>9}{'Published':>11}  Band")
    for experiment, axes in zip(EXPERIMENTS, figure.subplots(2, 3).flat, strict=True):
        if options.only and experiment.__name__ not in options.only:
            continue
        for row in experiment(device, axes):
            inside = row.low <= row.measured <= row.high
            misses += not inside
            band = f"{row.low:,.1f} to {row.high:,.1f}"
            print(
                f"{row.label:52}{row.measured:9,.1f}{row.published:11,.1f}  {band}{'' if inside else '  MISS'}",
                flush=True,
            )
        axes.legend()
    PLOT.parent.mkdir(exist_ok=True)
    figure.savefig(PLOT, dpi=80)
    print(f"The plots are in {PLOT}")
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
