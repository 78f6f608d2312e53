"""GCAE (Xue and Li, 2018): convolutions whose output the target gates.

For each kernel, the features are the maximum over positions of tanh(conv X) · ReLU(conv' X + V v),
where v is a convolution over the target's words.
"""

import numpy as np
import torch
from torch import Tensor, nn

from stanceflow.methods.texts.words.layers import convolve
from stanceflow.methods.texts.words.training import WordClassifier, WordMethod
from stanceflow.tasks.texts import TextTask

KERNELS = (3, 4, 5)


class GcaeNetwork(WordClassifier):
    def __init__(self, task: TextTask, method: WordMethod) -> None:
        super().__init__(task, method)
        filters = method.settings.hidden
        self.contents = nn.ModuleList(nn.Conv1d(self.width, filters, size) for size in KERNELS)
        self.gates = nn.ModuleList(nn.Conv1d(self.width, filters, size) for size in KERNELS)
        self.aspect = nn.Conv1d(self.width, filters, 3, padding=1)
        self.shift = nn.Linear(filters, filters)
        self.dropout = nn.Dropout(method.settings.dropout)
        self.classify = nn.Linear(len(KERNELS) * filters, self.classes)

    def forward(self, items: np.ndarray) -> Tensor:
        words, target = self.text(items), self.target(items)
        aspect = self.aspect(target.vectors.mT).relu() * target.real[:, None]
        shift, features = self.shift(aspect.amax(dim=2)), []
        for layers in zip(self.contents, self.gates, strict=True):
            (content, item), (gate, _) = (convolve(each, words, max(KERNELS)) for each in layers)
            gated = content.tanh() * (gate + shift.index_select(0, item)).relu()
            features.append(torch.segment_reduce(gated, "max", lengths=item.bincount()))
        return self.classify(self.dropout(torch.cat(features, dim=1)))


class Gcae(WordMethod):
    def classifier(self, task: TextTask) -> GcaeNetwork:
        return GcaeNetwork(task, self)
