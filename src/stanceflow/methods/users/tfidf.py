"""Control: the words that a user wrote, with no pretraining and no graph."""

import numpy as np

from stanceflow.methods.bag_of_words import TfidfSettings, fit_tfidf, tfidf_scores
from stanceflow.methods.contract import State, UserMethod
from stanceflow.tasks.users import UserTask


class Tfidf(UserMethod):
    settings: TfidfSettings

    def fit(self, task: UserTask) -> State:
        texts = _written(task, task.train)
        return fit_tfidf(texts, task.labels[task.train], self.settings, self.seed)

    def predict(self, task: UserTask, state: State, items: np.ndarray) -> np.ndarray:
        return tfidf_scores(_written(task, items), state, self.settings)


def _written(task: UserTask, users: np.ndarray) -> list[str]:
    documents = task.interactions.documents()
    return ["\n".join(documents[user]) for user in users]
