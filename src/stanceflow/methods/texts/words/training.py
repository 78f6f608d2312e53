"""Base classes for the methods that read static word vectors."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from stanceflow.methods.classifier import Classifier
from stanceflow.methods.contract import State
from stanceflow.methods.finetuning import FineTuning, FineTuningSettings
from stanceflow.methods.texts.chains import Chains, truncate_turns
from stanceflow.methods.texts.words.layers import Words
from stanceflow.methods.texts.words.word_vectors import NO_WORD, FileWords, TableWords
from stanceflow.tasks.texts import TextTask

_PIECE = 64


class WordSettings(FineTuningSettings):
    history: bool = False
    hidden: PositiveInt = 128
    dropout: float = 0.2
    train_vectors: bool = True
    mixed_precision: bool = False


class Embedded(nn.Module):
    """Fixed vectors for the task's words, plus a learnt change for those that training had.

    Only the changes are saved, so a model can read words that it never met.
    """

    fixed: Tensor
    slots: Tensor

    def __init__(self, words: TableWords | FileWords, ids: np.ndarray, trained: np.ndarray) -> None:
        super().__init__()
        self.ids = np.union1d(ids, [NO_WORD])
        vectors = np.pad(words.vectors(self.ids[1:]), ((1, 0), (0, 0)))
        slots = np.where(np.isin(self.ids, trained), np.searchsorted(trained, self.ids) + 1, 0)
        self.register_buffer("fixed", torch.from_numpy(vectors), persistent=False)
        self.register_buffer("slots", torch.from_numpy(slots), persistent=False)
        self.width = vectors.shape[1]
        zeros = torch.zeros(len(trained) + 1, self.width)
        self.changes = nn.Embedding.from_pretrained(zeros, freeze=False, padding_idx=0)

    def forward(self, rows: Iterable[np.ndarray]) -> Words:
        places = [torch.from_numpy(np.searchsorted(self.ids, row)) for row in rows]
        padded = pad_sequence(places, batch_first=True, padding_value=-1).to(self.fixed.device)
        known = nn.functional.pad(padded[padded > 0].unique(), (1, 0))
        table = self.fixed[known] + self.changes(self.slots[known])
        return Words(table, torch.searchsorted(known, padded), padded >= 0)


class WordClassifier(Classifier):
    whole_batches = True

    def __init__(self, task: TextTask, method: "WordMethod") -> None:
        super().__init__()
        words, trained = method.words, method.prepared["words"]
        chains, items = Chains(task, words, method.settings.history), range(len(task.ids))
        self.texts = [
            _joined(truncate_turns(chains.turns(item), words.max_tokens)) for item in items
        ]
        self.targets = [_joined([chains.target(item)]) for item in items]
        self.lengths = np.array([len(text) for text in self.texts])
        self.embed = Embedded(words, np.unique(np.concatenate(self.texts + self.targets)), trained)
        self.width, self.classes = self.embed.width, len(task.classes)

    def text(self, items: np.ndarray) -> Words:
        return self.embed(self.texts[item] for item in items)

    def target(self, items: np.ndarray) -> Words:
        return self.embed(self.targets[item] for item in items)

    def pieces(self, items: np.ndarray) -> Iterable[np.ndarray]:
        return np.split(self.lengths[items].argsort(), range(_PIECE, len(items), _PIECE))


def _joined(turns: list[list[int]]) -> np.ndarray:
    """Join the turns with NO_WORD between them. The result is never empty."""
    return np.array([token for turn in turns for token in (*turn, NO_WORD)][:-1] or [NO_WORD])


def attention(scores: Tensor, real: Tensor) -> Tensor:
    """A softmax over real words, from one score for each."""
    return scores.masked_fill(~real[..., None], -torch.inf).softmax(dim=1)


class WordMethod(FineTuning[TextTask]):
    settings: WordSettings

    @cached_property
    def words(self) -> TableWords | FileWords:
        if path := self.materials.files.get("word_vectors"):
            self.notes["model"] = Path(path).name
            return FileWords(path, self.settings.max_tokens)
        return TableWords(self.materials.backbone, self.settings.max_tokens)

    def prepare(self, task: TextTask) -> State:
        train = task.texts.iloc[task.train if self.settings.train_vectors else []]
        pieces = self.words.pieces([*train.text, *train.target.unique()])
        ids = {id_ for piece in pieces for id_ in piece} - {NO_WORD}
        return {"words": np.array(sorted(ids), dtype=np.int64)}
