"""What a method is: typed settings, `fit` and `predict`."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from stanceflow.encoding.backbones import Backbone
from stanceflow.encoding.vectors import Vectors
from stanceflow.errors import UserError
from stanceflow.schema import Schema
from stanceflow.tasks.task import Task
from stanceflow.tasks.texts import TextTask
from stanceflow.tasks.users import UserTask

T = TypeVar("T", bound=Task)

# All that `predict` needs from `fit`. Values are NumPy arrays, or data that JSON can hold.
State = dict[str, Any]


class Settings(Schema):
    """A method's settings. One named `backbone` is fetched beforehand, and can be swapped."""


@dataclass(frozen=True)
class Materials:
    """What a method is given besides its task: its backbone, stages, prompts and files."""

    pinned: Backbone | None = None
    # For each stage, the path of its file, or a function that builds it in memory.
    stages: Mapping[str, str | Callable[[], Any]] = field(default_factory=dict)
    prompts: Mapping[str, str] = field(default_factory=dict)  # A template's name: its file.
    llm: Mapping[str, Any] = field(default_factory=dict)  # The keys of a `Connection`.
    brief: Mapping[str, Any] = field(default_factory=dict)  # Its subject, expert and flair map.
    files: Mapping[str, str] = field(default_factory=dict)  # Those that are configured.
    cache: str = ""  # A folder for vectors, which outlives a failed job; or none.
    generator: Backbone | None = None  # A second model, which the setting of this name pins.
    checkpoints: str = ""  # A folder that is kept until this job has succeeded; or none.
    student: Backbone | None = None  # The small model of `fast`, likewise named by a setting.

    @property
    def backbone(self) -> Backbone:
        if self.pinned is None:
            raise UserError("This method needs a model. Name a `backbone` in its entry's settings.")
        return self.pinned

    def stage(self, name: str) -> str | io.BytesIO:
        """Return a stage's table as Parquet, for `pandas.read_parquet`."""
        source = self._source(name)
        return io.BytesIO(source().to_parquet(index=False)) if callable(source) else source

    def vectors(self, stage: str) -> Vectors:
        source = self._source(stage)
        return source() if callable(source) else Vectors.read(source)

    def _source(self, name: str) -> str | Callable[[], Any]:
        if name not in self.stages:
            raise UserError(f"This method reads '{name}'. Add that to its entry's `needs`.")
        return self.stages[name]


class Worker:
    """Base class of methods and stages. A subclass annotates `settings` with their class."""

    settings: Settings

    def __init__(self, settings: Settings, materials: Materials, seed: int) -> None:
        self.settings, self.materials, self.seed = settings, materials, seed
        # Added to the run record. A `caveat` that `predict` leaves is shown under the tables.
        self.notes: dict[str, Any] = {}
        # `predict` may leave plain data for each item, such as an LLM's replies.
        self.evidence: list[Any] = []


class Stage(Worker, ABC, Generic[T]):
    """Work on a dataset's texts that several methods share. It sees no label."""

    @abstractmethod
    def build(self, task: T) -> pd.DataFrame: ...

    def rehearse(self, task: T) -> pd.DataFrame:
        """Make a draft for the estimate of LLM use, from inputs that may hold assumed replies."""
        return self.build(task)


class Method(Worker, ABC, Generic[T]):
    """`fit` and `predict` run in separate processes, so only the state passes between them.

    Python's, NumPy's and torch's global generators are seeded before each.
    """

    @abstractmethod
    def fit(self, task: T) -> State:
        """Learn from `task.train`. `task.validation` is there to choose when to stop."""

    @abstractmethod
    def predict(self, task: T, state: State, items: np.ndarray) -> np.ndarray:
        """One row of class scores for each of `items`. A row of NaN is no prediction."""

    def rehearse(self, task: T, items: np.ndarray) -> None:
        """For the estimate of LLM use: ask all that `fit` and `predict` would."""
        self.predict(task, self.fit(task), items)


class UserMethod(Method[UserTask]):
    """Labels users from the interaction graph."""


class TextMethod(Method[TextTask]):
    """Labels texts towards a target. `predict` may be given another target's task than `fit`."""
