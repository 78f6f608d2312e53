"""The trainer that all fine-tuned transformers share."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from stanceflow.encoding.device import DEVICE, autocast, place
from stanceflow.encoding.packing import drops_padding
from stanceflow.encoding.tokens import by_length
from stanceflow.job import Progress, log
from stanceflow.methods.contract import Method, Settings, State, T
from stanceflow.methods.weights import restore, weights_of
from stanceflow.scoring.validation import validation_score


class FineTuningSettings(Settings):
    backbone: str
    learning_rate: float = 2e-5
    batch_size: PositiveInt = 16
    epochs: PositiveInt = 3
    weight_decay: float = 0.01
    max_tokens: PositiveInt = 256
    warmup_steps: NonNegativeInt = 100
    mixed_precision: bool = True  # Train in bfloat16 where the GPU or the processor has it.


class Classifier(nn.Module, ABC):
    """A network that holds a task's encoded items, and is called with their numbers."""

    lengths: np.ndarray  # Tokens of each item.

    @abstractmethod
    def forward(self, items: np.ndarray) -> Tensor:
        """Logits, one row for each of `items`."""


class FineTuning(Method[T]):
    """AdamW with warm-up and linear decay. The epoch that is best on validation is kept.

    Each step takes a random batch, but passes it through in pieces of like length and adds up their
    gradients. That is the whole batch's gradient, with little padding and bounded memory.
    """

    settings: FineTuningSettings

    @abstractmethod
    def classifier(self, task: T) -> Classifier: ...

    def fit(self, task: T) -> State:
        settings, network = self.settings, self.classifier(task)
        place(network)
        optimizer = torch.optim.AdamW(self._groups(network), settings.learning_rate, fused=True)
        steps = settings.epochs * math.ceil(len(task.train) / settings.batch_size)
        schedule = get_linear_schedule_with_warmup(optimizer, settings.warmup_steps, steps)
        meter, random = Progress("Fine-tuning", steps, "step"), np.random.default_rng(self.seed)
        best_score, best = -1.0, State()
        for epoch in range(1, settings.epochs + 1):
            network.train()
            order = random.permutation(task.train)
            for start in range(0, len(order), settings.batch_size):
                self._accumulate(network, task, order[start : start + settings.batch_size])
                nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
                meter.advance()
            with self._precision():
                score = validation_score(task, _scores(network, task.validation))
            log.info("Epoch %d: %.2f on validation", epoch, score)
            if score > best_score:
                best_score, best = score, weights_of(network)
                self.notes.update(best_epoch=epoch, validation=score)
        return best

    def predict(self, task: T, state: State, items: np.ndarray) -> np.ndarray:
        network = self.classifier(task)
        restore(network, state)
        place(network)
        with autocast():
            return _scores(network, items)

    def _accumulate(self, network: Classifier, task: T, batch: np.ndarray) -> None:
        for piece in by_length(network.lengths[batch], drops_padding(network)):
            with self._precision():
                logits = network(batch[piece])
            labels = torch.from_numpy(task.labels[batch[piece]]).to(DEVICE)
            loss = nn.functional.cross_entropy(logits.float(), labels, reduction="sum")
            (loss / len(batch)).backward()

    def _groups(self, network: nn.Module) -> list[dict[str, Any]]:
        """Biases and normalisation gains do not decay."""
        parameters = list(network.parameters())
        decay = self.settings.weight_decay
        return [
            {"params": [p for p in parameters if p.ndim > 1], "weight_decay": decay},
            {"params": [p for p in parameters if p.ndim <= 1], "weight_decay": 0.0},
        ]

    def _precision(self) -> torch.autocast:
        if self.settings.mixed_precision and DEVICE.type == "cuda":
            return autocast()
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return torch.autocast("cpu", torch.bfloat16, self.settings.mixed_precision and native)


@torch.no_grad()
def _scores(network: Classifier, items: np.ndarray) -> np.ndarray:
    network.eval()
    meter, rows = Progress("Predicting", len(items)), dict[int, np.ndarray]()
    for piece in by_length(network.lengths[items], drops_padding(network)):
        scores = network(items[piece]).float().softmax(dim=1).cpu().numpy()
        rows.update(zip(piece, scores, strict=True))
        meter.advance(len(piece))
    return np.array([rows[position] for position in range(len(items))])
