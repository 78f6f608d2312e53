"""Training the general model's heads, adapting them, and keeping them from their tests."""

import numpy as np
import pytest

from stanceflow.datasets.general_recipe import recipe
from stanceflow.locations import RESOURCES
from stanceflow.methods.stacking import assign_folds
from stanceflow.methods.texts.general.adaptation import cross_fit
from stanceflow.runs.model_file import Fitted
from stanceflow.workflow.planning.plan import Plan


def vectors_of(rng, labels):
    return (4 * np.eye(3, 20)[labels] + rng.normal(size=(len(labels), 20))).astype(np.float32)


@pytest.mark.parametrize("row", ["general", "adapted", "tuned", "fusion", "entailments"])
def test_a_released_corpus_is_scored_by_a_model_that_was_kept_from_it(row):
    plan = Plan({})
    for id_ in plan.text_datasets.released:
        file = plan.variant("texts", row).spec(plan.text_datasets[id_]).files["general_head"]
        learnt = Fitted.read(file).record["corpora"]
        assert id_.split(".")[0] not in learnt and len(learnt) > 4


def test_no_released_corpus_is_scored_by_a_multilingual_model_that_learnt_from_it():
    plan, learnt = Plan({}), Fitted.read(RESOURCES / "general/multilingual.safetensors")
    given = {
        id_.split(".")[0]
        for id_ in plan.text_datasets.released
        if plan.text_variants["adapted"].spec(plan.text_datasets[id_]).multilingual
    }
    assert given and given.isdisjoint(learnt.record["corpora"])


@pytest.mark.parametrize("corpus", recipe().families["large"].threads)
def test_a_corpus_of_threads_is_scored_with_weights_from_the_other(corpus):
    own, whole = (
        Fitted.read(RESOURCES / f"general/{name}.safetensors").state["head/thread"]
        for name in (f"without_{corpus}", "model")
    )
    assert own.any() and not np.allclose(own, whole)


def test_the_shipped_files_are_small_and_hold_no_vocabulary():
    files = list((RESOURCES / "general").glob("*.safetensors"))
    assert 0 < sum(file.stat().st_size for file in files) < 25e6
    for model in map(Fitted.read, files):
        assert {name.split("/")[0] for name in model.state} == {"head", "adapter"}
        assert all(isinstance(value, np.ndarray) for value in model.state.values())
        assert model.record["targets"] == []


@pytest.mark.parametrize("tells", [True, False])
def test_cross_fitting_learns_only_what_holds_out(tells):
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 600, p=[0.8, 0.1, 0.1])
    vectors = vectors_of(rng, labels) if tells else rng.normal(size=(600, 500))
    logits, folds = np.eye(3)[labels] + rng.normal(size=(600, 3)), assign_folds(np.arange(200), 0)
    fitted = cross_fit(logits[:200], vectors[:200], labels[:200], folds)
    new = np.mean(fitted.adaptation(logits[200:], vectors[200:]).argmax(axis=1) == labels[200:])
    assert new > (0.95 if tells else 0.75) > np.mean(logits.argmax(axis=1) == labels)
    assert np.mean(fitted.logits.argmax(axis=1) == labels[:200]) == pytest.approx(new, abs=0.06)
    assert cross_fit(logits[:10], vectors[:10], labels[:10], folds[:10]).kind == "unchanged"
