"""Score one variant's runs against the answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from stanceflow.files import StrPath, read_json
from stanceflow.scoring.bootstrap import with_intervals
from stanceflow.scoring.metrics import METRICS_OF, NO_PREDICTION
from stanceflow.scoring.pooled import unit_counts
from stanceflow.scoring.predictions import read_predictions


def score(
    kind: str,
    answers: pd.DataFrame,
    part: str,
    predictions: Sequence[StrPath],
    records: Sequence[StrPath],
) -> dict[str, Any]:
    """What a table cell needs, from one predictions file and one run record for each seed."""
    first, classes = read_predictions(predictions[0])
    if part == "sample":  # An endpoint's `max_users` or `max_texts` can narrow it.
        answers = answers[answers["sample"] & answers.id.isin(first.index)]
    coded = pd.Index(classes).get_indexer
    runs = np.array([coded(read_predictions(path)[0].loc[answers.id]) for path in predictions])
    truth, (names, units) = coded(answers.label), np.unique(answers.unit, return_inverse=True)

    def measured(rows: np.ndarray) -> dict[str, Any]:
        found = with_intervals(
            truth[rows], runs[:, rows], units[rows], len(classes), METRICS_OF[kind]
        )
        return {"metrics": found, "n": len(rows)}

    read = [read_json(path) for path in records]
    notes = read[0]["predict"]
    caveats = [notes["caveat"]] if notes.get("caveat") else []
    # For users, Table 9 has this count.
    if kind == "texts" and (unanswered := int((runs == NO_PREDICTION).sum())):
        caveats.append(f"{unanswered} of {runs.size} predictions are missing, and count as wrong")
    return {
        **measured(np.arange(len(answers))),
        "bands": {band: measured(rows) for band, rows in answers.groupby("band").indices.items()},
        "counts": unit_counts(truth, list(runs), units, len(classes), len(names)).tolist()
        if kind == "texts"
        else None,
        "seeds": [record["seed"] for record in read],
        "backbone": notes.get("model") or read[0]["backbone"],
        "usage": notes.get("usage"),
        "caveat": "; ".join(caveats),
    }
