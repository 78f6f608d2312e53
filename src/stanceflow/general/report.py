"""How the general model did on each corpus, with that corpus held out of its training."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import pandas as pd
from scipy.special import softmax

from stanceflow.datasets.catalogue import releases
from stanceflow.methods.texts.general.head import balanced
from stanceflow.scoring.calibration import calibration_error
from stanceflow.scoring.metrics import confusion, macro_f1
from stanceflow.scoring.validated import Validated
from stanceflow.sheets.classes import STANCES

_LEAST_TEXTS = 100  # Of a target whose share errors count by themselves.


@dataclass(frozen=True)
class HeldOutScores:
    """All but the counts are in percent. The controls know the corpus's own labels."""

    corpus: str
    texts: int
    learnt_from: int  # Pairs of the other corpora, once those that overlap it are dropped.
    macro_f1: float
    majority: float
    coin: float  # Between favor and against, in expectation.
    calibration_error: float
    against_error: float  # The mean probability, less the true share.
    favor_error: float
    none_error: float
    worst_share_error: float  # For any stance, in the whole sample or in one of its large targets.


def held_out_scores(rows: pd.DataFrame) -> Iterator[HeldOutScores]:
    """A corpus with two stances is scored on the choice between them, but its shares are of all."""
    errors = 100 * (softmax(rows.logits.tolist(), axis=1) - np.eye(len(STANCES))[rows.truth])
    probabilities = _among_own_stances(rows)
    for name, own in rows.groupby("corpus", sort=False):
        truth, given = own.truth.to_numpy(), probabilities[own.index]
        majority = np.full_like(truth, np.bincount(truth).argmax())
        coin = sum(confusion(truth, np.full_like(truth, side), len(STANCES)) for side in (0, 1))
        groups = [own, *(each for _, each in own.groupby("target") if len(each) >= _LEAST_TEXTS)]
        against, favor, none = errors[own.index].mean(axis=0).tolist()
        yield HeldOutScores(
            str(name),
            len(own),
            int(own.learnt_from.iloc[0]),
            macro_f1(confusion(truth, given.argmax(axis=1), len(STANCES))),
            macro_f1(confusion(truth, majority, len(STANCES))),
            macro_f1(np.asarray(coin)),
            calibration_error(given, truth),
            *(against, favor, none),
            float(max(np.abs(errors[each.index].mean(axis=0)).max() for each in groups)),
        )


def validation(rows: pd.DataFrame, scores: list[HeldOutScores], variant: str) -> Validated:
    """The same, for the record of the model that learnt from all."""
    probabilities = _among_own_stances(rows)
    return Validated(
        row=variant,
        metric="macro_f1",
        measured={variant: fmean(each.macro_f1 for each in scores)},
        items=len(rows),
        accuracy=100 * np.mean(probabilities.argmax(axis=1) == rows.truth),
        calibration_error=fmean(each.calibration_error for each in scores),
        classes=STANCES,
        share_errors={releases()[each.corpus].name: each.worst_share_error for each in scores},
    )


def _among_own_stances(rows: pd.DataFrame) -> np.ndarray:
    ruled_out = balanced(rows.truth.to_numpy(), rows.corpus.to_numpy())[1]
    return np.asarray(softmax(np.stack(rows.logits.tolist()) + ruled_out, axis=1))
