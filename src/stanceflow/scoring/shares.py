"""Each class's share of items that have no labels.

Counting predicted labels misses rare classes, and averaging probabilities pulls towards the shares
that the model was calibrated on. These are instead the shares under which the scores are likeliest
(Saerens et al., 2002). That assumes that a class reads the same in both sets of items.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from stanceflow.job import progress
from stanceflow.scoring.bootstrap import MIN_UNITS, SEED, draw
from stanceflow.scoring.calibration import Calibration

RESAMPLES = 200
_ROUNDS = 500
_SETTLED = 1e-5


@dataclass(frozen=True)
class Scored:
    scores: np.ndarray  # As the method gave them.
    units: np.ndarray  # Each item's thread, or user.

    def drawn(self, random: np.random.Generator) -> np.ndarray:
        """How often one resample of the units holds each item."""
        names, unit = np.unique(self.units, return_inverse=True)
        return draw(random, len(names))[unit] if len(names) >= MIN_UNITS else np.ones(len(unit))


def shares(
    groups: Mapping[str, Scored], validation: Scored, labels: np.ndarray
) -> dict[str, np.ndarray]:
    """For each group, a row of shares and then, if it has enough units, the ends of 95% intervals.

    Each resample draws the validation units and calibrates again, and then draws the group's.
    """
    random = np.random.default_rng(SEED)
    found: dict[str, list[np.ndarray]] = {name: [] for name in groups}
    for number in progress(range(RESAMPLES + 1), "Resampling", RESAMPLES + 1):
        weights = validation.drawn(random) if number else np.ones(len(labels))
        calibration = Calibration.fit(validation.scores, labels, weights)
        before = np.average(calibration(validation.scores), axis=0, weights=weights)
        for name, group in groups.items():
            own = group.drawn(random) if number else np.ones(len(group.units))
            found[name].append(_likeliest(calibration(group.scores), before, own))
    return {
        name: np.vstack([first, np.percentile(rest, [2.5, 97.5], axis=0)])
        if len(np.unique(groups[name].units)) >= MIN_UNITS
        else first[None]
        for name, (first, *rest) in found.items()
    }


def _likeliest(probabilities: np.ndarray, before: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By expectation-maximisation."""
    ratios, now = probabilities / before, before
    for _ in range(_ROUNDS):
        last, now = now, now * ((weights / (ratios @ now)) @ ratios) / weights.sum()
        if np.abs(now - last).max() < _SETTLED:
            break
    return now
