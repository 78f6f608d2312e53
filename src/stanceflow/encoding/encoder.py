"""One vector per document from a frozen transformer."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import torch
from transformers import AutoModel

from stanceflow.encoding.device import autocast, place
from stanceflow.encoding.packing import drops_padding
from stanceflow.encoding.tokens import Tokenizer, by_length
from stanceflow.errors import UserError
from stanceflow.job import Progress
from stanceflow.sources.backbones import Backbone

Pooling = Literal["mean", "pooler"]


class Encoder:
    """`mean` averages real tokens only, so a vector does not depend on the rest of its batch."""

    def __init__(self, backbone: Backbone, pooling: Pooling, max_tokens: int) -> None:
        self.tokenizer, self.pooling = Tokenizer(backbone, max_tokens), pooling
        self.network, loading = AutoModel.from_pretrained(
            backbone.folder, dtype=torch.float32, output_loading_info=True
        )
        untrained = any(key.startswith("pooler") for key in loading["missing_keys"])
        if pooling == "pooler" and (untrained or getattr(self.network, "pooler", None) is None):
            raise UserError(f"{backbone.name} has no trained pooler. Swap in a BERT-style model.")
        place(self.network.eval())

    def batches(
        self, documents: Sequence[Sequence[str]]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield positions in `documents`, and their vectors, until all are done."""
        tokens = self.tokenizer.encode(documents)
        lengths = np.array([len(row) for row in tokens])
        meter = Progress("Embedding", int(lengths.sum()), "token")
        for batch in by_length(lengths, drops_padding(self.network)):
            yield batch, self._vectors([tokens[position] for position in batch])
            meter.advance(int(lengths[batch].sum()))

    @torch.no_grad()
    def _vectors(self, tokens: list[list[int]]) -> np.ndarray:
        inputs = self.tokenizer.pad(tokens)
        with autocast():
            output = self.network(**inputs)
        if self.pooling == "pooler":
            return output.pooler_output.float().cpu().numpy()
        real = inputs["attention_mask"].unsqueeze(-1)
        return ((output.last_hidden_state.float() * real).sum(1) / real.sum(1)).cpu().numpy()
