"""A fitted model that labels texts, and its file."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Number
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from stanceflow.arguments import checks_arguments
from stanceflow.datasets.general_recipe import MODEL
from stanceflow.encoding.row_languages import languages_of
from stanceflow.errors import UserError
from stanceflow.files import StrPath
from stanceflow.job import log
from stanceflow.locations import RESOURCES
from stanceflow.runs.batching import scores_in_batches
from stanceflow.runs.in_memory import batch_scores
from stanceflow.runs.language import check_languages
from stanceflow.runs.loading import import_path, unchanged_random_state
from stanceflow.runs.model_file import Fitted
from stanceflow.runs.record import MULTILINGUAL, check_labels_texts, target_arguments
from stanceflow.runs.restoring import specs_of, with_load_options
from stanceflow.runs.routing import parts_of, read_general, readers_of
from stanceflow.scoring.stances import stances_of
from stanceflow.sheets.comments import NoTexts, read_comments
from stanceflow.tasks.texts import TextTask

LABELLING = "_labelling"  # Under the cached embeddings, the owner of those that no dataset has.


class Model:
    """A fitted method, with all that it needs to label new texts.

    Get one from `stanceflow.fit` or `stanceflow.load`. Pretrained backbones are not in its file.
    They are downloaded, at the revisions that it was fitted with, when they are first needed.
    A model can be pickled, for `multiprocessing` or Spark. To keep or share one, use `save`.

    >>> import pandas as pd, stanceflow
    >>> texts = [f"I {verb} tram number {n}." for n in range(30) for verb in ("love", "hate")]
    >>> labelled = pd.DataFrame({"text": texts, "stance": ["favor", "against"] * 30})
    >>> model = stanceflow.fit(labelled, "tfidf", target="trams")
    """

    @checks_arguments
    def __init__(self, fitted: Fitted, cache: StrPath | None = None) -> None:
        check_labels_texts(fitted.record)
        self.fitted, self._cache, self._scratch = fitted, cache, TemporaryDirectory()
        self.specs = specs_of(fitted, Path(self._scratch.name), vector_cache(cache))
        self._parts = {name: Model(own, cache) for name, own in parts_of(fitted).items()}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.fitted, self._cache)

    def __repr__(self) -> str:
        return f"<stanceflow.Model {self.record['variant']}: {', '.join(self.classes)}>"

    @property
    def record(self) -> dict[str, Any]:
        """How it was made: its method, settings, stages, backbones and validation scores."""
        return self.fitted.record

    @property
    def classes(self) -> list[str]:
        """The classes that it can predict."""
        return list(self.record["classes"])

    @checks_arguments
    def predict(
        self,
        texts: pd.DataFrame | Iterable[str] | str,
        target: str | None = None,
        columns: Mapping[str, str | None] | None = None,
    ) -> pd.DataFrame:
        """Label each text's stance towards a target.

        `texts` are strings, or a DataFrame with a sheet's columns: `text`, and optionally `target`,
        `id`, `parent_id` and `author`. `columns` names other headings, as in `{"text": "body"}`.
        `target` can be left out if the DataFrame has that column, or if the model learnt only one.
        If you give it and that column names others, the call stops and says how to choose.

        The result has the index of `texts`, and the columns `predicted_stance` and `p_CLASS` for
        each class. They are missing for a text that is empty or deleted.

        >>> model.predict(["I love the new tram.", "I hate it."]).predicted_stance.tolist()
        ['favor', 'against']
        """
        texts = as_frame(texts)
        scores = np.full((len(texts), len(self.classes)), np.nan)
        with suppress(NoTexts), unchanged_random_state():
            comments = read_comments(
                texts, columns=columns, **target_arguments(self.record, target)
            )
            task = self.task_of(comments.texts)
            for name, _, own in self.readers(task.texts.iloc[task.test]):
                if name == MULTILINGUAL:
                    log.info("The multilingual model reads %d of %d texts", own.sum(), len(own))
            scores = scores_in_batches(task, self.scores)
        return stances_of(scores, self.record).set_axis(texts.index)

    @checks_arguments
    def learnt_from(self, texts: Iterable[str] | str) -> pd.Series:
        """Say which texts the model was trained, validated or adapted on, towards any target.

        A model errs less on those, so they cannot show its errors. Case, spacing and punctuation
        are ignored. The result is True or False for each text, with the index of a Series. It is
        missing where the model cannot tell, and `unrecorded` then says why.

        The model keeps a salted 32-bit digest of each text, with no label or order. The texts
        cannot be read from these, but anyone who has both the file and a text can test for it.

        >>> model.learnt_from(["I love tram number 7!", "I love buses."]).tolist()
        [True, False]
        """
        return self.fitted.learnt.includes(_as_series(texts))

    @property
    def unrecorded(self) -> str | None:
        """What the model learnt from without keeping a record of the texts, if anything.

        It is "public corpora" for the general model and for `adapted` and `fusion`, which build on
        it and know all of your own texts. It is "older file" for a model saved before format 3.
        """
        return self.fitted.learnt.unrecorded

    @checks_arguments
    def save(self, path: StrPath) -> None:
        """Write one safetensors file, which `stanceflow.load` and the workflow both open.

        It holds the weights, classes and calibration, the settings of the method and its stages,
        each backbone's revision and a checksum, and no pickle. A model that reads words, such as
        `tfidf` or `fusion`, also holds words from its training texts, so think before you share
        one that was fitted on private data. Paths inside the install or your home folder are
        stored without that start, which would name you. Any other path is stored as you gave it.

        >>> model.save("trams.safetensors")
        >>> stanceflow.load("trams.safetensors")
        <stanceflow.Model tfidf: against, favor>
        """
        try:
            self.fitted.write(Path(path).expanduser())
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "it is no file's name"
            raise UserError(f"The model cannot be saved as '{path}': {cause}.") from None

    def task_of(self, rows: pd.DataFrame) -> TextTask:
        """Make the task of labelling `rows` from `read_comments`, if it can read their language."""
        if self._parts and "language" not in rows:
            rows = rows.assign(language=languages_of(rows.text, rows.thread.to_numpy()))
        task = TextTask.asking(rows, np.flatnonzero(rows.asked), self.classes)
        if not self._parts:
            check_languages(self.specs, task, self.fitted.state)
        elif np.mean(readers_of(self.record, rows.language[rows.asked]) == MULTILINGUAL) > 0.5:
            self._parts[MULTILINGUAL].task_of(rows)
        return task

    def readers(self, rows: pd.DataFrame) -> Iterator[tuple[str, "Model", np.ndarray]]:
        """Yield the name of each model that reads any of a task's rows, that model, and its mask.

        The default model is two, and a row's `language` decides. Any other reads all, under "".
        """
        if not self._parts:
            yield "", self, np.ones(len(rows), bool)
        for name, part in self._parts.items():
            if (own := readers_of(self.record, rows.language) == name).any():
                yield name, part, own

    def scores(self, batch: TextTask) -> np.ndarray:
        """Return the method's own class scores for `batch.test`, before calibration."""
        scores = np.empty((len(batch.test), len(batch.classes)))
        for _, model, own in self.readers(batch.texts.iloc[batch.test]):
            asked = replace(batch, test=batch.test[own], sample=batch.test[own])
            scores[own] = batch_scores(model.specs, model.fitted, asked)
        return scores


def as_frame(texts: pd.DataFrame | Iterable[str] | str) -> pd.DataFrame:
    return texts if isinstance(texts, pd.DataFrame) else _as_series(texts).to_frame("text")


def _as_series(texts: Iterable[str] | str) -> pd.Series:
    if isinstance(texts, pd.Series):
        return texts
    if isinstance(texts, pd.DataFrame):
        raise UserError("Give the DataFrame's column of texts, and not the whole of it.")
    if isinstance(texts, np.ndarray) and texts.shape[1:] == (1,):  # As scikit-learn has one column.
        texts = texts[:, 0]
    is_listed = isinstance(texts, Iterable) and not isinstance(texts, str | bytes | Mapping)
    listed = pd.Series(list(texts) if is_listed else [texts], dtype=object)
    for text in listed.dropna():
        if not isinstance(text, str | Number):
            raise UserError(f"Each text must be a string, and not {type(text).__name__}.")
    return listed.infer_objects()


def vector_cache(cache: StrPath | None) -> str:
    return str(Path(cache, "embeddings", LABELLING).expanduser()) if cache else ""


@checks_arguments
def load(
    path: StrPath | None = None,
    *,
    cache: StrPath | None = None,
    method: type | str | None = None,
    moved: Mapping[str, StrPath] | None = None,
    stage_settings: Mapping[str, Mapping[str, Any]] | None = None,
) -> Model:
    """Open a model that `Model.save` or the workflow wrote.

    With no `path`, it is the general model, which labels texts towards any target. It sends each
    text to its large or its multilingual model, and downloads only the backbones that it needs.

    The workflow saves models as `results/predictions/NAME/model.safetensors`. Those under
    `results/runs/` are not calibrated. A damaged file is refused.

    - `cache` is a folder that keeps texts' vectors between calls. By default nothing is written.
    - `method` is needed only for a method of your own: its class, or "file.py:Class". A model file
      never decides by itself to run code from outside Stanceflow.
    - `moved` gives the new place of a local backbone folder or of a file over 16 MiB, as
      `{old path: new path}`. Its content must be the same.
    - `stage_settings` is for a file in format 1, which does not record its stages. If you had
      changed a stage under `method_settings`, give the same change here, as in
      `{"entailments": {"max_tokens": 256}}`.

    >>> import stanceflow
    >>> stanceflow.load()
    <stanceflow.Model general: against, favor, none>
    """
    general = RESOURCES / "general" / MODEL
    fitted = read_general(general) if path is None else Fitted.read(Path(path).expanduser())
    trusted = [import_path(method)] if method else []
    return Model(with_load_options(fitted, trusted, moved or {}, stage_settings or {}), cache)
