"""Choose the model that labels new data, and calibrate it. Both use only the validation part."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import bdtrc

from stanceflow.errors import UserError
from stanceflow.runs.model_file import Fitted
from stanceflow.runs.record import STEPS
from stanceflow.runs.routing import parts_for
from stanceflow.scoring.calibration import Calibration, calibration_error
from stanceflow.scoring.metrics import decide
from stanceflow.scoring.validated import Validated
from stanceflow.scoring.validation import validation_score
from stanceflow.tasks.task import Task


def choose_model(
    task: Task,
    scores: Mapping[str, np.ndarray],
    model_of: Callable[[str], Fitted],
    preferred: str | None = None,
) -> Fitted:
    """Return the best variant's model, with `calibration` and `validation` added to its record.

    `scores` has each variant's class scores for `task.validation`. A tie goes to the first. One
    that is `preferred` gives way only to one that is right significantly more often.
    """
    measured = {variant: validation_score(task, own) for variant, own in scores.items()}
    best = max(measured, key=measured.__getitem__)
    if preferred and not _beats(scores[best], scores[preferred], task.labels[task.validation]):
        best = preferred
    answered = np.isfinite(scores[best]).all(axis=1)
    if not answered.any():
        raise UserError(f"'{best}' gave no scores on validation, so it cannot be calibrated.")
    own, labels = scores[best][answered], task.labels[task.validation[answered]]
    calibration, model = Calibration.fit(own, labels), model_of(best)
    probabilities = calibration(own)
    validation = Validated(
        row=best,
        classes=task.classes,
        targets=_targets(model.record),
        metric=task.metric,
        measured=measured,
        items=len(labels),
        accuracy=100 * np.mean(decide(probabilities) == labels),
        calibration_error=calibration_error(probabilities, labels),
    )
    added = {"calibration": calibration.model_dump(), "validation": validation.model_dump()}
    return replace(model, record=model.record | added)


def _beats(scores: np.ndarray, others: np.ndarray, labels: np.ndarray) -> bool:
    """A one-sided sign test. Any scores beat none."""
    own, theirs = decide(scores) == labels, decide(others) == labels
    wins, differing = int((own & ~theirs).sum()), int((own != theirs).sum())
    is_significant = wins and bdtrc(wins - 1, differing, 0.5) < 0.05
    return bool(is_significant or np.isnan(others).all())


def validation_of(record: Mapping[str, Any], languages: Iterable[str] = ()) -> dict[str, Any]:
    """Return how a model did on validation. One that does not say counts as tried on no item.

    Of the default model, only the parts count that read the sheet's `languages`.
    """
    parts = parts_for(record, languages)
    used = [own for own, _ in parts.values()] or [record]
    untried = Validated(row=record["variant"], classes=record["classes"], targets=_targets(record))
    steps = [step for own in used for step in own[STEPS]]
    return (used[0].get("validation") or untried.model_dump()) | {
        "models": {name: pin for step in steps for name, pin in step["backbones"].items()},
        "corpora": list(dict.fromkeys(name for own in used for name in own.get("corpora", []))),
        "languages": {
            name: {"read": codes, "scores": own.get("languages", {})}
            for name, (own, codes) in parts.items()
        },
    }


def _targets(record: Mapping[str, Any]) -> list[str]:
    return ["each reply's post"] if record["post_as_target"] else list(record["targets"])
