"""Where agents are between stored frames, as the playback puts them."""

import numpy as np


def column(rows: np.ndarray, name: str) -> np.ndarray:
    return rows[name].astype(float) if name in (rows.dtype.names or ()) else np.zeros(len(rows))


def places_of(rows: np.ndarray, seconds: float | np.ndarray) -> np.ndarray:
    places = np.column_stack([rows[axis] + column(rows, f"v{axis}") * seconds for axis in "xyz"])
    places[:, 2] -= _moved(rows, "dip", seconds)
    return places


def angles_of(rows: np.ndarray, seconds: float | np.ndarray) -> np.ndarray:
    """About X, Y and Z."""
    return np.column_stack([_moved(rows, name, seconds) for name in ("lean", "pitch", "yaw")]) * (-1, -1, 1)


def sizes_of(rows: np.ndarray) -> np.ndarray:
    return np.where((sizes := column(rows, "size")) > 0, sizes, 1)


def _moved(rows: np.ndarray, name: str, seconds: float | np.ndarray) -> np.ndarray:
    return column(rows, name) + column(rows, f"{name}_rate") * seconds
