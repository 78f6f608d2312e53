"""What a method is: typed settings, `fit` and `predict`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np

from stanceflow.encoding.vectors import Vectors
from stanceflow.errors import UserError
from stanceflow.schema import Schema
from stanceflow.sources.backbones import Backbone
from stanceflow.tasks.task import Task
from stanceflow.tasks.users import UserTask

T = TypeVar("T", bound=Task)

# All that `predict` needs from `fit`. Values are NumPy arrays, or data that JSON can hold.
State = dict[str, Any]


class Settings(Schema):
    """A method's settings. One named `backbone` is fetched beforehand, and can be swapped."""


@dataclass(frozen=True)
class Materials:
    """What the workflow made for a method, by what its entry asks for."""

    pinned: Backbone | None = None
    stages: Mapping[str, str] = field(default_factory=dict)  # A stage's name: its file.
    prompts: Mapping[str, str] = field(default_factory=dict)  # A template's name: its file.
    llm: Mapping[str, Any] = field(default_factory=dict)  # The keys of a `Connection`.
    topic: Mapping[str, Any] = field(default_factory=dict)  # Its subject, expert and flair map.

    @property
    def backbone(self) -> Backbone:
        if self.pinned is None:
            raise UserError("This method needs a model. Name a `backbone` in its entry's settings.")
        return self.pinned

    def vectors(self, stage: str) -> Vectors:
        if stage not in self.stages:
            raise UserError(f"This method reads '{stage}'. Add that to its entry's `needs`.")
        return Vectors.read(self.stages[stage])


class Method(ABC, Generic[T]):
    """A subclass declares its settings class by annotating `settings`.

    `fit` and `predict` run in separate processes, so only the returned state passes between them.
    Python's, NumPy's and torch's global generators are seeded before each.
    """

    settings: Settings

    def __init__(self, settings: Settings, materials: Materials, seed: int) -> None:
        self.settings, self.materials, self.seed = settings, materials, seed
        self.notes: dict[str, Any] = {}  # Added to the run record, such as the best epoch.
        self.evidence: list[
            Any
        ] = []  # `predict` may leave plain data for each item, such as replies.

    @abstractmethod
    def fit(self, task: T) -> State:
        """Learn from `task.train`. `task.validation` is there to choose when to stop."""

    @abstractmethod
    def predict(self, task: T, state: State, items: np.ndarray) -> np.ndarray:
        """One row of class scores for each of `items`. A row of NaN is no prediction."""


class UserMethod(Method[UserTask]):
    """Labels users from the interaction graph."""
