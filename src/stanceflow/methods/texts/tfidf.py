"""Control: the words of the text alone."""

import numpy as np

from stanceflow.methods.bag_of_words import TfidfSettings, fit_tfidf, tfidf_scores
from stanceflow.methods.contract import State, TextMethod
from stanceflow.tasks.texts import TextTask


class Tfidf(TextMethod):
    settings: TfidfSettings

    def fit(self, task: TextTask) -> State:
        texts, labels = task.texts.text.iloc[task.train], task.labels[task.train]
        return fit_tfidf(texts, labels, self.settings, self.seed) | {"seen": np.unique(labels)}

    def predict(self, task: TextTask, state: State, items: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(items), len(task.classes)))
        scores[:, state["seen"]] = tfidf_scores(task.texts.text.iloc[items], state, self.settings)
        return scores
