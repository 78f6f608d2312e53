"""Text stance: label a text towards a target, given its chain of replies, which may be empty."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from stanceflow.corpus.conversations import STANCES, TEXTS
from stanceflow.corpus.tables import read_table
from stanceflow.corpus.trees import ROOT
from stanceflow.files import StrPath
from stanceflow.tasks.task import Task, read_membership

MAX_TURNS = 32


@dataclass(frozen=True)
class TextTask(Task):
    """Item numbers are row numbers of `texts`. The classes are always the three stances."""

    texts: pd.DataFrame

    @classmethod
    def of(cls, texts: pd.DataFrame, membership: pd.DataFrame) -> "TextTask":
        return cls(**vars(Task.from_membership(membership, STANCES)), texts=texts)

    @classmethod
    def read(cls, texts: StrPath, membership: StrPath) -> "TextTask":
        return cls.of(read_table(texts, TEXTS), read_membership(membership))

    def chain(self, item: int) -> list[int]:
        """The items from the post down to this one; of a longer chain, the last MAX_TURNS."""
        chain = [int(item)]
        while (parent := self._parents[chain[-1]]) != ROOT and len(chain) < MAX_TURNS:
            chain.append(parent)
        return chain[::-1]

    @cached_property
    def _parents(self) -> list[int]:
        return list(self.texts.parent.tolist())
