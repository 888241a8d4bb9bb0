"""The page's charts, as SVG."""

from xml.etree.ElementTree import Element

import numpy as np

from ..plots import marks_up_to
from .counts import GOOD_GEH
from .findings import Counted, Finding, with_margin
from .intervals import margin
from .markup import picture, tag

_MOST_DOTS = 50
_LETTER = 8  # About how wide one is.


def bars(finding: Finding) -> Element:
    """For each design its mean, its interval, and a dot for each seed."""
    sides = {side: own for side, own in (("a", finding.a), ("b", finding.b)) if own is not None}
    halves = {side: float(np.nan_to_num(margin(own))) for side, own in sides.items()}
    most = max((max(own.max(), own.mean() + halves[side]) for side, own in sides.items()), default=0) or 1
    texts = {side: f"{with_margin(own)} {finding.measure.unit}" for side, own in sides.items()}
    left, scale, parts = 20.0, (268 - _LETTER * max(map(len, texts.values()), default=0)) / most, []
    for row, (side, values) in enumerate((("a", finding.a), ("b", finding.b))):
        y = 6.0 + 34 * row
        parts.append(tag(f"text.side.{side}", side.upper(), x=0, y=y + 14))
        parts.append(
            tag(
                "text.value",
                texts.get(side, "none"),
                x=300,
                y=y + 14,
                text_anchor="end",
            )
        )
        if values is None:
            continue
        mean, half = float(values.mean()), halves[side]
        parts.append(tag(f"rect.{side}", x=left, y=y, width=max(mean * scale, 1.0), height=18, rx=2))
        parts += [tag(f"circle.dot.{side}", cx=left + own * scale, cy=y + 24, r=1.6) for own in values[:_MOST_DOTS]]
        if half:
            low, high = left + max(mean - half, 0) * scale, left + (mean + half) * scale
            parts.append(tag("path.whisker", d=f"M{low:.1f} {y + 4}v10m0 -5H{high:.1f}m0 -5v10"))
    return picture(300, 72, f"{finding.measure.label}: {finding.words}", *parts)


class _Axes:
    def __init__(self, width: int, height: int, most: tuple[float, float], titles: tuple[str, str]) -> None:
        across, up = map(marks_up_to, most)
        self._left, self._base = 52, height - 42
        self._scales = (width - 70) / across[-1], (height - 54) / up[-1]
        self.parts = [
            tag("text", titles[0], x=self.x(across[-1] / 2), y=height - 4, text_anchor="middle"),
            tag(
                "text", titles[1], transform=f"translate(12 {self.y(up[-1] / 2):.0f}) rotate(-90)", text_anchor="middle"
            ),
        ]
        for mark in up:
            self.parts.append(tag("path.grid", d=f"M{self.x(0)} {self.y(mark):.1f}H{self.x(across[-1]):.1f}"))
            self.parts.append(tag("text", f"{mark:,}", x=self._left - 7, y=self.y(mark) + 4, text_anchor="end"))
        self.parts += [
            tag("text", f"{own:,}", x=self.x(own), y=self._base + 17, text_anchor="middle") for own in across
        ]

    def x(self, value: float) -> float:
        return float(self._left + value * self._scales[0])

    def y(self, value: float) -> float:
        return float(self._base - value * self._scales[1])

    def points(self, across: np.ndarray, up: np.ndarray) -> str:
        return " ".join(f"{self.x(x):.1f},{self.y(y):.1f}" for x, y in zip(across, up, strict=True))

    def band(self, kind: str, across: np.ndarray, low: np.ndarray, high: np.ndarray) -> Element:
        return tag(f"polygon.{kind}", points=f"{self.points(across, low)} {self.points(across[::-1], high[::-1])}")


def queues(sums: list[np.ndarray], period: int, seconds: int) -> Element:
    """From each design's seconds of queueing, for each seed and period."""
    edges = np.minimum(np.arange(sums[0].shape[1] + 1) * period, seconds)
    unit, name = (60, "Minutes") if seconds >= 300 else (1, "Seconds")
    times, series = (edges[1:] + edges[:-1]) / 2 / unit, [own / np.diff(edges) for own in sums]
    lines = [(own.mean(axis=0), np.nan_to_num(margin(own))) for own in series]
    axes = _Axes(980, 240, (seconds / unit, max((mean + half).max() for mean, half in lines)), (name, "Vehicles"))
    for side, (mean, half) in zip("ab", lines, strict=True):
        axes.parts.append(axes.band(f"band.{side}", times, np.maximum(mean - half, 0), mean + half))
        axes.parts.append(tag(f"polyline.line.{side}", points=axes.points(times, mean)))
    return picture(980, 240, "Vehicles queueing in A and in B, over time", *axes.parts)


def fit(counts: list[Counted]) -> Element:
    """Simulated against counted flow, over the band in which GEH is good."""
    most = marks_up_to(max(max(own.counted, *(flow or 0 for flow in own.simulated)) for own in counts))[-1]
    axes = _Axes(340, 324, (most, most), ("Counted (veh/h)", "Simulated (veh/h)"))
    counted, shift = np.linspace(0, most, 60), GOOD_GEH**2 / 4
    spread = np.sqrt(shift * (shift + 4 * counted))
    axes.parts.append(
        axes.band("good", counted, *(np.clip(counted + shift + way * spread, 0, most) for way in (-1, 1)))
    )
    axes.parts.append(tag("polyline.grid", points=axes.points(counted[[0, -1]], counted[[0, -1]])))
    for own in counts:
        for side, flow in zip("ab", own.simulated, strict=True):
            if flow is not None:
                title = tag("title", f"{own.name.source} to {own.name.target}")
                axes.parts.append(tag(f"circle.point.{side}", title, cx=axes.x(own.counted), cy=axes.y(flow), r=4))
    return picture(340, 324, "Simulated against counted flow", *axes.parts)
