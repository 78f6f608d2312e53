"""Each class's share of items that have no labels: the mean of their calibrated probabilities.

Counting labels would follow the method's decisions, which favour rare classes. Re-estimating the
shares by expectation-maximisation assumes that a class reads the same in every thread, and on real
threads errs three times as much.
"""

import numpy as np
from scipy import stats

from stanceflow.phrases import spelling
from stanceflow.schema import Schema

_MIN_UNITS = 3


class Mean(Schema):
    """Of rows that come in units, such as threads."""

    value: list[float]
    variance: list[float]  # Of `value`, if the units are a random sample.
    units: int

    @classmethod
    def of(cls, rows: np.ndarray, units: np.ndarray) -> "Mean":
        names, unit = np.unique(units, return_inverse=True)
        value, sums = rows.mean(axis=0), np.zeros((len(names), rows.shape[1]))
        np.add.at(sums, unit, (rows - value) / len(rows))
        variance = (sums**2).sum(axis=0) * len(names) / max(len(names) - 1, 1)
        return cls(value=value.tolist(), variance=variance.tolist(), units=len(names))


class Validated(Schema):
    """How the chosen model did on the validation part."""

    row: str
    metric: str
    measured: dict[str, float]  # Of each row that it was chosen from.
    items: int
    accuracy: float
    calibration_error: float
    classes: list[str]
    targets: list[str]  # Of its training texts.
    errors: Mean  # The labels less their probabilities, by thread or by user.
    errors_by_target: Mean

    def is_zero_shot(self, target: str | None) -> bool:
        return bool(target) and spelling(str(target)) not in map(spelling, self.targets)


def share_intervals(predicted: Mean, errors: Mean, like: int) -> np.ndarray:
    """The ends of each class's 95% interval; none if validation has too few units to judge by.

    It allows for which units were sampled, for the calibration's own error, and for errors on the
    new items as large as those on `like` validation units.
    """
    if errors.units < _MIN_UNITS:
        return np.empty((len(errors.value), 0))
    variance = np.add(predicted.variance, np.multiply(errors.variance, 1 + errors.units / like))
    margins = stats.t.ppf(0.975, errors.units - 1) * np.sqrt(variance)
    return np.clip(np.array(predicted.value)[:, None] + np.outer(margins, [-1, 1]), 0, 1)
