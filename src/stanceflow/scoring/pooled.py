"""Means over several datasets, and paired tests, from each thread's confusion counts."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from stanceflow.scoring.bootstrap import MIN_UNITS, RESAMPLES, SEED
from stanceflow.scoring.metrics import OF_STACKS, confusion

Counts = np.ndarray  # Unit, seed, true class, predicted class.
SWAPS = 10_000
_AT_ONCE = 100


def unit_counts(
    truth: np.ndarray, runs: Sequence[np.ndarray], units: np.ndarray, classes: int
) -> Counts:
    order = np.argsort(units, kind="stable")
    groups = np.split(order, np.unique(units[order], return_index=True)[1][1:])
    return np.array([[confusion(truth[g], run[g], classes) for run in runs] for g in groups])


def average(datasets: Sequence[Counts], metric: str = "f_avg") -> dict[str, float]:
    """The mean score, and its 95% interval when each dataset's units are resampled apart."""
    value = float(np.mean([_score(counts.sum(axis=0), metric) for counts in datasets]))
    if min(map(len, datasets)) < MIN_UNITS:
        return {"value": value}
    random, resampled = np.random.default_rng(SEED), np.zeros(RESAMPLES)
    for counts in datasets:
        draws = (random.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
        resampled += _score(np.array([counts[draw].sum(axis=0) for draw in draws]), metric)
    low, high = np.percentile(resampled / len(datasets), [2.5, 97.5]).tolist()
    return {"value": value, "low": low, "high": high}


def paired_test(
    first: Sequence[Counts], second: Sequence[Counts], metric: str = "f_avg"
) -> tuple[float, float]:
    """The difference in mean score, and its two-sided p-value.

    If the two methods were alike, their predictions for any whole unit could be swapped. Every
    such swap is tried, or SWAPS random ones if there are more.
    """
    pairs = [_with_equal_seeds(a, b) for a, b in zip(first, second, strict=True)]
    ends = np.cumsum([len(a) for a, _ in pairs])
    units = int(ends[-1])

    def difference(swapped: np.ndarray) -> np.ndarray:
        differences = []
        for (a, b), own in zip(pairs, np.split(swapped, ends[:-1], axis=1), strict=True):
            moved = np.tensordot(own.astype(float), b - a, 1)
            one, other = a.sum(axis=0) + moved, b.sum(axis=0) - moved
            differences.append(_score(one, metric) - _score(other, metric))
        return np.mean(differences, axis=0)

    seen = difference(np.zeros((1, units)))
    if 2**units <= SWAPS:
        null = difference(np.array(list(itertools.product([0, 1], repeat=units))))
    else:
        random = np.random.default_rng(SEED)
        swaps = (random.integers(2, size=(_AT_ONCE, units)) for _ in range(SWAPS // _AT_ONCE))
        null = np.concatenate([seen, *map(difference, swaps)])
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
