"""Several rows' confusion counts on the items that they all predicted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stanceflow.files import StrPath
from stanceflow.scoring.pooled import Counts, unit_counts
from stanceflow.scoring.predictions import read_predictions

Split = tuple[pd.DataFrame, Mapping[str, Sequence[StrPath]]]  # The answers, and each row's runs.


@dataclass(frozen=True)
class Matched:
    """A unit that several splits test is one unit, so more splits never pass for more data."""

    classes: list[str]
    counts: dict[str, Counts]  # By row. Its runs are each split's seeds, in order.
    left_out: int  # Test items that some row was not asked about.
    is_fixed: bool  # Several splits all have the same test part.

    @classmethod
    def of(cls, splits: Sequence[Split]) -> "Matched":
        shared = [_shared(*split) for split in splits]
        # Sorted as in the tables, which then get the same draws and intervals.
        units = pd.Index(np.unique(pd.concat([answers.unit for answers, _, _ in shared])))
        classes = shared[0][2]
        counts: dict[str, list[Counts]] = {row: [] for row in splits[0][1]}
        coded = pd.Index(classes).get_indexer
        for answers, labels, _ in shared:
            truth, unit = coded(answers.label), units.get_indexer(answers.unit)
            for row, runs in labels.items():
                predicted = [coded(run.loc[answers.id]) for run in runs]
                counts[row].append(unit_counts(truth, predicted, unit, len(classes), len(units)))
        left_out = sum(len(a) - len(b) for (a, _), (b, _, _) in zip(splits, shared, strict=True))
        is_fixed = len(splits) > 1 and all(a.id.equals(splits[0][0].id) for a, _ in splits)
        joined = {row: np.hstack(own) for row, own in counts.items()}
        return cls(classes, joined, left_out, is_fixed)


def _shared(
    answers: pd.DataFrame, files: Mapping[str, Sequence[StrPath]]
) -> tuple[pd.DataFrame, dict[str, list[pd.Series]], list[str]]:
    labels: dict[str, list[pd.Series]] = {row: [] for row in files}
    for row, paths in files.items():
        for path in paths:
            run, classes = read_predictions(path)
            labels[row].append(run)
            answers = answers[answers.id.isin(run.index)]
    return answers, labels, classes
