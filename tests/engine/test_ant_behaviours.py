"""The validation's experiments, on a seed or two. Those that end in a win or a loss are on a few more."""

import numpy as np
import pytest

import ant_experiments
from bridges import EXPLORING, short_wins, without


def measured(device, behaviour, on, seeds):
    trials = [
        getattr(ant_experiments, behaviour)(ant_experiments.Arm(device, seed, behaviour, on)) for seed in range(seeds)
    ]
    return np.mean([list(figures.values()) for figures in trials], axis=0)


# Which figure, and how many times greater it is with the behaviour on. Below 1 means at most that.
@pytest.mark.long
@pytest.mark.parametrize(
    ("behaviour", "seeds", "effects"),
    [
        ("distance", 1, {0: 2.5}),
        ("repellent", 1, {0: 0.7}),
        ("thresholds", 1, {0: 5}),
        ("noise", 3, {0: 1.15, 1: 0.8}),
        ("quality", 10, {0: 1.2}),
        ("alarm", 1, {0: 9, 1: 2}),
        ("ground", 16, {0: 1.2}),
        ("blends", 2, {0: 1.4, 1: 2}),
        ("homing", 1, {0: 3}),
        ("tandem", 1, {0: 0.3, 2: 9}),
        ("roles", 1, {0: 9, 2: 9, 3: 2}),
        ("recognition", 1, {0: 0.4, 1: 9}),
    ],
)
def test_a_behaviour_has_its_effect_only_while_it_is_on(device, behaviour, seeds, effects):
    on, off = (measured(device, behaviour, own, seeds) for own in (True, False))
    for figure, times in effects.items():
        assert on[figure] > max(times * off[figure], 0) if times > 1 else on[figure] < times * off[figure]


def test_the_short_branch_wins_unless_it_comes_late(device):
    assert all(short_wins(device, seed, 2) for seed in range(3))
    assert not any(short_wins(device, seed, 2, without(*EXPLORING), late=True) for seed in range(3))
