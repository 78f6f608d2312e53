"""The shipped general model with its real backbone: from a sheet to shares that can be cited."""

import itertools
import subprocess
import sys

import pandas as pd
import pytest
from support.forms import fill, rows_of

import stanceflow
from stanceflow.errors import UserError

SAID = {
    "favor": ["I love {}.", "We need more {}.", "{} are a wonderful thing."],
    "against": ["I hate {}.", "Ban {} now.", "{} are a disaster."],
    "none": ["My cat sleeps all day.", "The soup needs salt.", "It is Tuesday."],
}
TRUTH = {
    f"{text.format('wind farms')} {ending}": stance
    for stance, texts in SAID.items()
    for text, ending in itertools.product(texts, ["Really.", "Yes.", "Well.", "<b>So.</b>", "Hm."])
}
# The command, with a check that it has loaded nothing slow.
LIGHT = """
import sys
from stanceflow.cli import main
main()
assert not {"torch", "transformers", "snakemake"} & sys.modules.keys()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("general")
    sheet = pd.DataFrame({"text": list(TRUTH), "Party": ["=Red", "<i>Blue$$"] * 22 + ["=red"]})
    sheet.assign(date=["2024-01-15"] * 22 + ["2024-02-15"] * 23).to_csv(
        folder / "new.csv", index=False
    )
    return folder


def labelled(folder, **keys):
    return stanceflow.label(folder / "new.csv", "wind farms", cache=folder / "cache", **keys)


@pytest.fixture(scope="module")
def zero_shot(folder):
    return labelled(folder, sample=30)


def test_a_sheet_is_labelled_as_the_model_predicts_it(folder, zero_shot):
    assert (zero_shot.frame.predicted_stance == list(TRUTH.values())).mean() > 0.9
    assert zero_shot.shares()[["low", "high"]].isna().all(axis=None)
    found = stanceflow.load(cache=folder / "cache").predict(list(TRUTH), "wind farms").round(4)
    pd.testing.assert_frame_equal(found, zero_shot.frame[list(found)])


def test_checked_labels_adapt_the_model_once_and_stand(folder, zero_shot):
    zero_shot.save(folder / "out")
    form = folder / "out/new.check.xlsx"
    contrary = rows_of(form)[0]["text"]
    truth = TRUTH | {contrary: "none" if TRUTH[contrary] != "none" else "favor"}
    fill(form, folder / "mine.xlsx", truth.get)
    done = labelled(folder, sample=30, by="party", checked=folder / "*.xlsx")
    done.save(folder / "out")

    table = done.frame.set_index("text")
    assert table.labelled_by.value_counts().to_dict() == {"person": 30, "model": 15}
    assert table.predicted_stance[contrary] == truth[contrary]
    own = table[table.labelled_by == "model"]
    adapted = stanceflow.load(folder / "out/new/adapted.safetensors", cache=folder / "cache")
    assert adapted.predict(own.index, "wind farms").p_none.round(4).tolist() == own.p_none.tolist()
    with pytest.raises(UserError, match="learnt from all 30 checked texts"):
        labelled(folder, model=adapted, checked=folder / "mine.xlsx")
    shares, true = done.shares(), 100 * pd.Series(truth).value_counts(normalize=True)
    assert true[shares.index].between(shares.low, shares.high).all()
    page = (folder / "out/new.summary.html").read_text(encoding="utf-8")
    assert "cf44676c28ba" in page and "<i>Blue" not in page and "<b>So" not in page

    options = ["--target", "wind farms", "--checked", "mine.xlsx", "--period", "month"]
    command = [sys.executable, "-c", LIGHT, "label", "new.csv", "--sample", "30", *options]
    subprocess.run(command, cwd=folder, check=True)
    again = pd.read_parquet(folder / "results/predictions/new.parquet")
    pd.testing.assert_frame_equal(again, done.frame)


def test_a_reply_keeps_a_clear_stance_under_a_parent_with_the_opposite(folder):
    favor, against = (
        [f"{t.format('wind farms')} Yes." for t in SAID[s]] for s in ("favor", "against")
    )
    rows = pd.DataFrame({"text": [*favor, *against, *against, *favor], "id": range(12)})
    rows["parent_id"] = pd.array([None] * 6 + list(range(6)))
    found = stanceflow.load(cache=folder / "cache").predict(rows, "wind farms")
    assert found.predicted_stance.tolist() == rows.text.map(TRUTH).tolist()


def test_a_bare_reply_agrees_or_disagrees_with_its_parent(folder):
    replies = ["Exactly.", "You are wrong.", "Does anyone know a good pizza place?"]
    posts = [f"{SAID[stance][0].format('wind farms')} Yes." for stance in SAID]
    rows = pd.DataFrame({"text": posts + 3 * replies, "id": range(12)})
    rows["parent_id"] = pd.array([None] * 3 + [0, 0, 0, 1, 1, 1, 2, 2, 2])
    found = stanceflow.load(cache=folder / "cache").predict(rows, "wind farms")
    expected = ["favor", "against", "none", "against", "favor", "none", "none", "none", "none"]
    assert found.predicted_stance[3:].tolist() == expected


def test_a_stance_passes_down_a_run_of_bare_replies(folder):
    post = f"{SAID['against'][0].format('wind farms')} Yes."
    texts = [post, "You are wrong.", "Exactly.", "You are wrong."]
    rows = pd.DataFrame({"text": texts, "id": range(4), "parent_id": pd.array([None, 0, 1, 2])})
    found = stanceflow.load(cache=folder / "cache").predict(rows[::-1], "wind farms")
    assert found.predicted_stance[::-1].tolist() == ["against", "favor", "favor", "against"]


def test_a_sheet_in_german_is_labelled_by_the_same_backbone(folder, zero_shot):
    texts = ["Windräder sind eine wunderbare Sache.", "Diese Windräder gehören sofort verboten."]
    done = stanceflow.label(texts, "Windkraft", cache=folder / "cache")
    assert done.frame.predicted_stance.tolist() == ["favor", "against"]
    assert done.validation.models == zero_shot.validation.models
    assert "de" in done.validation.languages["large"].scores


def test_fast_leaves_a_small_sheet_to_the_general_model(folder, zero_shot):
    pd.testing.assert_frame_equal(labelled(folder, model="fast").frame, zero_shot.frame, atol=2e-4)
