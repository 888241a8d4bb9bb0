"""Longitude and latitude to metres east and north of a map's centre."""

import numpy as np

_RADIUS = 6_378_137.0  # WGS 84.
_ECCENTRICITY_SQUARED = 6.69437999014e-3


def to_metres(degrees: np.ndarray) -> np.ndarray:
    """Project (longitude, latitude) rows onto the plane that touches the Earth in the middle of their bounds.

    Distances are right to 0.01% within 90 km of the middle.
    """
    longitude, latitude = np.radians(degrees).T
    longitude = (longitude - longitude[0] + np.pi) % (2 * np.pi) - np.pi  # A map may straddle 180 degrees.
    longitude -= (longitude.min() + longitude.max()) / 2
    middle = (latitude.min() + latitude.max()) / 2
    (across, up), (middle_across, middle_up) = _from_axis(latitude), _from_axis(middle)
    north = (up - middle_up) * np.cos(middle) - (across * np.cos(longitude) - middle_across) * np.sin(middle)
    return np.column_stack([across * np.sin(longitude), north])


def _from_axis(latitude: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Distance from the Earth's axis, and from the plane of the equator."""
    normal = _RADIUS / np.sqrt(1 - _ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
    return normal * np.cos(latitude), normal * (1 - _ECCENTRICITY_SQUARED) * np.sin(latitude)
