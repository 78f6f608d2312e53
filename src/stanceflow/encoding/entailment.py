"""How strongly a premise entails a hypothesis, by a model that was trained on that."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from stanceflow.encoding.device import DEVICE, autocast, place
from stanceflow.encoding.tokens import Tokenizer, by_length
from stanceflow.errors import UserError
from stanceflow.job import Progress
from stanceflow.sources.backbones import Backbone


class Entailment:
    def __init__(self, backbone: Backbone, max_tokens: int, label: str) -> None:
        self.tokenizer = Tokenizer(backbone, max_tokens)
        self.network = AutoModelForSequenceClassification.from_pretrained(
            backbone.folder, dtype=torch.float32
        )
        labels = {name.casefold(): n for n, name in self.network.config.id2label.items()}
        if label.casefold() not in labels:
            raise UserError(
                f"{backbone.name} has no output '{label}', only {', '.join(labels)}. Swap in a "
                "model that was trained on natural language inference."
            )
        self._column = labels[label.casefold()]
        place(self.network.eval())

    @torch.no_grad()
    def logits(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Of a pair that is too long, the longer side is cut."""
        words, found = self.tokenizer.words, np.zeros(len(pairs))
        premises, hypotheses = map(list, zip(*pairs, strict=True))
        encoded = words(premises, hypotheses, truncation=True, max_length=self.tokenizer.max_tokens)
        meter = Progress("Judging entailment", len(pairs), "pair")
        for batch in by_length(np.array(list(map(len, encoded["input_ids"])))):
            rows = {name: [values[n] for n in batch] for name, values in encoded.items()}
            with autocast():
                output = self.network(**words.pad(rows, return_tensors="pt").to(DEVICE))
            found[batch] = output.logits[:, self._column].float().cpu().numpy()
            meter.advance(len(batch))
        return found
