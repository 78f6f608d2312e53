"""Each row goes to a model that reads its language. Two tiny encoders stand for the shipped two."""

import itertools
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from support.forms import fill
from transformers import AutoModelForSequenceClassification, AutoTokenizer, BertConfig

import stanceflow
from stanceflow.errors import UserError
from stanceflow.runs import batching, restoring
from stanceflow.runs.learnt_texts import LearntTexts

LARGE = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
SAID = {
    "en": ["I think that the {} trams are wonderful", "They should ban the {} trams at once"],
    "de": ["Ich finde die {} Straßenbahnen wunderbar", "Man sollte die {} Bahnen sofort verbieten"],
    "fr": [
        "Je trouve les {} tramways vraiment superbes",
        "Il faut interdire les {} tramways très vite",
    ],
    "tr": ["Bence bu {} tramvay gerçekten çok güzel", "Bu {} tramvay hemen yasaklanmalıdır bence"],
}
SCORES = {
    "de": {"corpus": "Forum", "macro_f1": 81.2, "control": 49.9, "held_out": True},
    "es": {"corpus": "Foro", "macro_f1": 41.0, "control": 33.3, "held_out": True},
}
READERS = [("en", "model"), ("fr", "model"), ("de", "multilingual")]
FRENCH = {
    "reads": ["en", "fr"],
    "languages": {"fr": {"corpus": "Débat", "macro_f1": 77.0, "control": 50.0, "held_out": True}},
}


def rows_in(*languages, size=12):
    """Every second text is in favor."""
    numbered = itertools.product(languages, range(size))
    rows = [(SAID[code][n % 2].format(n), ["favor", "against"][n % 2]) for code, n in numbered]
    return pd.DataFrame(rows, columns=["text", "stance"])


@pytest.fixture(scope="module")
def folder(tiny_encoder, tmp_path_factory):
    """The two models' vectors differ in width."""
    folder, labelled = tmp_path_factory.mktemp("general"), rows_in("en", size=30)
    labelled.loc[::5, "stance"] = "none"
    for name, width, card in (
        ("model", 16, "en, fr"),
        ("multilingual", 24, "multilingual, en, de, tr"),
    ):
        torch.manual_seed(0)
        sizes = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
        config = BertConfig(hidden_size=width, id2label={0: "other", 1: "entailment"}, **sizes)
        AutoModelForSequenceClassification.from_config(config).save_pretrained(folder / name)
        AutoTokenizer.from_pretrained(tiny_encoder.folder).save_pretrained(folder / name)
        (folder / name / "README.md").write_text(f"---\nlanguage: [{card}]\n---\n")
        method = {"method": "stanceflow.methods.texts.general.method:General", "task": "texts"}
        entries = {"own": method | {"settings": {"backbone": str(folder / name)}}}
        fitted = stanceflow.fit(labelled, "own", target="trams", method_entries=entries).fitted
        record = {key: own for key, own in fitted.record.items() if key != "calibration"}
        record |= {"variant": "general", "targets": [], "corpora": [name, "shared"]}
        record |= {"languages": SCORES} if name == "multilingual" else FRENCH
        general = replace(fitted, record=record, learnt=LearntTexts("public corpora"))
        general.write(folder / f"{name}.safetensors")
    return folder


@pytest.fixture
def config(folder, tmp_path):
    files = {"general_head": str(folder / "model.safetensors")}
    places = {name: str(tmp_path / name) for name in ("results", "cache", "private")}
    return {"files": files, "backbones": {LARGE: str(folder / "model")}} | places


@pytest.fixture
def fetches(monkeypatch):
    """The names of the backbones that were asked for."""
    names, fetched = set(), restoring.fetched

    def noted(name, revision):
        names.add(name.rpartition("/")[2])
        return fetched(name, revision)

    monkeypatch.setattr(restoring, "fetched", noted)
    return names


def label(rows, config, **keys):
    return stanceflow.label(rows[["text"]], "trams", config=config, **keys)


def summary_of(done, folder):
    return done.save(folder).with_suffix(".summary.md").read_text(encoding="utf-8")


def alone(folder, name, rows):
    return stanceflow.load(folder / f"{name}.safetensors").predict(rows.text, "trams").p_favor


@pytest.mark.parametrize(("code", "name"), READERS)
def test_a_sheet_in_one_language_needs_one_backbone(folder, config, fetches, tmp_path, code, name):
    rows = pd.concat([rows_in(code), pd.DataFrame({"text": ["c'est la vie", "I love it", "👍"]})])
    done = label(rows, config)
    assert fetches == {name} and list(done.validation.models) == [str(folder / name)]
    assert np.allclose(done.frame.p_favor, alone(folder, name, rows), atol=2e-4)
    summary = summary_of(done, tmp_path / "out")
    assert "predicted_language" not in done.frame and "2 public stance corpora" in summary
    assert summary.count("read 15 texts, all in German") == 2 * (code == "de")
    assert summary.count("was 81 on Forum, with German held out") == 2 * (code == "de")
    assert summary.count("was 77 on Débat, with French held out") == 2 * (code == "fr")
    assert "poor" not in summary


def test_a_mixed_sheet_and_a_saved_copy_use_both(folder, config, tmp_path, monkeypatch):
    rows = rows_in("en", "fr", "de", "tr")
    done = label(rows, config)
    expected = [*alone(folder, "model", rows[:24]), *alone(folder, "multilingual", rows[24:])]
    assert np.allclose(done.frame.p_favor, expected, atol=2e-4)
    assert done.frame.predicted_language.tolist() == [*np.repeat(["en", "fr", "de", "tr"], 12)]
    summary = summary_of(done, tmp_path / "out")
    assert "large model read 24 texts: 12 in English and 12 in French" in summary
    assert "3 public stance corpora" in summary
    assert "never measured in Turkish. In German and Spanish, its macro-F1 was 41 to 81" in summary
    assert "measured languages, and so its labels in Turkish may be. An LLM" in summary

    monkeypatch.setattr(batching, "BATCH_TEXTS", 5)
    copy = pickle.loads(pickle.dumps(stanceflow.load(tmp_path / "out/labels/model.safetensors")))
    assert np.allclose(copy.predict(rows.text[::-1], "trams").p_favor[::-1], expected, atol=2e-4)
    assert np.allclose(label(rows, config, model=copy).frame.p_favor, expected, atol=2e-4)


def test_a_named_language_overrides_what_was_stored(folder, config, tmp_path, monkeypatch):
    (rows := rows_in("de")).to_csv(tmp_path / "c.csv")
    for code, name in ("", "multilingual"), ("en", "model"):
        monkeypatch.setenv("STANCEFLOW_LANGUAGE", code)
        done = stanceflow.label(tmp_path / "c.csv", "trams", config=config, work=tmp_path / "work")
        assert np.allclose(done.frame.p_favor, alone(folder, name, rows), atol=2e-4)


def test_each_model_is_adapted_by_the_rows_that_it_reads(config, tmp_path):
    rows = rows_in("en", "de", size=50)
    before = label(rows, config, sample=70)
    before.save(tmp_path / "out")
    is_english = before.frame.predicted_language == "en"
    truth = dict(zip(rows.text, np.where(is_english, "none", "against"), strict=True))
    fill(tmp_path / "out/labels.check.xlsx", tmp_path / "mine.xlsx", truth.get)
    done = label(rows, config, sample=70, checked=tmp_path / "mine.xlsx")
    assert done.frame.predicted_stance.tolist() == list(truth.values())
    assert done.shares().low["none"] <= 50 <= done.shares().high["none"]

    done.save(tmp_path / "out")
    adapted = stanceflow.load(tmp_path / "out/labels/adapted.safetensors")
    own = done.frame[done.frame.labelled_by == "model"]
    assert np.allclose(adapted.predict(own.text, "trams").p_none, own.p_none, atol=2e-4)
    assert adapted.learnt_from(done.frame.text[done.frame.labelled_by == "person"]).all()


def test_fast_leaves_other_languages_to_the_multilingual_model(config, fetches):
    assert label(rows_in("de"), config, model="fast").frame.p_favor.notna().all()
    assert fetches == {"multilingual"}


def test_a_script_without_tokens_is_refused_unless_it_is_rare(config):
    thai = pd.DataFrame({"text": ["ฉันคิดว่ารถรางสายใหม่นี้สิ้นเปลืองเงินมาก"]})
    with pytest.raises(UserError, match=r"in Thai, which .*multilingual cannot read. Use an LLM"):
        label(thai, config)
    assert label(pd.concat([rows_in("en"), thai]), config).frame.p_favor.notna().all()


def test_the_large_model_alone_refuses_a_language_that_it_lacks(folder, config, tmp_path):
    file = shutil.copy(folder / "model.safetensors", tmp_path)
    with pytest.raises(UserError, match=r"in German, which .* cannot read"):
        label(rows_in("de"), config, model=file)


@pytest.mark.parametrize(("code", "name"), READERS)
def test_fitting_starts_from_the_model_for_the_language(folder, config, code, name):
    rows, own = rows_in(code, size=40), {key: config[key] for key in ("files", "backbones")}
    model = stanceflow.fit(rows, "adapted", target="trams", **own)
    assert model.record["backbone"] == str(folder / name)
    assert model.predict(rows.text).predicted_stance.notna().all()
