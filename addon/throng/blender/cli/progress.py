"""Progress bars on standard error."""

import sys
from typing import Any

from ...engine.client import require


def progress_bar(label: str, total: int, unit: str) -> Any:
    """It appears only once the work has taken a moment, and is redrawn seldom when it goes to a log."""
    require("tqdm")
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # No threads inside Blender.
    live = sys.stderr.isatty()
    return tqdm(desc=label, total=total, unit=unit, delay=1, mininterval=0.1 if live else 5, miniters=1)
