"""`model: fast`, with scripted vectors in place of the two backbones'."""

import random
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from support.texts import FILLER, WORDS

import stanceflow
from stanceflow.encoding.adapter import Adapter
from stanceflow.encoding.backbones import Backbone
from stanceflow.labelling.labels import teaching
from stanceflow.methods.stacking import Linear
from stanceflow.methods.texts.general import fast, method
from stanceflow.methods.texts.general.head import Head
from stanceflow.sheets.classes import STANCES
from stanceflow.sheets.comments import read_comments

HEAD = Head(
    Linear(4 * np.eye(3), np.zeros(3)),
    b"",
    Adapter({"0/query/up": np.ones((1, 1))}),
    thread=np.full(4, 0.3),
)


def stance_in(text):
    return next((name for name, words in WORDS.items() if words[0] in text), "none")


@pytest.fixture
def read(monkeypatch):
    """What the teacher has read."""
    texts = []

    def encode_pairs(pairs, *_):
        texts.extend(said := [pair[0] for pair in pairs])
        return np.eye(3)[[STANCES.index(stance_in(text)) for text in said]], {}

    def student_pairs(pairs, *_):
        """Only these show the student that a number that ends in 7 is against."""
        noise = [
            np.random.default_rng(zlib.crc32(text.encode())).normal(size=7) for text, _ in pairs
        ]
        return np.c_[[text.endswith("7.") for text, _ in pairs], noise].astype(np.float32), {}

    monkeypatch.setattr(fast, "encode_pairs", student_pairs)
    monkeypatch.setattr(teaching, "pin", lambda name: Backbone(name, "1"))
    monkeypatch.setattr(method, "encode_pairs", encode_pairs)
    monkeypatch.setattr(method.General, "head", lambda *_: HEAD)
    monkeypatch.setattr("stanceflow.runs.restoring.fetched", Backbone)
    monkeypatch.setenv("STANCEFLOW_LANGUAGE", "en")
    small = {"FEWEST": 150, "FEWEST_OF_A_TARGET": 100, "SET_ASIDE": 100, "CHECKS": 50}
    for name, value in (small | {"ROUNDS": 1, "SHARE": 0.1}).items():
        monkeypatch.setattr(teaching, name, value)
    return texts


def taught(sheet):
    teacher = stanceflow.load()
    task = teacher.task_of(read_comments(sheet, None if "target" in sheet else "tea").texts)
    return teaching.teach_student(teacher, task, "small")


def sheet_of(size):
    rng = random.Random(0)
    words = ([rng.choice(list(WORDS.values()))[0], *rng.choices(FILLER, k=4)] for _ in range(size))
    texts = pd.DataFrame({"text": [f"{' '.join(own)} {n}" for n, own in enumerate(words)]})
    return texts.sample(frac=1, random_state=0, ignore_index=True)


def test_the_student_takes_most_texts_and_hands_the_others_back(read, tmp_path):
    whole = sheet_of(3000)
    sheet, further = whole[:2000], whole.text[2000:]
    fitted, note = taught(sheet)
    assert len(read) == len(set(read)) == 250 and "agreed with the general model on 100%" in note
    fitted.write(tmp_path / "student.safetensors")
    assert b"morning" not in (tmp_path / "student.safetensors").read_bytes()

    student = stanceflow.load(tmp_path / "student.safetensors")
    found = student.predict(sheet, "tea")
    assert found.predicted_stance.tolist() == sheet.text.map(stance_in).tolist()
    assert len(read) == len(set(read)) == 250 + 10
    assert student.predict(further, "tea").predicted_stance.tolist() == [*map(stance_in, further)]
    assert 0.03 < (len(read) - 260) / len(further) < 0.2
    student.predict(["Zebras roam."], "tea"), student.predict([sheet.text[0]], "coffee")
    assert read[-2:] == ["Zebras roam.", sheet.text[0]]


def test_the_student_learns_from_its_vectors_what_no_term_shows(read, monkeypatch):
    monkeypatch.setattr(teaching, "_CHARACTERS", 5)
    monkeypatch.setitem(WORDS, "against", ["7."])
    texts = [f"Trams, number {n}." for n in range(2000)]
    student = stanceflow.Model(taught(pd.DataFrame({"text": texts[:1500]}))[0])
    found = student.predict(texts, "tea").predicted_stance
    assert found.tolist() == list(map(stance_in, texts)) and len(read) < 350


def test_a_text_in_another_language_goes_to_the_teacher(read, monkeypatch):
    student = stanceflow.Model(taught(sheet := sheet_of(1000))[0])
    monkeypatch.setenv("STANCEFLOW_LANGUAGE", "de")
    read.clear()
    student.predict(new := [f"{text} too" for text in sheet.text[:20]], "tea")
    assert sorted(read) == sorted(new)


def test_each_large_target_has_its_share_of_readings_and_a_small_one_has_no_student(read):
    sheet = sheet_of(2000).assign(target=["tea"] * 1500 + ["coffee"] * 400 + ["milk"] * 100)
    fitted, note = taught(sheet)
    assert "for 250 of these" in note and len(read) == 150 + 100 + 50
    found = stanceflow.Model(fitted).predict(sheet)
    assert found.predicted_stance.tolist() == sheet.text.map(stance_in).tolist()
    assert {*sheet.text[-100:]} <= {*read} and len(read) == 300 + 100 + 10


def test_replies_get_the_general_models_answers_at_one_reading_each(read):
    posts = sheet_of(600).assign(id=lambda rows: "p" + rows.index.astype(str))
    replies = posts.assign(
        text="I do too, as I said when we spoke of it some time ago last winter",
        id="r" + posts.id,
        parent_id=posts.id,
    )[:60]
    sheet = pd.concat([posts, replies], ignore_index=True)
    fitted, _ = taught(sheet)
    assert len(read) == 150 + 50

    never_sure = {"known/keys": -fitted.state["known/keys"], "student/margin": 2.0}
    student = stanceflow.Model(replace(fitted, state=fitted.state | never_sure))
    wanted = stanceflow.load().predict(sheet, "tea")
    assert wanted.p_favor[600:].nunique() == 3  # The same reply leans towards each parent.
    pd.testing.assert_frame_equal(student.predict(sheet, "tea"), wanted)


@pytest.mark.parametrize(
    ("size", "targets", "cause"), [(300, 1, "too small"), (600, 3, "too many targets")]
)
def test_a_sheet_with_nothing_to_gain_is_left_to_the_teacher(read, size, targets, cause):
    fitted, note = taught(
        sheet_of(size).assign(target=[f"Tea {n % targets}x" for n in range(size)])
    )
    assert cause in note and fitted.record["method"].endswith(":General") and not read


def test_an_unsure_student_keeps_the_teachers_shares_and_a_sure_one_its_labels():
    rng, shares = np.random.default_rng(0), np.array([0.6, 0.25, 0.15])
    unsure = np.log(shares) + rng.normal(0, 0.4, (5000, 3))
    assert np.mean(unsure.argmax(axis=1) == 0) > 0.9
    labels = (unsure + teaching._shift_to(500 * shares, unsure)).argmax(axis=1)
    assert np.bincount(labels) / 5000 == pytest.approx(shares, abs=0.02)
    sure = 4 * np.eye(3)[rng.choice(3, 5000, p=[0.63, 0.22, 0.15])]
    assert (
        (sure + teaching._shift_to(500 * shares, sure)).argmax(axis=1) == sure.argmax(axis=1)
    ).all()


def test_a_student_with_one_bias_for_all_targets_reads_whole_texts(read):
    """That is how earlier versions saved them."""
    text, column = "tea " * 200 + "zebra", 231803
    weights = np.zeros((2**18, 3), np.float32)
    weights[column, 1] = 3
    state = Linear(weights, np.array([1.0, 0, 0])).state("student")
    state |= {"student/idf": np.eye(1, 2**18, column, np.float32)[0], "student/margin": 0.1}
    state |= {"student/targets": ["milk", "tea"], "known/keys": np.array([-4686900852041794457])}
    state |= {"known/scores": np.array([[0.2, 0.3, 0.5]])}
    teacher, name = stanceflow.load().fitted, {"method": f"{fast.__name__}:Fast"}
    record = teacher.record | name | {"steps": [teacher.record["steps"][-1] | name]}
    student = stanceflow.Model(replace(teacher, record=record, state=teacher.state | state))
    task = student.task_of(read_comments(pd.DataFrame({"text": [text, "Known."]}), "tea").texts)
    assert student.scores(task) == pytest.approx(np.array([softmax([1, 3, 0]), [0.2, 0.3, 0.5]]))
