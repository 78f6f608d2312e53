import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from stanceflow.scoring.bootstrap import with_intervals
from stanceflow.scoring.metrics import confusion, decide, macro_f1, micro_f1


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 3)), min_size=1))
def test_metrics_match_scikit_learn_and_score_no_prediction_as_wrong(pairs):
    truth, predicted = np.array(pairs).T
    counts, classes = confusion(truth, predicted, 4), sorted({*truth, *predicted} - {-1})
    expected = f1_score(truth, predicted, labels=classes, average="macro")
    assert macro_f1(counts) == pytest.approx(100 * expected)
    assert micro_f1(counts) == pytest.approx(100 * accuracy_score(truth, predicted))


def test_a_row_of_nan_is_no_prediction():
    assert decide(np.array([[0.2, 0.8], [np.nan, np.nan], [0.5, 0.5]])).tolist() == [1, -1, 0]


def test_the_interval_matches_the_binomial_and_widens_with_whole_units():
    truth, predicted = np.zeros(400, int), np.repeat([0, 1], [320, 80])
    by_item = with_intervals(truth, [predicted], np.arange(400), 2)["micro_f1"]
    margin = 196 * (0.8 * 0.2 / 400) ** 0.5
    assert by_item == pytest.approx({"value": 80, "low": 80 - margin, "high": 80 + margin}, abs=0.4)
    by_unit = with_intervals(truth, [predicted], np.arange(400) // 20, 2)["micro_f1"]
    assert by_unit["high"] - by_unit["low"] > 3 * 2 * margin


def test_seeds_are_averaged():
    truth = np.array([0, 1, 0, 1])
    assert with_intervals(truth, [truth, 1 - truth], np.arange(4), 2)["macro_f1"]["value"] == 50
