"""What a report is written from, and what it says of the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from stanceflow.labelling.checks.checked import Checked
from stanceflow.labelling.findings.findings import Findings
from stanceflow.labelling.report.languages import Languages
from stanceflow.labelling.report.wording import range_of
from stanceflow.scoring.metrics import NAMES
from stanceflow.scoring.validated import Validated
from stanceflow.tables.layout import Grid

_TARGETS_NAMED = 8  # In a note.
_MODEL_CHANGES = {
    "unchanged": "Cross-validation found no gain in adapting the model to people's labels.",
    "recalibrated": "The model's probabilities were recalibrated on people's labels.",
    "adapted": "The model was adapted to people's labels.",
}


@dataclass(frozen=True)
class Section:
    """A part of the report, which shows these in their order."""

    heading: str
    paragraphs: list[str] = field(default_factory=list)
    plots: dict[str, Figure] = field(default_factory=dict)  # By title.
    grids: list[Grid] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Summary:
    findings: Findings
    items: pd.DataFrame
    checked: Checked
    model_change: str  # What people's labels did to the model.
    validation: Validated
    about: dict[str, Any]  # The account of the request.
    account: dict[str, Any]  # The reader's account of the sheet.

    @property
    def model_name(self) -> str:
        return str(self.about["rows"].get(self.validation.row, self.validation.row))

    @property
    def sample_size(self) -> int:
        """In texts, each of which may be checked towards several targets."""
        sample = self.findings.sample
        return int(self.items.source.iloc[sample.places[sample.is_checked]].nunique())

    @property
    def unanswered(self) -> int:
        return int((self.findings.sample.is_drawn & ~self.findings.sample.is_known).sum())

    @cached_property
    def unit(self) -> str:
        """What a count of labels is a count of."""
        return "texts" if self.items.source.is_unique else "pairs of a text and a target"

    @cached_property
    def judged(self) -> pd.DataFrame:
        """What `people` and the `model` said of each sampled item, if that is a fair test."""
        sample, classes = self.findings.sample, pd.Index(self.findings.classes)
        is_clear = sample.is_checked & (sample.labels.max(axis=1) == 1) & sample.uses_model
        said = self.items.get("model_label", self.items.label).iloc[sample.places[is_clear]]
        people = classes[sample.labels[is_clear].argmax(axis=1)]
        return pd.DataFrame({"people": people, "model": said.to_numpy(object)})

    @property
    def accuracy(self) -> float:
        return float((self.judged.people == self.judged.model).mean())

    def of_model(self) -> Section:
        classes, judged = self.findings.classes, self.judged
        counts = pd.crosstab(judged.people, judged.model).reindex(classes, columns=classes)
        body = [[name, *(f"{n:.0f}" for n in row)] for name, row in counts.fillna(0).iterrows()]
        header = ["People said", *(f"Model: {name}" for name in classes)]
        grids = [Grid("The model on the checked sample", header, body, [], 1)] * bool(len(judged))
        languages = [*self.languages.measured(), *self.languages.advice()]
        notes = [" ".join(self._model_notes()), " ".join(languages)]
        return Section("The model", [*filter(None, notes), *self.about["notes"]], {}, grids)

    @property
    def languages(self) -> Languages:
        return Languages(self.validation.languages, self.account["languages"])

    def _model_notes(self) -> Iterator[str]:
        validation, names = self.validation, self.about["rows"]
        if validation.corpora:
            yield "The model is Stanceflow's general model."
        else:
            trained = self.about["trained_on"]
            yield f"The model is {self.model_name}{f', trained on {trained}' * bool(trained)}."
        if len(self.judged):
            count, unit = len(self.judged), self.unit
            yield f"It agrees with people on {self.accuracy:.0%} of the {count:,} checked {unit}."
        elif not validation.items:
            yield "It has no validation score."
        elif errors := validation.share_errors:
            which = "its large model" if len(validation.languages) > 1 else "it"
            yield (
                f"With each of its corpora held out in turn, {which} was right for "
                f"{validation.accuracy:.0f}% of {validation.items:,} texts. Its worst share was "
                f"off by {range_of(errors.values())} points, depending on the corpus."
            )
        else:
            scores = "; ".join(f"{names.get(r, r)} {n:.1f}" for r, n in validation.measured.items())
            yield (
                f"{NAMES[validation.metric]} on validation: {scores}. Its labels are right for "
                f"{validation.accuracy:.0f}% of those {validation.items:,} items, and its "
                f"probabilities are off by {validation.calibration_error:.1f} points on average."
            )
        if len(self.checked.training_labels(validation.classes)):
            yield _MODEL_CHANGES[self.model_change]
        if self.model_change != "unchanged" and len(self.judged):
            yield "Each checked text was scored by a fold that did not learn from it."
        new = [f"'{t}'" for t in self.findings.targets if validation.is_zero_shot(t)]
        if validation.targets and new and not len(self.judged):
            yield (
                f"This is zero-shot: the model learnt stances towards {_some(validation.targets)}, "
                f"and not {_some(new)}. Its errors can be far larger here."
            )
        if unanswered := self.items.label.isna().sum():
            yield f"The model gave no answer for {unanswered:,} {self.about['items']}."


def _some(names: Sequence[str]) -> str:
    return "; ".join(names[:_TARGETS_NAMED]) + " and others" * (len(names) > _TARGETS_NAMED)
