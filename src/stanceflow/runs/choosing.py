"""The model that labels new data: the best on validation, with its calibration."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from stanceflow.errors import UserError
from stanceflow.files import StrPath
from stanceflow.runs.model_file import Model
from stanceflow.scoring.calibration import Calibration, calibration_error
from stanceflow.scoring.predictions import read_scores
from stanceflow.scoring.validation import validation_score
from stanceflow.tasks.task import Task
from stanceflow.tasks.texts import TextTask


def choose_model(
    task: Task, runs: Mapping[str, tuple[StrPath, StrPath]]
) -> tuple[Model, dict[str, Any]]:
    """By row: its model, and its predictions for the validation part. A tie goes to the first.

    The second value is what the summary needs of that part. It holds no id and no text.
    """
    scores = {row: read_scores(path) for row, (_, path) in runs.items()}
    measured = {row: validation_score(task, own) for row, own in scores.items()}
    row = max(measured, key=measured.__getitem__)
    answered = np.isfinite(scores[row]).all(axis=1)
    if not answered.any():
        raise UserError(f"'{row}' gave no scores on validation, so it cannot be calibrated.")
    items, own = task.validation[answered], scores[row][answered]
    labels = task.labels[items]
    calibration, model = Calibration.fit(own, labels), Model.read(runs[row][0])
    units = task.texts.thread.factorize()[0][items] if isinstance(task, TextTask) else items
    targets = task.texts.target.iloc[task.train].unique() if isinstance(task, TextTask) else []
    validation = {
        "row": row,
        "classes": task.classes,
        "metric": task.metric,
        "measured": measured,
        "accuracy": float(100 * np.mean(own.argmax(axis=1) == labels)),
        "calibration_error": calibration_error(calibration(own), labels),
        "targets": list(targets),
        "scores": own.tolist(),
        "labels": labels.tolist(),
        "units": np.unique(units, return_inverse=True)[1].tolist(),
    }
    return replace(
        model, record=model.record | {"calibration": calibration.model_dump()}
    ), validation
