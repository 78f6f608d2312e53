"""Scores with 95% percentile intervals."""

from collections.abc import Sequence

import numpy as np

from stanceflow.scoring.metrics import METRICS, METRICS_OF, confusion

RESAMPLES = 2000
SEED = 0
MIN_UNITS = 5  # With fewer there is no interval: resampling them would say little or nothing.


def draw(random: np.random.Generator, units: int) -> np.ndarray:
    """How often one resample holds each unit."""
    return np.bincount(random.integers(units, size=units), minlength=units)


def with_intervals(
    truth: np.ndarray,
    runs: Sequence[np.ndarray] | np.ndarray,
    units: np.ndarray,
    classes: int,
    metrics: Sequence[str] = METRICS_OF["users"],
) -> dict[str, dict[str, float]]:
    """Each metric's mean over `runs`, and its interval when whole `units` are resampled."""

    def measure(weights: np.ndarray | None) -> list[float]:
        counts = [confusion(truth, predicted, classes, weights) for predicted in runs]
        return [sum(map(METRICS[name], counts)) / len(runs) for name in metrics]

    names, unit_of = np.unique(units, return_inverse=True)
    random, count = np.random.default_rng(SEED), len(names)
    if count < MIN_UNITS:
        return {name: {"value": value} for name, value in zip(metrics, measure(None), strict=True)}
    resampled = [measure(draw(random, count)[unit_of]) for _ in range(RESAMPLES)]
    lows, highs = np.percentile(resampled, [2.5, 97.5], axis=0).tolist()
    return {
        name: {"value": value, "low": low, "high": high}
        for name, value, low, high in zip(metrics, measure(None), lows, highs, strict=True)
    }
