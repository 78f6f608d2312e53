"""Means over several datasets, and paired tests, from each unit's confusion counts."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from stanceflow.scoring.bootstrap import MIN_UNITS, RESAMPLES, SEED, draw
from stanceflow.scoring.metrics import OF_STACKS

Counts = np.ndarray  # Unit, seed, true class, predicted class.
SWAPS = 10_000
_AT_ONCE = 100


def unit_counts(
    truth: np.ndarray, runs: Sequence[np.ndarray], unit: np.ndarray, classes: int, units: int
) -> Counts:
    """`unit` has the number of each item's unit, from 0 to `units`."""
    counts = np.zeros((units, len(runs), classes, classes + 1), np.int64)
    for number, predicted in enumerate(runs):
        cells: Any = unit, number, truth, predicted  # NO_PREDICTION is the last column.
        np.add.at(counts, cells, 1)
    return counts


def mean_score(datasets: Sequence[Counts], metric: str) -> float:
    return float(np.mean([_score(counts.sum(axis=0), metric) for counts in datasets]))


def average(datasets: Sequence[Counts], metric: str = "f_avg") -> dict[str, float]:
    """The mean score, and its 95% interval."""
    return {"value": mean_score(datasets, metric)} | interval(resampled(datasets, metric))


def resampled(datasets: Sequence[Counts], metric: str) -> np.ndarray:
    """The mean score when each dataset's units are resampled apart; empty if they are too few.

    Two methods on the same units get the same draws, so these scores can be subtracted.
    """
    if min(map(len, datasets)) < MIN_UNITS:
        return np.empty(0)
    random, scores = np.random.default_rng(SEED), np.zeros(RESAMPLES)
    for counts in (counts.astype(float) for counts in datasets):
        for start in range(0, RESAMPLES, _AT_ONCE):
            weights = [draw(random, len(counts)) for _ in range(_AT_ONCE)]
            scores[start : start + _AT_ONCE] += _score(np.tensordot(weights, counts, 1), metric)
    return scores / len(datasets)


def interval(scores: np.ndarray) -> dict[str, float]:
    ends = np.percentile(scores, [2.5, 97.5]).tolist() if len(scores) else []
    return dict(zip(("low", "high"), ends, strict=False))


def paired_test(
    first: Sequence[Counts], second: Sequence[Counts], metric: str = "f_avg", swaps: int = SWAPS
) -> tuple[float, float]:
    """The difference in mean score, and its two-sided p-value.

    If the two methods were alike, their predictions for any whole unit could be swapped. Every
    such swap is tried, or `swaps` random ones if there are more.
    """
    pairs = [_with_equal_seeds(a, b) for a, b in zip(first, second, strict=True)]
    sides = [(a.sum(axis=0), b.sum(axis=0), (b - a).astype(float)) for a, b in pairs]
    ends = np.cumsum([len(a) for a, _ in pairs])
    units = int(ends[-1])

    def difference(swapped: np.ndarray) -> np.ndarray:
        differences = []
        for (a, b, gaps), own in zip(sides, np.split(swapped, ends[:-1], axis=1), strict=True):
            moved = np.tensordot(own.astype(float), gaps, 1)
            differences.append(_score(a + moved, metric) - _score(b - moved, metric))
        return np.mean(differences, axis=0)

    seen = difference(np.zeros((1, units)))
    if 2**units <= swaps:
        null = difference(np.array(list(itertools.product([0, 1], repeat=units))))
    else:
        random = np.random.default_rng(SEED)
        drawn = (random.integers(2, size=(_AT_ONCE, units)) for _ in range(swaps // _AT_ONCE))
        null = np.concatenate([seen, *map(difference, drawn)])
    return float(seen[0]), float(np.mean(np.abs(null) >= np.abs(seen) - 1e-9))


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected for being one of several comparisons."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return list(np.minimum(raised, 1)[np.argsort(order)].tolist())


def _with_equal_seeds(*sides: Counts) -> list[Counts]:
    common = math.lcm(*(side.shape[1] for side in sides))
    return [side.repeat(common // side.shape[1], axis=1) for side in sides]


def _score(counts: np.ndarray, metric: str) -> np.ndarray:
    return np.asarray(OF_STACKS[metric](counts).mean(axis=-1))
