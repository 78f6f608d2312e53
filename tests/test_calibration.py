"""Calibrated probabilities and estimated shares, on scores whose true meaning is known."""

import numpy as np
import pytest
from scipy.special import softmax

from stanceflow.scoring.calibration import Calibration, calibration_error
from stanceflow.scoring.shares import Mean, share_intervals

EVEN = [1 / 3] * 3


def drawn(rng, size, classes):
    """Labels, and their true logits when the classes are even."""
    labels = rng.choice(3, size, p=classes)
    return labels, 1.3 * (1.3 * np.eye(3)[labels] + rng.normal(size=(size, 3)))


@pytest.mark.parametrize("given", [lambda x: softmax(3 * x + [2, 0, -1], axis=1), lambda x: 90 * x])
def test_overconfident_probabilities_and_raw_scores_are_both_calibrated(given):
    rng = np.random.default_rng(0)
    (labels, logits), (new_labels, new) = drawn(rng, 3000, EVEN), drawn(rng, 3000, EVEN)
    found = Calibration.fit(given(logits), labels)(given(new))
    assert np.abs(found - softmax(new, axis=1)).mean() < 0.02
    assert calibration_error(found, new_labels) < 3
    assert calibration_error(softmax(3 * new, axis=1), new_labels) > 10


def test_a_few_right_answers_do_not_make_a_model_certain():
    calibration = Calibration.fit(np.eye(3)[[0, 0, 1]], np.array([0, 0, 1]))
    found = calibration(np.array([[1, 0, 0], [np.nan] * 3]))
    assert 0.5 < found[0, 0] < 0.99
    assert np.isnan(found[1]).all()


def threads(rng, count):
    """Labels, scores and threads. Each thread has a lean, of which the scores show only a part."""
    thread = np.arange(count).repeat(30)
    seen = rng.normal(size=(len(thread), 3)) + rng.normal(size=(count, 3))[thread] / 2
    true = seen + [1, -1, 0] + rng.normal(size=(count, 3))[thread]
    return (true + rng.gumbel(size=true.shape)).argmax(axis=1), seen, thread


@pytest.mark.parametrize("count", [2, 100])
def test_intervals_cover_the_true_shares_only_if_errors_are_taken_by_thread(count):
    rng, covered = np.random.default_rng(0), []
    for _ in range(100):
        (labels, known, units), (truth, new, own) = threads(rng, 15), threads(rng, count)
        calibration = Calibration.fit(known, labels)
        errors, mean = np.eye(3)[labels] - calibration(known), Mean.of(calibration(new), own)
        shares = np.eye(3)[truth].mean(axis=0)
        by_thread = share_intervals(mean, Mean.of(errors, units), count)
        by_item = share_intervals(mean, Mean.of(errors, np.arange(len(errors))), len(new))
        covered.append([(e[:, 0] <= shares) & (shares <= e[:, 1]) for e in (by_thread, by_item)])
    by_thread, by_item = np.mean(covered, axis=(0, 2))
    assert 0.91 < by_thread < 0.995
    assert by_item < 0.85
    assert not share_intervals(mean, Mean.of(errors, units % 2), count).size
