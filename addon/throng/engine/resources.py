"""Where the kernels and presets are: inside the package in a wheel, at the top of a checkout or extension."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_TOP = PACKAGE if (PACKAGE / "kernels_cl").is_dir() else PACKAGE.parents[1]
KERNELS = _TOP / "kernels_cl"
PRESETS = _TOP / "presets"
