"""Each stance's share of newly labelled items, in all and over time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from stanceflow.errors import UserError
from stanceflow.phrases import spelling
from stanceflow.reporting.layout import Grid, span
from stanceflow.scoring.metrics import NAMES
from stanceflow.scoring.shares import Scored, shares

ALL = "All"
MAX_PERIODS = 2000
_PERIODS = {"day": "D", "week": "W", "month": "M", "year": "Y"}
_TARGETS_SHOWN = 8


@dataclass(frozen=True)
class Share:
    period: str
    items: int
    stance: str
    labelled: int  # Items that were given this stance.
    share: float  # In percent, as are the ends of its interval.
    low: float | None = None
    high: float | None = None


def shares_of(
    items: pd.DataFrame, scores: np.ndarray, validation: dict[str, Any], period: str | None
) -> Iterator[Share]:
    """`items` has a `unit` and a `date`, which may be missing, for each row of `scores`."""
    answered = np.isfinite(scores).all(axis=1)
    items, scores = items[answered].reset_index(drop=True), scores[answered]
    groups = {ALL: np.arange(len(items))} | _periods(pd.to_datetime(items.date), period)
    known, labels = np.array(validation["scores"]), np.array(validation["labels"])
    units, predicted = items.unit.factorize()[0], scores.argmax(axis=1)
    scored = {name: Scored(scores[rows], units[rows]) for name, rows in groups.items()}
    for name, found in shares(scored, Scored(known, np.array(validation["units"])), labels).items():
        for n, stance in enumerate(validation["classes"]):
            labelled, values = int((predicted[groups[name]] == n).sum()), 100 * found[:, n]
            yield Share(name, len(groups[name]), stance, labelled, *values.tolist())


def _periods(dates: pd.Series, period: str | None) -> dict[str, np.ndarray]:
    """Unless one is given, the period is the shortest that keeps the table short."""
    dated = dates.dropna()
    for name in [period] if period else _PERIODS:
        periods = dated.dt.to_period(_PERIODS[name])
        if periods.nunique() <= 36:
            break
    if periods.nunique() > MAX_PERIODS:
        raise UserError(f"The dates fall in over {MAX_PERIODS:,} {name}s. Set a longer `period`.")
    return {str(each): own.index.to_numpy() for each, own in dated.groupby(periods)}


def summary_grid(found: list[Share], validation: dict[str, Any], about: dict[str, Any]) -> Grid:
    body = []
    for period, group in groupby(found, lambda share: share.period):
        own = list(group)
        cells = [f"{each.share:.1f} {span(each.low, each.high)}".strip() for each in own]
        body.append([period, f"{own[0].items:,}", *cells])
    header = ["Period", about["items"].capitalize(), *validation["classes"]]
    counts = ", ".join(f"{each.stance} {each.labelled:,}" for each in found if each.period == ALL)
    notes = [
        "Estimated shares in percent. They allow for the model's errors, so they differ from the "
        f"counts of its labels ({counts}). The 95% intervals cover sampling and calibration, and "
        f"not that these {about['items']} may read differently from those it learnt from.",
        *_of_model(validation, about),
        *about["notes"],
    ]
    return Grid(about["title"], header, body, notes, 1)


def _of_model(validation: dict[str, Any], about: dict[str, Any]) -> Iterator[str]:
    names, metric = about["rows"], NAMES[validation["metric"]]
    scores = "; ".join(f"{names[row]} {value:.1f}" for row, value in validation["measured"].items())
    yield (
        f"The model is {names[validation['row']]}, trained on {about['trained_on']}. {metric} on "
        f"validation: {scores}. Its labels are right for {validation['accuracy']:.0f}% "
        f"of those {len(validation['labels']):,} items, and its probabilities are off by "
        f"{validation['calibration_error']:.1f} points on average."
    )
    target, learnt = about["target"], validation["targets"]
    if target and spelling(target) not in map(spelling, learnt):
        shown = "; ".join(learnt[:_TARGETS_SHOWN]) + " and others" * (len(learnt) > _TARGETS_SHOWN)
        yield (
            f"This is zero-shot: the model learnt stances towards {shown}, and not '{target}'. "
            "Its errors can be far larger here. Label a sample before you cite these shares."
        )
