import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import permutation_test
from sklearn.metrics import accuracy_score, f1_score

from stanceflow.scoring.bootstrap import with_intervals
from stanceflow.scoring.metrics import confusion, decide, f_avg, macro_f1, micro_f1
from stanceflow.scoring.pooled import average, holm, paired_test, unit_counts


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


def test_too_few_threads_give_no_interval():
    truth, units = np.arange(40) % 3, np.arange(40) // 10
    assert with_intervals(truth, [truth], units, 3)["macro_f1"] == {"value": 100}
    assert average([unit_counts(truth, [truth], units, 3, 4)] * 2) == {"value": 100}


def test_seeds_are_averaged():
    truth = np.array([0, 1, 0, 1])
    assert with_intervals(truth, [truth, 1 - truth], np.arange(4), 2)["macro_f1"]["value"] == 50


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(-1, 2)), min_size=1))
def test_f_avg_matches_scikit_learn(pairs):
    truth, predicted = np.array(pairs).T
    expected = f1_score(truth, predicted, labels=[0, 1], average="macro", zero_division=0)
    assert f_avg(confusion(truth, predicted, 3)) == pytest.approx(100 * expected)


def test_the_paired_test_matches_scipys_exact_one():
    rng, units = np.random.default_rng(0), np.arange(70) // 10
    truth = rng.integers(3, size=70)
    runs = [np.where(rng.random(70) < right, truth, 2) for right in (0.8, 0.6)]
    counts = [unit_counts(truth, [run], units, 3, 7) for run in runs]
    both = np.concatenate(counts)[:, 0]
    expected = permutation_test(
        [np.arange(7), np.arange(7, 14)],
        lambda a, b: f_avg(both[a].sum(axis=0)) - f_avg(both[b].sum(axis=0)),
        permutation_type="samples",
    )
    assert paired_test(counts[:1], counts[1:]) == pytest.approx(
        (expected.statistic, expected.pvalue)
    )
    assert paired_test(counts[:1], counts[:1]) == (0, 1)
    # Three such datasets have too many swaps to try all, and are stronger evidence.
    assert paired_test(counts[:1] * 3, counts[1:] * 3)[1] < expected.pvalue / 5


def test_an_average_is_the_mean_of_its_datasets_and_is_surer_than_one():
    rng = np.random.default_rng(0)
    truth, run, units = rng.integers(3, size=200), rng.integers(3, size=200), np.arange(200) // 5
    alone = with_intervals(truth, [run], units, 3, ["f_avg"])["f_avg"]
    counts = unit_counts(truth, [run], units, 3, 40)
    assert average([counts]) == pytest.approx(alone)
    mean = average([counts] * 4)
    assert mean["high"] - mean["low"] == pytest.approx((alone["high"] - alone["low"]) / 2, rel=0.1)
    perfect = unit_counts(truth, [truth], units, 3, 40)
    assert average([counts, perfect])["value"] == pytest.approx((alone["value"] + 100) / 2)


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
