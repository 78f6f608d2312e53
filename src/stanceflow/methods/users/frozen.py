"""Logistic regression on a frozen encoder's vector of all that a user wrote (4.2, B.2)."""

from typing import ClassVar

import numpy as np
from sklearn.preprocessing import normalize

from stanceflow.methods.contract import State, UserMethod
from stanceflow.methods.logistic import LogisticSettings, fit_logistic, logistic_scores
from stanceflow.tasks.users import UserTask


class FrozenSettings(LogisticSettings):
    backbone: str


class FrozenEncoder(UserMethod):
    """Vectors have unit length, as both encoders are trained on cosines."""

    settings: FrozenSettings
    stage: ClassVar[str]

    def fit(self, task: UserTask) -> State:
        features = self._features(task, task.train)
        return fit_logistic(features, task.labels[task.train], self.settings, self.seed)

    def predict(self, task: UserTask, state: State, items: np.ndarray) -> np.ndarray:
        return logistic_scores(self._features(task, items), state)

    def _features(self, task: UserTask, users: np.ndarray) -> np.ndarray:
        documents = task.interactions.documents()
        return normalize(self.materials.vectors(self.stage).of(documents[user] for user in users))


class SentenceBert(FrozenEncoder):
    """Reimers and Gurevych (2019): the mean of the token vectors."""

    stage = "document_means"


class SimCse(FrozenEncoder):
    """Gao et al. (2021), supervised: the first token's vector, through the trained pooler."""

    stage = "document_poolers"
