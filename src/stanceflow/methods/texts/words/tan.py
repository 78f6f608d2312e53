"""TAN (Du et al., 2017): a BiLSTM's states, weighed by softmax(w · [word ; target] + b).

The target adds the same to every word's score, so the softmax cancels it: as published, TAN cannot
tell targets apart.
"""

import numpy as np
from torch import Tensor, nn

from stanceflow.methods.texts.words.layers import run_lstm
from stanceflow.methods.texts.words.training import WordClassifier, WordMethod, attention
from stanceflow.tasks.texts import TextTask


class TanNetwork(WordClassifier):
    def __init__(self, task: TextTask, method: WordMethod) -> None:
        super().__init__(task, method)
        hidden, dropout = method.settings.hidden, method.settings.dropout
        self.lstm = nn.LSTM(self.width, hidden, bidirectional=True)
        self.score = nn.Linear(2 * self.width, 1)
        self.classify = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * hidden, self.classes))

    def weights(self, items: np.ndarray) -> Tensor:
        words, target = self.text(items), self.target(items)
        mean = target.vectors.sum(dim=1, keepdim=True) / target.real.sum(dim=1)[:, None, None]
        of_word, of_target = self.score.weight.T.chunk(2)
        scores = (words.table @ of_word)[words.places] + mean @ of_target + self.score.bias
        return attention(scores, words.real)

    def forward(self, items: np.ndarray) -> Tensor:
        states, _ = run_lstm(self.lstm, self.text(items))
        return self.classify((self.weights(items) * states).sum(dim=1))


class Tan(WordMethod):
    def classifier(self, task: TextTask) -> TanNetwork:
        return TanNetwork(task, self)
