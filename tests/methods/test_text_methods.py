"""What every text-stance method must do, through the functions that the rules call."""

import re
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.llm import scripted_llm
from support.texts import WORDS, Bench, conversations, corpus_of, edited, task_of

from stanceflow.datasets.conversations import TEXTS
from stanceflow.errors import UserError
from stanceflow.methods.bag_of_words import learn_terms
from stanceflow.methods.contract import Materials
from stanceflow.methods.majority import Majority
from stanceflow.methods.stacking import Linear
from stanceflow.methods.texts.chains import truncate_turns
from stanceflow.methods.texts.general.method import General
from stanceflow.methods.texts.tfidf import TextTfidfSettings, Tfidf
from stanceflow.runs.fitting import fit, predict
from stanceflow.runs.model_file import Fitted
from stanceflow.tasks.task import HIDDEN
from stanceflow.tasks.texts import TextTask
from stanceflow.workflow.planning.plan import Plan

ROWS = Plan({}).text_variants.selected
WITH_HISTORY = [row for row in ROWS if row.endswith("_history")]
WITH_HISTORY += ["branch_bert", "glan", "llm_cran"]
UNSEEN = ["bertweet", "vtcg", "segp", "gda_cl", "sscl"]
ASKING = ["local", *(f"{method}_local" for method in ("deem", "dqa", "cola", "edda", "lsd"))]
CONTRACT = ["majority", "coin", "acts", "tfidf", "nli", "general", "adapted", "tuned", "fusion"]
CONTRACT += [*WITH_HISTORY, *UNSEEN, *ASKING]


def offered(prompt):
    return ["believer", "doubter"] if "believer or doubter" in prompt else ["favor", "against"]


def any_answer(prompt):
    answer = offered(prompt)[len(prompt) % 2]
    return (
        f'{{"answer": "{answer}"}}' if "JSON" in prompt else f"REASON: So.\nFINAL ANSWER: {answer}"
    )


@pytest.fixture(scope="module")
def llm():
    with scripted_llm() as llm:
        llm.reply = any_answer
        yield llm


@pytest.fixture(scope="module")
def bench(tmp_path_factory, tiny_encoder, llm):
    llms = {"local": {"base_url": llm.url, "model": "m"}}
    return Bench(tmp_path_factory.mktemp("bench"), tiny_encoder, llms=llms)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(conversations(), tmp_path_factory.mktemp("texts"))


def task_with(classes, folder, threads=14):
    """The conversations, with their three stances turned into `classes`."""
    names = dict(zip(WORDS, cycle(classes)))
    corpus = corpus_of(conversations(threads), folder)
    labels = corpus.labels.assign(label=corpus.labels.label.map(names))
    task, _ = task_of(replace(corpus, labels=labels))
    assert task.classes == classes
    return task


@pytest.fixture(scope="module")
def two_stances(tmp_path_factory):
    return task_with(["against", "favor"], tmp_path_factory.mktemp("two"))


@pytest.fixture(scope="module")
def other_classes(tmp_path_factory):
    return task_with(["believer", "doubter"], tmp_path_factory.mktemp("other"), threads=8)


def trained(bench, row, task, **settings):
    spec = bench.spec(row, task)
    fit(spec, task, spec.candidates[0] | settings, 1).write(bench.folder / "model")
    return Fitted.read(bench.folder / "model")


def scores(bench, row, task, model, items):
    return predict(bench.spec(row, task), task, model, np.array(items))[0].filter(like="score:")


def trained_without_leaks(task, train, predict):
    """Train twice, and require the same scores. Return the first model.

    The second task differs in all that a method must not use: its test texts carry labels, and the
    other test threads say other things.
    """
    threads = task.texts.thread.to_numpy()[task.test]
    asked, others = task.test[threads == threads[0]], task.test[threads != threads[0]]
    labels = task.labels.copy()
    labels[task.test] = 0
    tempting = replace(task, labels=labels)
    for item in others:
        tempting = edited(tempting, item, text=f"Zebras love the awful railway, says {item}.")
    assert len(others) and (labels != task.labels).any()
    model = train(task)
    found = predict(task, model, asked)
    np.testing.assert_array_equal(found, predict(tempting, train(tempting), asked), "It leaks")
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)
    return model


class ReadsTestLabels(Majority):
    def fit(self, task):
        return super().fit(replace(task, train=np.flatnonzero(task.labels != HIDDEN)))


class LearnsTestWords(Tfidf):
    def fit(self, task):
        features, state = learn_terms(task.texts.text, self.settings)
        return state | self._regression(features[task.train], task.labels[task.train])


@pytest.mark.parametrize("leaky", [ReadsTestLabels, LearnsTestWords])
def test_a_leaky_method_is_caught(corpus, leaky):
    method = leaky(TextTfidfSettings(), Materials(), 1)
    with pytest.raises(AssertionError, match="It leaks"):
        trained_without_leaks(task_of(corpus)[0], method.fit, method.predict)


def test_a_task_holds_no_test_label(corpus):
    task, answers = task_of(corpus)
    assert len(answers) and (task.labels[task.test] == HIDDEN).all()
    assert list(task.texts) == TEXTS.names


@pytest.mark.parametrize("row", CONTRACT)
def test_the_contract(bench, two_stances, row, tmp_path):
    model = trained_without_leaks(
        two_stances, partial(trained, bench, row), partial(scores, bench, row)
    )

    # On another target, with new words, empty and long texts, and no labels: a text's scores do
    # not depend on the others in its batch.
    rows = [row | {"target": "bicycles"} for row in conversations(4, seed=1)]
    rows[1]["text"], rows[2]["text"], rows[5]["text"] = "", "Zebras [MASK] roam. " * 40, "?"
    unseen = TextTask.asking(corpus_of(rows, tmp_path).texts, np.arange(8), two_stances.classes)
    together = scores(bench, row, unseen, model, range(8))
    np.testing.assert_allclose(
        together.iloc[[1, 5]], scores(bench, row, unseen, model, [1, 5]), atol=1e-4
    )


@pytest.mark.parametrize(
    "row", ["coin", "acts", "nli", "fusion", "kpt", "vtcg", "segp", *ASKING[:-1]]
)
def test_classes_need_not_be_stances(bench, other_classes, llm, row):
    task, asked = other_classes, len(llm.prompts)
    found = scores(bench, row, task, trained(bench, row, task), task.test)
    assert list(found) == ["score:believer", "score:doubter"]
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)
    assert not any(re.search("favor(,| o)|None means|three st", p) for p in llm.prompts[asked:])


def test_lsd_refuses_other_classes_before_any_call(bench, other_classes, llm):
    asked = len(llm.prompts)
    with pytest.raises(UserError, match="classes are believer, doubter"):
        bench.spec("lsd_local", other_classes)
    assert len(llm.prompts) == asked


@pytest.mark.parametrize("row", ["mpt", "vtcg", "segp"])
def test_label_words_that_start_alike_are_refused(bench, other_classes, row):
    task = replace(other_classes, classes=["very good", "very bad"])
    with pytest.raises(UserError, match='"very good": WORD'):
        trained(bench, row, task)


@pytest.fixture(scope="module")
def easy_task(tmp_path_factory):
    """One word, said four times, gives each text's stance."""
    rows = [
        row | {"text": f"{WORDS[row['stance']][0]} " * 4 + row["text"].split(maxsplit=3)[3]}
        for row in conversations()
    ]
    return task_of(corpus_of(rows, tmp_path_factory.mktemp("easy")))


@pytest.mark.parametrize("row", ["tfidf", *WITH_HISTORY, *UNSEEN, "edda_local"])
def test_a_method_learns_an_easy_task(bench, easy_task, row):
    task, answers = easy_task
    row = row.removesuffix("_history")
    longer = {"c": 10} if row == "tfidf" else {"epochs": 5, "batch_size": 8, "patience": None}
    found = scores(bench, row, task, trained(bench, row, task, **longer), task.test)
    assert np.mean(found.idxmax(axis=1).to_numpy() == "score:" + answers.label.to_numpy()) > 0.7


@pytest.mark.parametrize("head_knows", [True, False])
def test_adapted_keeps_what_the_head_knows_and_learns_what_it_lacks(
    bench, easy_task, monkeypatch, head_knows
):
    task, answers = easy_task
    truth = task.labels.copy()
    truth[task.test] = answers.label.map(task.classes.index)
    # Each text's vector is its class, and the head either reads that or ignores it.
    vectors = dict(zip(task.texts.text, np.eye(3)[truth], strict=True))
    monkeypatch.setattr(
        General, "vectors", lambda _, pairs, __: np.array([vectors[text] for text, *_ in pairs])
    )
    head = Linear(4.0 * head_knows * np.eye(3), np.zeros(3))
    monkeypatch.setattr("stanceflow.methods.texts.general.method.fit_head", lambda *_: head)
    if head_knows:  # Too few labels for any classifier to learn three classes from.
        task = replace(task, train=task.train[:2])
    right = {}
    for row in ("general", "adapted"):
        found = scores(bench, row, task, trained(bench, row, task), task.test)
        right[row] = np.mean(found.to_numpy().argmax(axis=1) == truth[task.test])
    assert right["adapted"] == 1
    assert right["general"] == 1 if head_knows else right["general"] < 0.6


@pytest.mark.parametrize("row", [*WITH_HISTORY, "bert", "bilstm"])
def test_an_ancestor_matters_only_with_history(bench, corpus, row):
    task, _ = task_of(corpus)
    changed = edited(task, 2, text="Bicycles belong on the railway.")
    method = bench.method(row, task)
    method.prepared = method.prepare(task)
    first, second = method.classifier(task).eval(), method.classifier(changed).eval()
    second.load_state_dict(first.state_dict())
    items = np.array([3, 4])
    differs = ((first(items) - second(items)).abs().amax(dim=1) > 1e-6).tolist()
    assert differs == [row in WITH_HISTORY, False]


@given(st.lists(st.integers(0, 30), min_size=1, max_size=8), st.integers(4, 60), st.integers(1, 3))
def test_the_oldest_turns_go_first_and_the_text_is_never_cut_for_them(sizes, room, extra):
    turns = [[(n, k) for k in range(size)] for n, size in enumerate(sizes)]
    kept = truncate_turns(turns, room, extra)
    assert sum(len(turn) + extra for turn in kept) <= room
    assert kept[-1] == turns[-1][: room - extra]
    history, whole = sum(kept[:-1], []), sum(turns[:-1], [])  # noqa: RUF017
    assert history == whole[len(whole) - len(history) :]
    assert kept == turns or sum(sizes) + extra * len(sizes) >= room
