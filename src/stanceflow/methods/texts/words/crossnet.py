"""CrossNet (Xu et al., 2018): the target's BiLSTM starts the text's, and attention pools that.

The attention is normalised over positions, as the method describes it.
"""

import numpy as np
from torch import Tensor, nn

from stanceflow.methods.texts.words.layers import run_lstm
from stanceflow.methods.texts.words.training import WordClassifier, WordMethod, attention
from stanceflow.tasks.texts import TextTask

_DENSE, _PENALTY = 64, 1e-4


class CrossNetNetwork(WordClassifier):
    def __init__(self, task: TextTask, method: WordMethod) -> None:
        super().__init__(task, method)
        hidden, dropout = method.settings.hidden, method.settings.dropout
        self.target_lstm = nn.LSTM(self.width, hidden, bidirectional=True)
        self.text_lstm = nn.LSTM(self.width, hidden, bidirectional=True)
        self.score = nn.Sequential(
            nn.Linear(2 * hidden, _DENSE, bias=False), nn.ReLU(), nn.Linear(_DENSE, 1, bias=False)
        )
        self.dense = nn.Sequential(
            nn.LayerNorm(2 * hidden),
            *(nn.Linear(2 * hidden, _DENSE), nn.ReLU(), nn.Dropout(dropout)),
            *(nn.Linear(_DENSE, _DENSE), nn.ReLU(), nn.Dropout(dropout)),
        )
        self.norm, self.classify = nn.BatchNorm1d(_DENSE), nn.Linear(_DENSE, self.classes)

    def attended(self, items: np.ndarray) -> tuple[Tensor, Tensor]:
        """The text's states, and their weights."""
        words = self.text(items)
        _, start = run_lstm(self.target_lstm, self.target(items))
        states, _ = run_lstm(self.text_lstm, words, start)
        return states, attention(self.score(states), words.real)

    def forward(self, items: np.ndarray) -> Tensor:
        states, weights = self.attended(items)
        self.norm.train(self.training and len(items) > 1)  # One text has no spread.
        return self.classify(self.norm(self.dense((weights * states).sum(dim=1))))

    def loss(self, items: np.ndarray, labels: Tensor) -> Tensor:
        penalty = sum(weights.square().sum() for weights in self.text_lstm.parameters())
        return super().loss(items, labels) + _PENALTY * penalty


class CrossNet(WordMethod):
    def classifier(self, task: TextTask) -> CrossNetNetwork:
        return CrossNetNetwork(task, self)
