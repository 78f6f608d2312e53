"""The general model: one pass of an inference model that was tuned across corpora, and a head.

docs/model_card.md has its training data, its scores and its limits.
"""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from stanceflow.datasets.general_recipe import HEAD_FILE
from stanceflow.encoding.adapter import Adapter
from stanceflow.errors import UserError
from stanceflow.methods.contract import State, TextMethod
from stanceflow.methods.texts.general.adaptation import Adaptation
from stanceflow.methods.texts.general.agreement import with_agreement
from stanceflow.methods.texts.general.head import Head, fit_head
from stanceflow.methods.texts.general.pair_vectors import PairSettings, encode_pairs
from stanceflow.methods.texts.general.thread import Turns, pairs_of
from stanceflow.sheets.classes import STANCES
from stanceflow.tasks.texts import TextTask

# In the state of a model that was tuned to read a reply after its post and its parent. Any other
# reads it alone: given those texts, it takes the parent's stance even against the reply's words.
IN_CONTEXT = "in_context"


class General(TextMethod):
    """Given a head's file, it reads no label. Without one, it learns a head from the train part."""

    settings: PairSettings

    def fit(self, task: TextTask) -> State:
        return self.own_head(task) if are_stances(task) else {}

    def predict(self, task: TextTask, state: State, items: np.ndarray) -> np.ndarray:
        if not are_stances(task):
            self.notes["caveat"] = "it knows no classes but favor, against and none"
            return np.full((len(items), len(task.classes)), np.nan)
        logits, _ = self.read(task, state, items)
        return np.asarray(softmax(logits[:, places_of(task.classes)], axis=1))

    def read(
        self, task: TextTask, state: State, items: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each item's logit for each of STANCES, and its vector from the backbone."""
        turns = self.turns(task, head := self.head(state), items)
        vectors = self.vectors(pairs_of(task, turns.needed, IN_CONTEXT in state), head.adapter)
        found, vectors = head.linear(vectors), vectors[turns.places]

        def read_pairs(pairs: list[list[str]]) -> np.ndarray:
            return head.linear(self.vectors(pairs, head.adapter))

        if turns.matter:
            logits = with_agreement(task, turns, found, read_pairs)
        else:
            logits = turns.logits(found)
        return Adaptation.of(state, vectors.shape[1], len(STANCES))(logits, vectors), vectors

    def turns(self, task: TextTask, head: Head, items: np.ndarray) -> Turns:
        return Turns(task, items, head.thread if self.settings.history else None)

    def vectors(self, pairs: list[list[str]], adapter: Adapter) -> np.ndarray:
        vectors, notes = encode_pairs(pairs, self.materials, self.settings, adapter)
        self.notes |= notes
        return vectors

    def own_head(self, task: TextTask) -> State:
        """Learn a head from the train part, unless a file gives one."""
        if HEAD_FILE in self.materials.files:
            return {}
        labels = np.array(places_of(task.classes))[task.labels[task.train]]
        vectors = self.vectors(pairs_of(task, task.train, history=False), Adapter())
        linear = fit_head(vectors, labels, np.zeros_like(labels))
        return Head(linear, self.settings.digest(self.materials.backbone)).state

    def head(self, state: State) -> Head:
        """The head's file is that for the dataset that is labelled, whichever `fit` was given."""
        if file := self.materials.files.get(HEAD_FILE):
            head = Head.read(file)
            head = replace(head, adapter=head.adapter + Adapter.of(state))
        else:
            head = Head.of(state)
        if IN_CONTEXT in state:  # The backbone weighs the earlier turns itself.
            head = replace(head, thread=None)
        if head.digest != self.settings.digest(self.materials.backbone):
            raise UserError(
                "The general model's head was trained for another backbone or other settings. "
                "Make results/general/model.safetensors with this configuration, and name that "
                f"file as `{HEAD_FILE}` under `files`."
            )
        return head


def are_stances(task: TextTask) -> bool:
    return set(task.classes) <= set(STANCES)


def places_of(classes: list[str]) -> list[int]:
    return list(map(STANCES.index, classes))
