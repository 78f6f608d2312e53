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
MIN_ITEMS = 30  # With fewer there is no interval, as resamples often agree on a share of zero.
_ROUNDS = 500
_SETTLED = 1e-5


@dataclass(frozen=True)
class Scored:
    scores: np.ndarray  # As the method gave them.
    units: np.ndarray  # Each item's thread, or user.

    def drawn(self, random: np.random.Generator) -> np.ndarray:
        """How often one resample holds each item. Too few units are resampled item by item."""
        names, unit = np.unique(self.units, return_inverse=True)
        return (
            draw(random, len(names))[unit] if len(names) >= MIN_UNITS else draw(random, len(unit))
        )

    @property
    def is_enough(self) -> bool:
        return len(self.units) >= MIN_ITEMS and len(np.unique(self.units)) >= MIN_UNITS


def shares(
    groups: Mapping[str, Scored], validation: Scored, labels: np.ndarray
) -> dict[str, np.ndarray]:
    """For each group, a row of shares and then, if it is large enough, the ends of 95% intervals.

    Each resample draws the validation units and calibrates again, and then draws the group's. It
    starts from random shares, so that scores which say nothing give an interval that says so.
    """
    random = np.random.default_rng(SEED)
    found: dict[str, list[np.ndarray]] = {name: [] for name in groups}
    for number in progress(range(RESAMPLES + 1), "Resampling", RESAMPLES + 1):
        weights = validation.drawn(random) if number else np.ones(len(labels))
        calibration = Calibration.fit(validation.scores, labels, weights)
        before = np.average(calibration(validation.scores), axis=0, weights=weights)
        first = random.dirichlet(np.ones(len(before))) if number else before
        for name, group in groups.items():
            own = group.drawn(random) if number else np.ones(len(group.units))
            found[name].append(_likeliest(calibration(group.scores) / before, first, own))
    return {
        name: np.vstack([first, np.percentile(rest, [2.5, 97.5], axis=0)])
        if groups[name].is_enough
        else first[None]
        for name, (first, *rest) in found.items()
    }


def _likeliest(ratios: np.ndarray, now: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """By expectation-maximisation, from each item's likelihood under each class."""
    for _ in range(_ROUNDS):
        last, now = now, now * ((weights / (ratios @ now)) @ ratios) / weights.sum()
        if np.abs(now - last).max() < _SETTLED:
            break
    return now
