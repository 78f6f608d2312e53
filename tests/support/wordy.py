"""A user's own method that is quick to run: how much each user writes."""

import numpy as np

from stanceflow.methods.contract import UserMethod
from stanceflow.methods.logistic import LogisticSettings, fit_logistic, logistic_scores


def lengths(task):
    return np.log1p([[sum(map(len, texts))] for texts in task.interactions.documents()])


class Wordy(UserMethod):
    settings: LogisticSettings

    def fit(self, task):
        labels = task.labels[task.train]
        return fit_logistic(lengths(task)[task.train], labels, self.settings, self.seed)

    def predict(self, task, state, items):
        return logistic_scores(lengths(task)[items], state)
