"""BiLSTM: the last states of both directions, classified. The target is not an input."""

import numpy as np
from torch import Tensor, nn

from stanceflow.methods.texts.words.layers import run_lstm
from stanceflow.methods.texts.words.training import WordClassifier, WordMethod
from stanceflow.tasks.texts import TextTask


class BiLstmNetwork(WordClassifier):
    def __init__(self, task: TextTask, method: WordMethod) -> None:
        super().__init__(task, method)
        hidden, dropout = method.settings.hidden, method.settings.dropout
        self.lstm = nn.LSTM(self.width, hidden, bidirectional=True)
        self.classify = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * hidden, self.classes))

    def forward(self, items: np.ndarray) -> Tensor:
        _, (last, _) = run_lstm(self.lstm, self.text(items))
        return self.classify(last.transpose(0, 1).flatten(1))


class BiLstm(WordMethod):
    def classifier(self, task: TextTask) -> BiLstmNetwork:
        return BiLstmNetwork(task, self)
