"""Ready-made scenes, read from the TOML files in presets/."""

import tomllib
from dataclasses import dataclass
from typing import Any

from .errors import ThrongError
from .resources import PRESETS


@dataclass(frozen=True)
class Preset:
    """The tables are described in docs/formats.md."""

    name: str
    description: str
    scene: dict[str, Any]
    camera: dict[str, Any]
    roads: list[dict[str, Any]]
    populations: list[dict[str, Any]]


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.toml"))


def read_preset(name: str) -> Preset:
    if name not in preset_names():
        raise ThrongError(f'There is no preset "{name}"; the presets are: {", ".join(preset_names())}.')
    data = tomllib.loads((PRESETS / f"{name}.toml").read_text(encoding="utf-8"))
    return Preset(name, data["description"], data["scene"], data["camera"], data["road"], data["population"])
