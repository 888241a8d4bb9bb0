"""Small line plots as one SVG picture, which any browser shows."""

import math
from collections.abc import Mapping
from xml.etree import ElementTree

import numpy as np

_WIDTH, _HEIGHT, _GAP, _COLUMNS = 250, 150, 70, 4


def line_plots(x: np.ndarray, unit: str, plots: Mapping[str, np.ndarray], legend: Mapping[str, str]) -> str:
    """Each plot, by its title, has a row of values for each of the legend's names and colours."""
    top = 40 + 22 * math.ceil(len(legend) / 12)
    width, height = _COLUMNS * (_WIDTH + _GAP) + 30, top + math.ceil(len(plots) / _COLUMNS) * (_HEIGHT + _GAP)
    root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}")
    root.set("style", "font: 12px sans-serif")

    def add(tag: str, text: str = "", **values: object) -> None:
        ElementTree.SubElement(root, tag, {k.replace("_", "-"): str(v) for k, v in values.items()}).text = text

    add("rect", width=width, height=height, fill="white")
    for number, (name, colour) in enumerate(legend.items()):
        add("text", name, x=_GAP + number % 12 * 100, y=24 + number // 12 * 22, fill=colour, font_weight="bold")
    for number, (title, rows) in enumerate(plots.items()):
        left, upper = _GAP + number % _COLUMNS * (_WIDTH + _GAP), top + number // _COLUMNS * (_HEIGHT + _GAP)
        across, up, base = marks_up_to(x.max()), marks_up_to(rows.max()), upper + _HEIGHT
        add("text", title, x=left, y=upper - 10, font_weight="bold")
        for mark in up:
            y = round(base - mark / up[-1] * _HEIGHT, 1)
            add("line", x1=left, x2=left + _WIDTH, y1=y, y2=y, stroke="#ddd")
            add("text", f"{mark:,}", x=left - 6, y=y + 4, text_anchor="end")
        for mark in across:
            add("text", f"{mark:,} {unit}", x=left + mark / across[-1] * _WIDTH, y=base + 18, text_anchor="middle")
        for values, colour in zip(rows, legend.values(), strict=True):
            points = zip(left + x / across[-1] * _WIDTH, base - values / up[-1] * _HEIGHT, strict=True)
            add("polyline", points=" ".join(f"{a:.1f},{b:.1f}" for a, b in points), fill="none", stroke=colour)
    return ElementTree.tostring(root, encoding="unicode")


def marks_up_to(most: float) -> range:
    """Up to six round numbers, from zero to at least this."""
    step = next(size * 10**power for power in range(12) for size in (1, 2, 5) if size * 10**power * 5 >= most)
    return range(0, max(1, math.ceil(most / step)) * step + 1, step)
