"""Draws each corpus's training sample, and finds what overlaps a corpus that is held out."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from stanceflow.datasets.texts import TextCorpus
from stanceflow.encoding.vectors import key_of
from stanceflow.methods.texts.general.thread import Earlier, earlier_turns
from stanceflow.phrases import spelling
from stanceflow.sheets.trees import ROOT
from stanceflow.tasks.texts import TextTask


def sample_of(datasets: Sequence[TextCorpus], size: int) -> pd.DataFrame:
    """Return a corpus's `text` and `target`, and whether each is `drawn` or `tested`.

    About `size` are drawn from the train and validation parts, each with the texts above it. Their
    digests decide the draw, so a larger sample holds every smaller one. They come first, and only
    they have a `label`, and the rows of their `Earlier` turns.
    """
    tables, count = [], 0
    for each in datasets:
        above = each.texts.parent.mask(each.texts.parent != ROOT, each.texts.parent + count)
        tables.append(pd.concat([each.texts.assign(parent=above), each.labels], axis=1))
        count += len(above)
    rows = pd.concat(tables, ignore_index=True)
    task = TextTask.asking(rows, np.arange(0))
    known = rows[rows.part.isin(["train", "validation"]) & rows.label.notna()]
    known = known.drop_duplicates(["text", "target"])
    keys = pd.Series(map(key_of, zip(known.text, known.target, strict=True)), known.index)
    places: dict[int, int] = {}
    for item in keys.sort_values().index:
        for turn in task.chain(item) if len(places) < size else []:
            places.setdefault(turn, len(places))
    drawn = list(places)
    earlier = [[[places[n] for n in own] for own in each] for each in earlier_turns(task, drawn)]
    own = pd.DataFrame(earlier, drawn, list(Earlier._fields))
    own = own.assign(label=known.label.reindex(drawn))
    rows = rows[["text", "target"]].assign(drawn=rows.index.isin(drawn), tested=rows.part == "test")
    order = [*drawn, *rows.index[~rows.drawn]]
    return rows.join(own).loc[order].reset_index(drop=True)


def overlapping(rows: pd.DataFrame, held_out: pd.DataFrame, subjects: Sequence[str]) -> np.ndarray:
    """Which drawn `rows` have a text of `held_out`, or any wording of a target it is scored on."""
    scored = set(held_out.target[held_out.drawn | held_out.tested])
    patterns = [re.compile(subject, re.IGNORECASE) for subject in subjects]
    shared = [pattern for pattern in patterns if any(map(pattern.search, scored))]
    names, texts = set(map(spelling, scored)), set(map(spelling, held_out.text))
    return np.array(
        [
            spelling(text) in texts
            or spelling(target) in names
            or any(pattern.search(target) for pattern in shared)
            for text, target in zip(rows.text, rows.target, strict=True)
        ],
        bool,
    )
