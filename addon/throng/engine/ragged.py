"""Items that follow one another in one array, so many to each owner."""

import numpy as np


def firsts_of(counts: np.ndarray) -> np.ndarray:
    """Where each owner's items begin."""
    return np.cumsum(counts) - counts


def ranks(counts: np.ndarray) -> np.ndarray:
    """Each item's number among its owner's."""
    return np.arange(counts.sum()) - np.repeat(firsts_of(counts), counts)


def ragged_ranges(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's owner, and its rank."""
    return np.repeat(np.arange(len(counts)), counts), ranks(counts)
