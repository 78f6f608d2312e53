"""What can be asked of labelling.

Each field is a keyword of `stanceflow.label`, a key under `predict` in the configuration and, if it
has a description, an option of `stanceflow label`. This module imports nothing heavy.
"""

import glob
import os
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from stanceflow.errors import UserError
from stanceflow.locations import RESOURCES
from stanceflow.phrases import spelling
from stanceflow.runs.record import target_arguments
from stanceflow.schema import Names, Schema
from stanceflow.sheets.layout import Word, Words


def option(default: Any, metavar: str, description: str, **limits: Any) -> Any:
    return Field(default, title=metavar, description=description, **limits)


def listed(given: Any) -> Any:
    """One value is a list of one, whatever commas it has."""
    return list(given) if isinstance(given, list | tuple) else [] if given is None else [given]


def _as_text(given: Any) -> Any:
    if isinstance(given, list | tuple):
        return list(map(_as_text, given))
    return os.fspath(given) if isinstance(given, os.PathLike) else given


def _paths(given: Any) -> Any:
    """Commas part several, as in `Names`, unless they are in the name of a file."""
    given = _as_text(given)
    return given if isinstance(given, str) and not os.path.exists(given) else listed(given)


Phrases = Annotated[list[Word], BeforeValidator(listed)]
Files = Annotated[Names, BeforeValidator(_paths)]
File = Annotated[str | None, BeforeValidator(_as_text)]
Role = Literal["text", "id", "parent_id", "date", "thread", "target", "title", "author"]
Day = Annotated[date, Field(strict=False), PlainSerializer(str)]
Heading = Annotated[Word | None, BeforeValidator(lambda h: None if h in ("", "null") else h)]


class Codebook(Schema):
    meaning: str = ""
    """What the target means."""
    examples: File = None
    """A sheet of labelled examples."""


class LabelSettings(Schema):
    """The keys that decide the labels. On a cluster, a change to one starts the shards again."""

    texts: File = None
    """A sheet of comments. See docs/sheets.md."""
    users: str | None = None
    """Or a dataset, whose unlabelled users are predicted."""
    target: Phrases = option(
        [], "TARGET", "what the stances are towards; or a target column gives each row its own"
    )
    model: Files = option(
        [],
        "MODEL",
        "a method's id, or several, of which the best on validation is used; fast; an LLM's row; "
        "or a saved model's file; by default it is chosen by the target",
    )
    trained_on: File = option(
        None,
        "DATASET",
        "the labelled dataset or sheet to learn from; by default, yours with that target",
    )
    columns: dict[Role, Heading] = option(
        {},
        "ROLE=HEADING",
        "which column holds what, such as text=Body; an empty heading rules one out",
    )
    encoding: str | None = option(
        None, "NAME", "the file's encoding, such as cp1251, in place of the detected one"
    )
    checked: Files = option(
        [], "FILE...", "filled copies of NAME.check.xlsx, or patterns that match some"
    )
    codebook: Codebook | None = option(
        None, "KEY=VALUE", "for an LLM: meaning=TEXT, or examples=FILE"
    )


class LabellingRequest(LabelSettings):
    sample: int | None = option(
        None,
        "N",
        "the rows to check, from 10 to 20,000; by default 200, or as many as the groups need",
        ge=10,
        le=20_000,
    )
    by: Words = option([], "HEADING", "a column whose groups get shares")
    period: Literal["day", "week", "month", "quarter", "year"] | None = option(
        None,
        "PERIOD",
        "the periods that get shares, in place of the shortest that gives at most 36 rows",
    )
    around: Day | None = option(
        None, "DATE", "compare the texts from this day on with those before"
    )
    regress: Phrases = option(
        [], "FORMULA", "a regression, such as 'against ~ score + C(party)'; it needs checked rows"
    )
    clusters: Word | None = option(
        None,
        "HEADING",
        "what slopes' intervals take as alike: author, a column, none, or thread, which is the "
        "default if there are ten or more",
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.texts) == bool(self.users):
            raise ValueError("give either `texts`, a file, or `users`, a dataset's id.")
        if self.users and (idle := self.given.keys() - {"users", "model"}):
            raise ValueError(f"`{min(idle)}` applies to `texts`.")
        if not self.columns.get("text", "text"):
            raise ValueError("`columns` cannot rule out the text.")
        if len(set(map(spelling, self.target))) < len(self.target):
            raise ValueError("two of the targets are the same. Give each once.")
        if not all(map(str.strip, self.target)):
            raise ValueError("a `target` is blank.")
        is_ready = self.has_model_file or self.is_fast
        if is_ready and (self.users or self.trained_on or len(self.model) > 1):
            what = "`fast`" if self.is_fast else "a model file"
            raise ValueError(f"{what} labels `texts`, with no `trained_on` or other `model`.")
        return self

    @property
    def given(self) -> dict[str, Any]:
        """The keys that differ from their defaults."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def is_fast(self) -> bool:
        return "fast" in map(str.casefold, self.model)

    @property
    def has_model_file(self) -> bool:
        return any(name.casefold().endswith(".safetensors") for name in self.model)

    @property
    def meaning(self) -> str:
        return self.codebook.meaning if self.codebook else ""

    def checked_files(self) -> list[str]:
        """Each file under `checked`, once."""
        files: dict[Path, str] = {}
        for pattern in map(local_path, self.checked):
            found = [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern))
            # Excel keeps a lock file beside an open workbook.
            found = [p for p in found if os.path.isfile(p) and not Path(p).name.startswith("~$")]
            if not found and (glob.has_magic(pattern) or not os.path.isfile(pattern)):
                raise UserError(f"In `checked`: {no_file(pattern)}")
            files |= {Path(file).resolve(): file for file in found}
        return list(files.values())


class ModelSource(Schema):
    """Where a request's labels come from: a model's `file`, or an LLM's `predictions`."""

    file: str = ""
    loading: dict[str, Any] = {}  # The arguments with which that file is opened.
    encodes: bool = False  # Whether it runs a pretrained network on each text.
    is_general: bool = False  # Whether it is the general model, and not a file that was named.
    multilingual: str = ""  # The file of the model that reads other languages for the general one.
    student: str = ""  # The backbone of `fast`'s student.
    routes: bool = False  # Whether it is two models, and each text's language decides between them.
    language: str = ""  # What STANCEFLOW_LANGUAGE then says, so that a change labels again.
    predictions: str = ""
    validation: dict[str, Any] = {}  # Of an LLM. A model has its own in its file.
    targets: list[str] = []  # Those that it has learnt, or will have.
    post_as_target: bool = False
    dataset: list[str] = []  # The texts and the labels of the user's dataset that it learns from.
    corpus: str = ""  # The folder of the dataset that it learns from, or that an LLM labels.
    # For the summary: what it was trained on, the name of each variant tried, and any caveats.
    trained_on: str = ""
    names: dict[str, str] = {}
    notes: list[str] = []


def reading_settings(request: LabelSettings, source: ModelSource) -> dict[str, Any]:
    """Return the arguments of `read_for_labelling`."""
    learnt = target_arguments(source.model_dump(), next(iter(request.target), None))
    several = request.target if len(request.target) > 1 else []
    return learnt | {"targets": several} | request.model_dump(include={"columns", "encoding"})


def local_path(path: str) -> str:
    """`stanceflow:` starts a path among the shipped resources."""
    if os.path.exists(path):
        return path
    if path.startswith("stanceflow:"):
        return str(RESOURCES / path.removeprefix("stanceflow:"))
    return os.path.expanduser(path)


def no_file(path: str) -> str:
    return f"There is no file {path}. Paths start from {Path.cwd()}."
