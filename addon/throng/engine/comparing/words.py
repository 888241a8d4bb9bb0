"""Showing a comparison's figures as text. Blender's process uses this too."""

from typing import Any

from .settings import MEASURES

BETTER, WORSE, NOISE, SAME, UNKNOWN = "better", "worse", "noise", "same", "unknown"
ONE_SEED = "One seed gives no intervals and can't tell a difference from noise, so use two or more."


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.2f}" if 0 < abs(value) < 0.095 else f"{value:.1f}"


def give_or_take(mean: float, margin: float) -> str:
    """A margin that is zero or not a number is left out."""
    if not margin > 0:
        return figure(mean)
    return f"{figure(mean)} ± {f'{margin:,.0f}' if mean >= 99.95 and margin >= 1 else figure(margin)}"


def as_text(data: dict[str, Any]) -> str:
    """Of what `compare` returns."""

    def cell(side: str, key: str) -> str:
        mean, interval = data[side][key], data[side]["intervals"][key]
        return "none" if mean is None else give_or_take(mean, interval[1] - mean if interval else 0)

    rows = [("", "A", "B", "")]
    for key, label, unit, *_ in MEASURES:
        rows.append((f"{label} ({unit})", cell("a", key), cell("b", key), data["difference"][key]["words"]))
    lines = [f"A is {data['a']['name']}, and B is {data['b']['name']}.", ""]
    lines += [f"{label:<22}{a:>16}{b:>16}   {words}".rstrip() for label, a, b, words in rows]
    return "\n".join([*lines, "", data["verdict"], *data["warnings"], f"Wrote {data['page']}"])
