"""Score one variant's runs against the answers."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from stanceflow.files import StrPath, read_json
from stanceflow.scoring.bootstrap import with_intervals
from stanceflow.scoring.predictions import read_predictions


def score(
    answers: pd.DataFrame, part: str, predictions: Sequence[StrPath], records: Sequence[StrPath]
) -> dict[str, Any]:
    """What a table cell needs, from one predictions file and one run record for each seed."""
    runs = []
    if part == "sample":  # An endpoint's `max_users` can narrow it.
        answers = answers[
            answers["sample"] & answers.id.isin(read_predictions(predictions[0])[0].index)
        ]
    for path in predictions:
        labels, classes = read_predictions(path)
        runs.append(pd.Index(classes).get_indexer(labels.loc[answers.id]))
    truth = pd.Index(classes).get_indexer(answers.label)
    read = [read_json(path) for path in records]
    return {
        "metrics": with_intervals(truth, runs, answers.unit.to_numpy(), len(classes)),
        "n": len(answers),
        "seeds": [record["seed"] for record in read],
        "backbone": read[0]["backbone"] or read[0]["predict"].get("model"),
        "usage": read[0]["predict"].get("usage"),
    }
