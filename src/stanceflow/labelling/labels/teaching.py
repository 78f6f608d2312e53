"""Teach `fast`'s student on a sheet's own texts, with the general model's answers as its labels.

For each target, the teacher first reads a random draw, and then, in rounds, the texts that the
student is least sure of. Its answers for those stand, and the student labels the rest. Some texts
are set aside to stand for further ones: they fix how sure the student must be, and show how often
it is then right.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import softmax

from stanceflow.encoding.backbones import pin
from stanceflow.job import Progress
from stanceflow.labelling.labels.sheet import STUDENTS_TEXTS
from stanceflow.methods.contract import State
from stanceflow.methods.texts.general.fast import (
    Fast,
    keys_of,
    margins,
    terms_of,
    weighted,
)
from stanceflow.model import Model
from stanceflow.runs.loading import import_path, start
from stanceflow.runs.model_file import Fitted
from stanceflow.runs.record import STEPS
from stanceflow.runs.steps import recorded_steps
from stanceflow.sheets.classes import STANCES
from stanceflow.tasks.texts import TextTask

SHARE = 0.04  # Of the texts, the teacher reads this share,
FEWEST, FEWEST_OF_A_TARGET = 1500, 400  # but at least so many.
SET_ASIDE, CHECKS = 500, 100
ROUNDS = 6  # After the draw, which is as large as two of them.
_CHARACTERS = 600
_VECTORS_VARIANCE = 0.8  # A text's terms have a length of 1.
_PENALTY = 0.4
_SHARPNESS = 10  # A softmax that is so sharp counts labels, and still has a slope.


def teach_student(teacher: Model, task: TextTask, backbone: str) -> tuple[Fitted, str]:
    """Return the model of the two together, and a note on it.

    `task.test` are the sheet's texts, and `backbone` names the student's.
    """
    # The rows are in the order of their digests, which is as good as random.
    keys, firsts = np.unique(keys_of(task, task.test), return_index=True)
    items = task.test[firsts]
    rows = task.texts.iloc[items].assign(item=items, key=keys)[:STUDENTS_TEXTS]
    if len(rows) <= 2 * FEWEST:
        return teacher.fitted, "This sheet is too small to gain from 'fast', so no student is used."
    counts = rows.target.value_counts()
    readings = (counts * max(SHARE, FEWEST / len(rows))).clip(FEWEST_OF_A_TARGET).astype(int)
    if (readings := readings[counts > 2 * readings]).empty:
        return teacher.fitted, "This sheet has too many targets for 'fast', so no student is used."

    record, own, spec = teacher.record, teacher.fitted.state, teacher.specs[-1]
    small = pin(backbone)
    changes = {
        "method": import_path(Fast),
        "backbones": spec.backbones | {small.name: lambda: small},
    }
    spec = spec.model_copy(update=changes)
    method: Fast = start(spec, record["settings"] | {"student": small.name}, record["seed"])
    rows = rows[rows.target.isin(readings.index)]
    aside, rows = rows[:SET_ASIDE], rows[SET_ASIDE:]
    vectors = method.student_vectors(rows)
    state, scores = _teach(rows, vectors, readings, lambda items: method.ask(task, own, items))

    sureness = margins(guesses := method.student_scores(aside, state))
    margin = float(np.quantile(sureness, SHARE))
    checks = np.flatnonzero(sureness >= margin)[:CHECKS]
    answers = method.ask(task, own, aside.item.to_numpy()[checks])
    agreed = np.mean(guesses[checks].argmax(axis=1) == answers.argmax(axis=1))
    state |= {"student/margin": margin, "known/scores": np.vstack([scores, answers])}
    state |= {"known/keys": np.append(rows.key, aside.key.to_numpy()[checks])}
    note = (
        f"A student learnt from the general model's answers for {readings.sum():,} of these texts. "
        f"It labelled the others, apart from those that it was least sure of. On {CHECKS} random "
        f"texts that it was sure enough of, it agreed with the general model on {agreed:.0%}."
    )
    step = (steps := recorded_steps(spec, method))[-1]
    record = record | {"method": step["method"], "settings": step["settings"], STEPS: steps}
    return replace(teacher.fitted, record=record, state=own | state), note


def _teach(
    rows: pd.DataFrame,
    vectors: np.ndarray,
    readings: pd.Series,
    ask: Callable[[np.ndarray], np.ndarray],
) -> tuple[State, np.ndarray]:
    """Return the student, and each row's scores, which are the teacher's where it was asked.

    The student is a ridge regression on the teacher's logits, which say more than its labels. The
    targets share the weights of the vectors.
    """
    terms, target = terms_of(rows, _CHARACTERS), readings.index.get_indexer(rows.target)
    idf = np.log(len(rows) / (1 + terms.sign().sum(axis=0)) + 1).astype(np.float32)
    terms, targets = weighted(terms, idf), np.eye(len(readings), dtype=np.float32)[target]
    centre, spread = vectors[:SET_ASIDE].mean(axis=0), vectors[:SET_ASIDE].std(axis=0) + 1e-3
    scale = np.sqrt(_VECTORS_VARIANCE / len(centre)) / spread

    meter = Progress("Teaching", int(readings.sum()), "text")
    answers, sureness = np.full((len(rows), len(STANCES)), np.nan), np.zeros(len(rows))
    drawn = None
    for done in np.linspace(0, 1, ROUNDS + 3)[2:]:
        places = pd.Series(sureness).groupby(target).rank(method="first").to_numpy()
        taught = places <= done * readings.to_numpy()[target]
        new = taught & np.isnan(answers[:, 0])
        answers[new] = ask(rows.item.to_numpy()[new])
        meter.advance(int(new.sum()))
        if drawn is None:
            drawn = targets[taught].T @ np.eye(len(STANCES))[answers[taught].argmax(axis=1)]
        wanted = np.log(answers[taught].clip(0.01))
        views = terms[taught], (vectors[taught] - centre) * scale, targets[taught]
        of_terms, of_vectors, biases = _ridge(views, wanted - wanted.mean(axis=1, keepdims=True))
        of_vectors *= scale[:, None]
        biases -= centre @ of_vectors
        logits = terms @ of_terms + vectors @ of_vectors
        biases += [_shift_to(own, logits[target == n] + biases[n]) for n, own in enumerate(drawn)]
        scores = np.where(taught[:, None], answers, softmax(logits + biases[target], axis=1))
        sureness = np.where(taught, -1, margins(scores))
    state = {"weights": of_terms, "vector_weights": of_vectors, "biases": biases, "idf": idf}
    state |= {"targets": readings.index.tolist(), "characters": _CHARACTERS}
    return {f"student/{name}": value for name, value in state.items()}, scores


def _ridge(views: Sequence[Any], wanted: np.ndarray) -> list[np.ndarray]:
    """Return each view's weights. scikit-learn would need one matrix, all dense or all sparse."""

    def product(duals: np.ndarray) -> np.ndarray:
        return np.asarray(_PENALTY * duals + sum(view @ (view.T @ duals) for view in views))

    kernel = LinearOperator((len(wanted), len(wanted)), product, dtype=np.float32)
    duals = np.column_stack([cg(kernel, own, rtol=1e-3)[0] for own in wanted.astype(np.float32).T])
    return [np.asarray(view.T @ duals, np.float32) for view in views]


def _shift_to(drawn: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Return the change of biases that gives the labels about the shares of the `drawn` counts.

    A regression shrinks towards the mean, so it would give the commonest stance too often. The
    change has a standard normal prior, which keeps a sure student from following the draw's errors.
    """

    def residuals(shift: np.ndarray) -> np.ndarray:
        expected = drawn.sum() * softmax(_SHARPNESS * (logits + shift), axis=1).mean(axis=0)
        # The root of a count has a standard error of a half.
        return np.append(2 * (np.sqrt(expected) - np.sqrt(drawn)), shift)

    return np.asarray(least_squares(residuals, np.zeros(len(drawn))).x)
