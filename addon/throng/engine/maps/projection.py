"""Longitude and latitude to metres east and north of a map's centre, and back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyproj

_DEGREE_DECIMALS = 7  # As in OpenStreetMap.


@dataclass(frozen=True)
class Projection:
    """Transverse Mercator about the centre. Distances are right to 0.01% within 90 km of it."""

    longitude: float
    latitude: float

    @staticmethod
    def centred_on(degrees: np.ndarray) -> "Projection":
        longitudes = (degrees[:, 0] - degrees[0, 0] + 180) % 360 - 180 + degrees[0, 0]  # A map may straddle 180°.
        middle = (longitudes.min() + longitudes.max()) / 2, (degrees[:, 1].min() + degrees[:, 1].max()) / 2
        return Projection(round(float((middle[0] + 180) % 360 - 180), 7), round(float(middle[1]), 7))

    @cached_property
    def _proj(self) -> pyproj.Proj:
        return pyproj.Proj(proj="tmerc", lon_0=self.longitude, lat_0=self.latitude, ellps="WGS84")

    def to_metres(self, degrees: np.ndarray) -> np.ndarray:
        """Rows of longitude and latitude to rows of x and y, to the millimetre."""
        return np.column_stack(self._proj(degrees[:, 0].tolist(), degrees[:, 1].tolist())).round(3)

    def to_degrees(self, metres: np.ndarray) -> np.ndarray:
        """Return rows of longitude and latitude, to about a centimetre.

        The last bits of a projection differ between systems, and smoothing roads' heights would magnify them.
        """
        degrees = np.column_stack(self._proj(metres[:, 0].tolist(), metres[:, 1].tolist(), inverse=True))
        return degrees.round(_DEGREE_DECIMALS)
