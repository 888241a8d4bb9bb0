"""One grid of squares over both designs, by which they are matched although their networks differ."""

from dataclasses import dataclass

import numpy as np

_LEAST_SIZE, _MOST_ACROSS, _MARGIN = 12.0, 150, 30.0


@dataclass(frozen=True)
class Squares:
    """Places are complex numbers, east and north in the scene. The scene's zero is in the middle of a square."""

    corner: complex
    size: float
    columns: int
    rows: int

    @staticmethod
    def over(places: np.ndarray) -> "Squares":
        points = np.column_stack([places.real, places.imag])
        low, high = points.min(axis=0) - _MARGIN, points.max(axis=0) + _MARGIN
        size = max(_LEAST_SIZE, float(np.ceil((high - low).max() / _MOST_ACROSS)))
        low = (np.floor(low / size) - 0.5) * size
        columns, rows = np.ceil((high - low) / size).astype(int).tolist()
        return Squares(complex(*low), size, columns, rows)

    @property
    def count(self) -> int:
        return self.columns * self.rows

    def number_of(self, places: np.ndarray) -> np.ndarray:
        at = (places - self.corner) / self.size
        column, row = at.real.astype(int).clip(0, self.columns - 1), at.imag.astype(int).clip(0, self.rows - 1)
        return row * self.columns + column

    def middles(self) -> np.ndarray:
        row, column = np.divmod(np.arange(self.count), self.columns)
        return self.corner + (column + 0.5 + 1j * (row + 0.5)) * self.size


def as_places(points: np.ndarray) -> np.ndarray:
    return points[..., 0] + 1j * points[..., 1]
