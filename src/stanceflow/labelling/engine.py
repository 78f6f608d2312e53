"""The steps from a request to a labelled sheet: read, check, adapt, label and estimate.

`stanceflow.label` and the workflow's rules run these same steps. A finished step is kept in the
work folder, so a job or a later run does only what is left.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import pandas as pd

from stanceflow.datasets.texts import TextCorpus
from stanceflow.encoding.languages import ENGLISH
from stanceflow.files import read_json, sha256_of, write_json
from stanceflow.job import log
from stanceflow.labelling.checks.checked import Checked, SheetToCheck
from stanceflow.labelling.findings.findings import check_formulas, check_questions
from stanceflow.labelling.findings.groups import PERIODS, as_groups, heading_of
from stanceflow.labelling.findings.scored import Columns
from stanceflow.labelling.labels.choosing import validation_of
from stanceflow.labelling.labels.scheduling import ShardJobs
from stanceflow.labelling.labels.sheet import StoredSheet, store_sheet, store_users
from stanceflow.labelling.labels.stored_scores import code_digest, model_digest
from stanceflow.labelling.request import LabellingRequest, ModelSource, local_path, reading_settings
from stanceflow.labelling.result import LabelledSheet
from stanceflow.labelling.steps import make_if_missing, step_folder
from stanceflow.model import Model
from stanceflow.runs.loading import pinned
from stanceflow.runs.model_file import Fitted
from stanceflow.runs.model_header import read_record
from stanceflow.runs.record import GENERAL
from stanceflow.runs.restoring import with_load_options
from stanceflow.runs.routing import read_general
from stanceflow.scoring.validated import Validated
from stanceflow.sheets.classes import answerable
from stanceflow.workflow.digests import fingerprint

_PERIOD = "date by "


@dataclass(frozen=True)
class Labelling:
    request: LabellingRequest
    source: ModelSource
    work: Path  # A folder for this request alone.
    cache: Path
    frame: pd.DataFrame | None = None  # In place of the request's file.

    @classmethod
    def of(
        cls, request: dict[str, Any], source: dict[str, Any], work: str, cache: str
    ) -> "Labelling":
        """Make one from a rule's parameters."""
        return cls(LabellingRequest(**request), ModelSource(**source), Path(work), Path(cache))

    def run(self, cores: int | None = 1) -> LabelledSheet:
        if self.request.users:
            return self._users()
        self.check_inputs()
        sheet, classes = self.sheet, self.validation.classes
        check_formulas(self.request, self._columns.header, answerable(classes))
        items = sheet.items(self.shard_jobs.run(cores=cores))
        model_change = "unchanged"
        if len(self.checked.votes):
            from stanceflow.labelling.checks.adapting import with_checked

            held_out = (
                pd.read_parquet(self._adapted_folder / "held_out.parquet")
                if self._adapted_folder
                else None
            )
            items, model_change = with_checked(items, classes, self.checked, held_out)
        notes = read_json(self._student_folder / "notes.json") if self._student_folder else []
        return LabelledSheet(
            request=self.request,
            source=self.source.model_copy(update={"notes": self.source.notes + notes}),
            sheet=sheet,
            items=items,
            validation=self.validation,
            checked=self.checked,
            model_change=model_change,
            models=self._models,
            given=self.frame,
        )

    def check_inputs(self) -> None:
        """Read the sheet. That needs no model, so a fault can stop a run before any training."""
        if self.request.texts:
            self.request.checked_files()
            check_questions(self.request, self._columns.header)

    @cached_property
    def sheet(self) -> StoredSheet:
        file = local_path(str(self.request.texts))
        reading = reading_settings(self.request, self.source)
        settings = reading, self.source.encodes, self.request.is_fast, self.source.routes
        texts = file if self.frame is None else self.frame
        content = (file, sha256_of(file)) if self.frame is None else uuid4().hex
        key = content, settings, self.source.language, _code_of(store_sheet)
        folder = step_folder(self.work, "sheet", *key)
        return StoredSheet(make_if_missing(folder, partial(store_sheet, texts, *settings)))

    @cached_property
    def validation(self) -> Validated:
        return Validated(**self.source.validation or validation_of(self._record, self._languages))

    @cached_property
    def checked(self) -> Checked:
        sheet, request, source = self.sheet, self.request, self.source
        by, links = (
            [heading_of(name, self._columns.header, "by") for name in request.by],
            sheet.links(),
        )
        learnt = Fitted.read(self._model_file).learnt if source.file and request.checked else None
        to_check = SheetToCheck(
            texts=sheet.texts,
            sheet_rows=sheet.report["rows"],
            classes=answerable(self.validation.classes),
            by=[*by, _PERIOD + request.period] if request.period else by,
            groups_of=cache(self._groups_of),
            parents=links.parent.to_numpy() if {"parent", "author"} <= set(links) else None,
            learnt=learnt,
            dataset=TextCorpus.read(*source.dataset) if source.dataset else None,
        )
        return to_check.read(request.checked_files(), request.sample)

    @cached_property
    def shard_jobs(self) -> ShardJobs:
        """It reads people's labels too, so that a fault in them shows before the long work."""
        for note in self.checked.notes:
            log.info("%s", note)
        sheet, model = self.sheet.folder, next(reversed(self._models), None)
        if model:
            key = [model.parent.name, code_digest(read_record(model))]
        else:
            key = [sha256_of(self.source.predictions)]
        return ShardJobs(
            sheet=sheet,
            folder=step_folder(self.work, "labels", sheet.name, key, _code_of(ShardJobs)),
            cache=self.cache,
            model=model,
            predictions=self.source.predictions or None,
            corpus=self.source.corpus,
        )

    def download(self) -> None:
        """Fetch the backbones that the sheet needs, for a cluster whose nodes have no network."""
        for _, model, _ in self._model().readers(pd.DataFrame({"language": self._languages})):
            for spec in model.specs:
                list(map(pinned, spec.backbones.values()))

    def _users(self) -> LabelledSheet:
        """Users have no sheet to read or check. Their job has labelled them."""
        items = pd.read_parquet(self.source.predictions)
        checked = Checked.nothing(self.validation.classes)
        sheet = store_users(items[["user"]], self.work / "users")
        return LabelledSheet(
            self.request, self.source, sheet, items, self.validation, checked, [self._model_file]
        )

    def _groups_of(self, name: str) -> pd.Series | None:
        """Return each row's group in a column, or its period. Forms record these names."""
        if name in self._columns.header:
            return as_groups(self._columns.written(name))
        if not name.startswith(_PERIOD):
            return None
        dates = pd.concat(
            pd.to_datetime(piece[piece.asked].set_index("row").date) for piece in self.sheet.texts
        )
        return dates.dt.to_period(PERIODS[name.removeprefix(_PERIOD)])

    @property
    def _languages(self) -> list[str]:
        """Those of the sheet's texts, if they decide which model reads each."""
        return list(self.sheet.report["languages"]) if self.source.routes else []

    @property
    def _columns(self) -> Columns:
        return Columns(self.sheet.given, self.sheet.typed)

    @property
    def _models(self) -> list[Path]:
        """The file of the model that was given, and then of any that is made from it and labels."""
        if self.source.predictions:
            return []
        made = [self._adapted_folder / "adapted.safetensors"] if self._adapted_folder else []
        made += [self._student_folder / "student.safetensors"] if self._student_folder else []
        return [self._model_file, *made]

    @cached_property
    def _model_file(self) -> Path:
        def write(folder: Path) -> None:
            fitted = with_load_options(read(file), **self.source.loading)
            fitted.write(folder / "model.safetensors")

        file, other = self.source.file, self.source.multilingual
        read = read_general if other else Fitted.read
        contents = sha256_of(file), other and sha256_of(other)
        key = contents, self.source.loading, _code_of(with_load_options)
        return make_if_missing(step_folder(self.work, "model", *key), write) / "model.safetensors"

    @cached_property
    def _record(self) -> dict[str, Any]:
        return read_record(self._model_file)

    @cached_property
    def _adapted_folder(self) -> Path | None:
        """The folder of a general model that has learnt from people's labels."""
        if self.checked.rows.empty or not self.source.file or self.request.is_fast:
            return None
        if not self._record["method"].startswith(GENERAL):
            return None
        from stanceflow.labelling.checks.adapting import adapt_general

        def adapt(folder: Path) -> None:
            adapted, held_out = adapt_general(self._model(), self.checked, self.sheet.texts)
            adapted.write(folder / "adapted.safetensors")
            held_out.to_parquet(folder / "held_out.parquet")

        return self._derived_model("adapted", self.checked.rows, _code_of(adapt_general), adapt)

    @cached_property
    def _student_folder(self) -> Path | None:
        """The student learns and labels English. The general model reads the rest itself."""
        if not self.request.is_fast or ENGLISH not in (self._languages or [ENGLISH]):
            return None
        from stanceflow.labelling.labels.teaching import teach_student

        def teach(folder: Path) -> None:
            teacher = self._model()
            student, note = teach_student(teacher, teacher.task_of(sample), backbone)
            log.info("%s", note)
            student.write(folder / "student.safetensors")
            write_json(folder / "notes.json", [note])

        sample, backbone = self.sheet.sample(), self.source.student
        if self.source.routes:
            sample["asked"] &= sample.language == ENGLISH
        return self._derived_model("student", sample, _code_of(teach_student) + backbone, teach)

    def _model(self) -> Model:
        return Model(Fitted.read(self._model_file), self.cache)

    def _derived_model(
        self, step: str, rows: pd.DataFrame, code: str, make: Callable[[Path], None]
    ) -> Path:
        """Return a folder with what `make` derives from the model and these rows.

        It is copied from the cache, which other requests share and which may be deleted any time.
        """
        fitted, content = Fitted.read(self._model_file), pd.util.hash_pandas_object(rows).tolist()
        key = model_digest(fitted), fitted.record, fitted.learnt.digests.tolist(), content, code
        cached = step_folder(self.cache / "predictions", step, *key, only=False)
        return make_if_missing(
            step_folder(self.work, step, *key),
            lambda own: shutil.copytree(make_if_missing(cached, make), own, dirs_exist_ok=True),
        )


def _code_of(step: Callable[..., object]) -> str:
    """Digest a function or a class, with all the code that it uses."""
    return fingerprint(f"{step.__module__}:{step.__name__}")
