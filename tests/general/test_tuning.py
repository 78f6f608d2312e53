"""Tuning the general model on a tiny DeBERTa: adapters, threads, and what is held out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from support.texts import conversations, corpus_of, edited, task_of

from stanceflow.datasets.general_recipe import HEAD_FILE, Family, Tuning, recipe
from stanceflow.encoding import device as devices
from stanceflow.encoding.accelerate import deberta as layers
from stanceflow.encoding.adapter import Adapter
from stanceflow.encoding.pair_states import PairStates
from stanceflow.encoding.precision import Precision
from stanceflow.encoding.upper_layers import Cut, UpperLayers
from stanceflow.general.adapters import tune_without
from stanceflow.general.finishing import labelled_with_signals, thread_weights
from stanceflow.general.inputs import read_inputs, read_pairs, write_inputs
from stanceflow.general.packaging import TunedFamily, general_models
from stanceflow.general.samples import overlapping, sample_of
from stanceflow.methods.texts.general.head import Head
from stanceflow.methods.texts.general.method import IN_CONTEXT
from stanceflow.methods.texts.general.tuning import vectors_of
from stanceflow.model import Model
from stanceflow.runs.loading import start
from stanceflow.runs.spec import VariantSpec
from stanceflow.sheets.classes import STANCES

HYPOTHESIS, STATES = "This text supports {target}.", ((0.6, "target"), (1.0, "text"))
TUNING = Tuning(layers=2, epochs=6, learning_rate=0.005)
PAIRS = [("word " * n, "green tea", *["a post", "its reply"][: n % 3]) for n in range(1, 12)]


@pytest.fixture(autouse=True, scope="module")
def in_float32():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STANCEFLOW_PRECISION", "float32")
        exact = [Precision(torch.float32)]
        patch.setattr("stanceflow.encoding.upper_layers.usable_precisions", lambda: exact)
        yield


def spec_of(backbone, name="method:General", files=None):
    return VariantSpec(
        variant="general",
        method=f"stanceflow.methods.texts.general.{name}",
        candidates=[{"backbone": backbone.name, "states": STATES}],
        backbones={backbone.name: lambda: backbone},
        files=files or {},
    )


def method_of(spec, **settings):
    return start(spec, spec.candidates[0] | settings, 0)


def lone(rows, target):
    return [
        row | {"parent_id": "", "target": target, "text": f"{row['text']} {target}"} for row in rows
    ]


def to_train_on(rows, folder):
    corpus = corpus_of(rows, folder)
    return replace(corpus, labels=corpus.labels.assign(part="train"))


def vectors(backbone, adapter):
    reader = PairStates(backbone, 64, HYPOTHESIS, STATES, Precision(torch.float32), adapter)
    places, found = map(np.concatenate, zip(*reader.batches(PAIRS), strict=True))
    return found[np.argsort(places)].astype(float)


@pytest.mark.parametrize("way", ["packed", "padded", "plain"])
def test_a_merged_adapter_gives_the_vectors_that_it_was_trained_to(deberta, way, monkeypatch):
    if way == "padded":
        monkeypatch.setattr(devices, "_GPU_TYPES", {"cpu"})
    adapter = Adapter()
    for seed in (0, 1):  # The second is trained on top of the first.
        cut = Cut(deberta, 64, HYPOTHESIS, STATES, 2, adapter)
        upper, random = UpperLayers(cut, 2, seed), torch.Generator().manual_seed(seed)
        for change in upper.changes.values():
            change.up.data.normal_(std=0.2, generator=random)
        trained, adapter = vectors_of(upper, cut.lower_states(PAIRS)), adapter + upper.adapter()
    if way == "plain":
        monkeypatch.setattr(layers, "_fits", lambda _: False)
    np.testing.assert_allclose(vectors(deberta, adapter), trained, atol=0.02)
    assert np.abs(vectors(deberta, Adapter()) - trained).max() > 0.5


@pytest.fixture(scope="module")
def trained(deberta, tmp_path_factory):
    """The models and scores from three invented corpora, of which one has threads."""
    folder, spec = tmp_path_factory.mktemp("tuning"), spec_of(deberta)
    rows = {
        "sem16": lone(conversations(40, 1), "rain"),
        "covid19": lone(conversations(40, 2), "milk"),
        "mtcsd": conversations(40, 3),
    }
    samples = {name: sample_of([to_train_on(own, folder)], 120) for name, own in rows.items()}
    drawn = [
        pair
        for own in samples.values()
        for pair in own[own.drawn][["text", "target"]].to_numpy().tolist()
    ]
    write_inputs(read_pairs(method_of(spec), drawn, TUNING), folder / "states")
    inputs, groups = read_inputs(folder / "states"), {name: [name] for name in rows}
    family = Family(
        file="all",
        without="{group}",
        samples=dict.fromkeys(rows, 0),
        held_out=groups,
        threads=["mtcsd"],
    )
    tuned = {n: tune_without(method_of(spec), TUNING, samples, inputs, [n], []) for n in groups}
    models, scores = general_models([TunedFamily(family, spec, tuned)])
    models["all"].write(folder / "all.safetensors")
    return models, scores, str(folder / "all.safetensors")


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    return task_of(corpus_of(conversations(40, 4), tmp_path_factory.mktemp("task")))


def test_each_model_learns_from_the_others_and_their_mean_from_all(trained):
    models, scores, _ = trained
    assert [each.macro_f1 > 70 > 45 > each.coin for each in scores] == [True] * 3
    assert models["sem16"].record["corpora"] == ["covid19", "mtcsd"]
    assert Head.of(models["mtcsd"].state).thread is None  # Only that corpus has threads.
    assert Head.of(models["sem16"].state).thread is not None
    rows = pd.DataFrame(conversations(20, 5))
    found = Model(models["all"]).predict(rows[["id", "parent_id", "text", "target"]])
    assert (found.predicted_stance == rows.stance).mean() > 0.55  # Chance is a third.


def test_a_reply_is_read_with_its_thread_and_its_author(deberta, trained, task):
    task, (post, parent, reply, aunt) = task[0], (0, 2, 3, 4)
    state = Head.read(trained[2]).state | {"head/thread": np.array([0.5, 0.5, 3.0, 3.0])}
    in_context = state | {IN_CONTEXT: True}

    def logits(task, **settings):
        method = method_of(spec_of(deberta), **settings)
        return method.read(task, state, np.array([reply]))[0][0]

    for item, matters in {post: True, parent: True, aunt: False}.items():
        one, other = (edited(task, item, text=text) for text in ("hate awful", "love great"))
        tuned = [
            method_of(spec_of(deberta)).read(each, in_context, [reply])[1] for each in (one, other)
        ]
        assert np.allclose(*tuned, atol=0.01) != matters
        assert np.allclose(logits(other), logits(one)) != matters
        assert np.allclose(logits(other, history=False), logits(one, history=False))
    praised = edited(task, parent, text="love great best")
    own = edited(edited(praised, parent, author=7), reply, author=7)
    assert np.diff(logits(own))[0] > np.diff(logits(praised))[0] + 1  # Favor less against.


def test_tuned_learns_labels_that_the_general_model_gets_wrong(deberta, trained, task):
    task, answers = task
    turned = replace(task, labels=np.where(task.labels < 0, task.labels, (task.labels + 1) % 3))
    truth, right = (answers.label.map(STANCES.index).to_numpy() + 1) % 3, {}
    longer = {"tuning": TUNING.model_dump() | {"epochs": 12}}
    for name, settings in {"method:General": {}, "tuned:Tuned": longer}.items():
        method = method_of(spec_of(deberta, name, {HEAD_FILE: trained[2]}), **settings)
        found = method.predict(turned, state := method.fit(turned), turned.test)
        right[name] = np.mean(found.argmax(axis=1) == truth)
    assert right["method:General"] < 0.3 and right["tuned:Tuned"] > 0.7
    head_alone = {name: value for name, value in state.items() if not name.startswith("adapter/")}
    found = method.predict(turned, head_alone, turned.test)
    assert np.mean(found.argmax(axis=1) == truth) < right["tuned:Tuned"] - 0.1


@pytest.mark.parametrize("follows", [True, False])
def test_the_thread_gets_weight_only_where_replies_follow_it(follows):
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=(400, 2))
    truth[:, 1] = truth[:, 0] if follows else truth[:, 1]
    logits = np.eye(3)[truth] * [[4], [0.5]] + rng.normal(size=(400, 2, 3)) / 2
    rows = pd.DataFrame({"label": np.array(STANCES)[truth.ravel()], "corpus": "a"})
    rows["own"] = [[n - 1] * (n % 2) for n in rows.index]
    rows = rows.assign(logits=list(logits.reshape(-1, 3)), others=[[]] * len(rows))
    weights = thread_weights(labelled_with_signals(rows))
    assert (weights >= 0).all() and (weights[2:] >= weights[:2]).all()
    assert (weights[2:] > 1).all() if follows else (abs(weights[2:]) < 0.4).all()


def test_nothing_is_learnt_of_a_held_out_text_or_target():
    held_out = pd.DataFrame({"text": ["A 7", "B"], "target": ["Gun Control", "Tea"]})
    pairs = [["x", "We should ban guns"], ["x", "tea"], ["a 7!", "Rye"], ["x", "Rye"]]
    rows = pd.DataFrame(pairs, columns=["text", "target"])
    held_out = held_out.assign(drawn=[True, False], tested=[False, True])
    assert overlapping(rows, held_out, recipe().subjects).tolist() == [True] * 3 + [False]
