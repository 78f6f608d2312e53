"""Calibrated probabilities and estimated shares, on scores whose true meaning is known."""

import numpy as np
import pytest
from scipy.special import softmax

from stanceflow.scoring import shares as estimating
from stanceflow.scoring.calibration import Calibration, calibration_error
from stanceflow.scoring.shares import Scored, shares

EVEN, SKEWED = [1 / 3] * 3, [0.7, 0.1, 0.2]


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


def test_intervals_cover_shares_that_counting_labels_misses(monkeypatch):
    monkeypatch.setattr(estimating, "RESAMPLES", 60)
    rng, covered, counted = np.random.default_rng(0), [], []
    for _ in range(20):
        (labels, known), (_, new) = drawn(rng, 300, EVEN), drawn(rng, 1000, SKEWED)
        groups = {"all": Scored(new, np.arange(1000)), "few": Scored(new[:9], np.arange(9) // 3)}
        found = shares(groups, Scored(known, np.arange(300)), labels)
        _, low, high = found["all"]
        covered += list((low <= SKEWED) & (high >= SKEWED))
        counted.append(np.mean(new.argmax(axis=1) == 0))
        assert (high - low).max() < 0.25
        assert len(found["few"]) == 1
    assert np.mean(covered) > 0.85
    assert np.mean(counted) < 0.6


def test_scores_that_say_nothing_give_intervals_that_say_so():
    blank = Scored(np.full((300, 3), 1 / 3), np.arange(300))
    _, low, high = shares({"all": blank}, blank, np.arange(300) % 3)["all"]
    assert (high - low).min() > 0.6
