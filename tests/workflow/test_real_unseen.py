"""The released sheets, against their papers' counts."""

import hashlib
import json

import pandas as pd
import pytest
from support.datasets import read_declared, text_datasets
from support.project import Project

# Of every id, thread, target, text, label and part, in order. Stored LLM replies and published
# scores rest on these, so a change to the sheet reader must leave them alone.
DIGESTS = {"sem16": "cb9c9e4e458ce940", "covid19": "da9d5d9174a89bab", "argmin": "4fd6e91246ad8d81"}


def test_table_1_equals_the_paper_wherever_the_split_is_public(mirror, tmp_path):
    project = Project(tmp_path, mirror=str(mirror))
    project.run("results/lsd/table1.csv")
    printed = [cell for cell in project.cells("lsd/table1").values() if cell["published"]]
    measured = [cell for cell in printed if cell["status"] == "measured"]
    assert [cell["value"] for cell in measured] == [cell["published"] for cell in measured]
    assert len(measured) == 11 * 17 + 5 * 9 + 5
    others = {(cell["dataset"][:5], cell["status"]) for cell in printed if cell not in measured}
    assert others == {("sem16", "split not public")}


@pytest.mark.parametrize("name", DIGESTS)
def test_a_released_corpus_never_changes(mirror, name):
    corpus = read_declared(text_datasets()[name], mirror)
    cells = pd.concat([corpus.texts[["id", "thread", "target", "text"]], corpus.labels], axis=1)
    digest = hashlib.sha256(json.dumps(cells.to_numpy().tolist()).encode()).hexdigest()
    assert digest[:16] == DIGESTS[name]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("vast.zero_shot", [13477, 1019, 1460]), ("pstance.joe_biden", [5806, 745, 745])],
)
def test_a_release_that_is_only_declared_has_its_published_parts(mirror, name, sizes):
    dataset = text_datasets()[name]
    labels = read_declared(dataset, mirror).labels
    assert labels.part.value_counts()[["train", "validation", "test"]].tolist() == sizes
    assert sorted(labels.label.unique()) == dataset.declared.classes


def test_vasts_unrelated_pairs_do_not_repeat_a_pair_that_has_a_side(mirror):
    corpus = read_declared(text_datasets()["vast.overall"], mirror)
    rows = pd.concat([corpus.texts, corpus.labels], axis=1).query("part == 'train'")
    has_side = (rows.label != "none").groupby([rows.text, rows.target]).transform("any")
    assert has_side[rows.label == "none"].mean() < 0.05
