"""Draw the chart in docs/performance.md from that page's tables."""

import re

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from environment import ROOT

PAGE, CHART = ROOT / "docs" / "performance.md", ROOT / "docs" / "images" / "speed.png"
_MET, _MISSED = "#2a7ab0", "#d98a3d"


def _rows(table: str, column: str) -> list[tuple[str, float, float]]:
    """Each one's name, its figure and its goal."""
    head, _, *lines = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines())
    cells = ((line[0], line[head.index(column)], line[head.index("Goal")]) for line in lines)
    return [(name, float(figure.split()[0]), float(goal.split()[0])) for name, figure, goal in cells if goal]


def _draw(axes: Axes, rows: list[tuple[str, float, float]], title: str, unit: str, more_is_better: bool) -> None:
    names, figures, goals = zip(*reversed(rows), strict=True)
    met = (figure >= goal if more_is_better else figure <= goal for figure, goal in zip(figures, goals, strict=True))
    bars = axes.barh(names, figures, 0.6, color=[_MET if own else _MISSED for own in met], log=True)
    axes.scatter(goals, names, 500, "black", marker="|", label="Goal", zorder=3)
    for bar, figure, goal in zip(bars, figures, goals, strict=True):
        axes.text(1.15 * max(figure, goal), bar.get_center()[1], f"{figure:g}{unit}", va="center")
    axes.set(title=title, xlim=(0.5 * min(figures), 3 * max(*figures, *goals)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    tables = re.findall(r"(?:^\|.*\n)+", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    peers, card = (next(own for own in tables if f"| {column} |" in own) for column in ("Ratio", "Milliseconds"))
    figure = Figure((11, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw(left, _rows(peers, "Ratio"), "Times the peer's speed, on two cores", "\N{MULTIPLICATION SIGN}", True)
    _draw(right, _rows(card, "Milliseconds"), "Milliseconds on an NVIDIA H100", "", False)
    right.legend(frameon=False, loc="upper right", markerscale=0.6)
    figure.savefig(CHART, dpi=100, metadata={"Software": None})


if __name__ == "__main__":
    main()
